"""Runs a sentence encoder with transformers."""

import json
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from groundsight.models.local.networks.loading import Loader

_LONGEST_WINDOW = 512
_WINDOWS_A_PASS = 32


class SentenceEncoder:
    def __init__(self, loader: Loader) -> None:
        folder, self._device = loader.folder, loader.device
        self._tokenizer = loader.load("AutoTokenizer")
        self._model = loader.network("AutoModel")
        trained = _setting(folder / "sentence_bert_config.json", "max_seq_length")
        self._window = trained or min(self._tokenizer.model_max_length, _LONGEST_WINDOW)
        self._uses_first_token = _setting(
            folder / "1_Pooling/config.json", "pooling_mode_cls_token"
        )

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """A long text is read whole, window by window, each weighted by its length."""
        windows = self._tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=self._window,
            return_overflowing_tokens=True,
            return_tensors="pt",
        )
        owners = windows.pop("overflow_to_sample_mapping")
        sums = []
        with torch.inference_mode():
            for at in range(0, len(owners), _WINDOWS_A_PASS):
                inputs = {
                    name: values[at : at + _WINDOWS_A_PASS].to(self._device)
                    for name, values in windows.items()
                }
                states = self._model(**inputs).last_hidden_state
                states = states[:, :1] if self._uses_first_token else states
                sums.append((states * inputs["attention_mask"][..., None]).sum(1).cpu())
            rows = torch.cat(sums)
            return torch.zeros(len(texts), rows.shape[1]).index_add(0, owners, rows).numpy()


def _setting(file: Path, name: str) -> int | None:
    """One of the settings that sentence-transformers keeps beside a model."""
    return json.loads(file.read_bytes()).get(name) if file.is_file() else None
