"""Runs a sentence encoder with transformers."""

import numpy as np
import torch
from numpy.typing import NDArray

from groundsight.models.local.networks.loading import Loader
from groundsight.models.local.networks.pooling import Pooling, settings

_LONGEST_WINDOW = 512
_WINDOWS_A_PASS = 32


class SentenceEncoder:
    def __init__(self, loader: Loader, *, pooling_from_files: bool) -> None:
        self._device = loader.device
        self._tokenizer = loader.load("AutoTokenizer")
        self._model = loader.network("AutoModel")
        self._pooling = Pooling(loader, from_files=pooling_from_files)
        trained = settings(loader.folder / "sentence_bert_config.json").get("max_seq_length")
        self._window = trained or min(self._tokenizer.model_max_length, _LONGEST_WINDOW)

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
                states, mask = self._model(**inputs).last_hidden_state, inputs["attention_mask"]
                sums.append((self._pooling(states, mask) * mask.sum(1, keepdim=True)).cpu())
            rows = torch.cat(sums)
            return torch.zeros(len(texts), rows.shape[1]).index_add(0, owners, rows).numpy()
