"""Runs the picture and text towers of a CLIP or SigLIP model."""

import re
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from groundsight.core.picture import Picture
from groundsight.models.local.networks.loading import Loader

_WINDOWS_A_PASS = 32
_BREAKS = (r"[.!?;]\s+|[。！？；\n]", r"[,:]\s+|[，、]", r"\s+")
"""Where a long text is cut, best first."""


class Towers:
    def __init__(self, loader: Loader) -> None:
        self._device = loader.device
        self._model = model = loader.network("AutoModel")
        if not hasattr(model, "get_image_features") or not hasattr(model, "get_text_features"):
            raise loader.refusal(f"{type(model).__name__} does not embed both pictures and text")
        self._is_siglip = model.config.model_type.startswith("siglip")
        # SigLIP's own tokenizer class needs sentencepiece; its `tokenizer.json` needs nothing.
        is_plain = self._is_siglip and (loader.folder / "tokenizer.json").is_file()
        self._tokenizer = loader.load("PreTrainedTokenizerFast" if is_plain else "AutoTokenizer")
        self._processor = loader.load("AutoImageProcessor", backend="pil")
        self._window: int = model.config.text_config.max_position_embeddings
        self.own_logit: tuple[float, float] | None = (
            (model.logit_scale.exp().item(), model.logit_bias.item()) if self._is_siglip else None
        )

    @torch.inference_mode()
    def pictures(self, pictures: Sequence[Picture]) -> NDArray[np.float32]:
        # One at a time, so that a batch of large pictures is never in memory at full size.
        each = [self._processor(picture.open(), return_tensors="pt") for picture in pictures]
        inputs = {name: torch.cat([one[name] for one in each]).to(self._device) for name in each[0]}
        return _unit(self._model.get_image_features(**inputs).pooler_output).numpy()

    @torch.inference_mode()
    def texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        parts = [(at, part) for at, text in enumerate(texts) for part in self.windows(text)]
        passes = [parts[at : at + _WINDOWS_A_PASS] for at in range(0, len(parts), _WINDOWS_A_PASS)]
        rows = torch.cat([self._read([part for _, part in batch]) for batch in passes])
        owners = torch.tensor([at for at, _ in parts])
        weights = torch.tensor([[len(part) or 1] for _, part in parts])
        sums = torch.zeros(len(texts), rows.shape[1]).index_add(0, owners, rows * weights)
        return _unit(sums).numpy()

    def windows(self, text: str) -> list[str]:
        if len(text) < 2 or len(self._tokenizer(self._cased(text)).input_ids) <= self._window:
            return [text]
        cut = _best_cut(text)
        halves = (text[:cut].strip(), text[cut:].strip())
        return [window for half in halves if half for window in self.windows(half)] or [""]

    def _read(self, windows: list[str]) -> torch.Tensor:
        # SigLIP pools its last position, and was trained on full padding without a mask.
        inputs = self._tokenizer(
            [self._cased(window) for window in windows],
            padding="max_length" if self._is_siglip else True,
            max_length=self._window,
            truncation=True,
            return_attention_mask=not self._is_siglip,
            return_tensors="pt",
        )
        return _unit(self._model.get_text_features(**inputs.to(self._device)).pooler_output)

    def _cased(self, text: str) -> str:
        """SigLIP 2 was trained on lower case, which its tokenizer does not see to."""
        return text.lower() if self._is_siglip else text


def _best_cut(text: str) -> int:
    """The break nearest the middle, of the best kind that there is."""
    middle, margin = len(text) // 2, len(text) // 10
    for pattern in _BREAKS:
        ends = (found.end() for found in re.finditer(pattern, text))
        if inside := [end for end in ends if margin < end < len(text) - margin]:
            return min(inside, key=lambda end: abs(end - middle))
    return middle


def _unit(rows: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(rows.float(), dim=-1).cpu()
