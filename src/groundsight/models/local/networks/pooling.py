"""Turns the states of a text's tokens into one vector, as sentence-transformers' files say."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import normalize
from transformers.modeling_utils import load_state_dict

from groundsight.models.local.networks.loading import Loader

Tensor = torch.Tensor

# Each takes states by text and token, and a mask of the same shape that is 0 on padding.
_MODES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "cls": lambda states, mask: _mean(states, mask * (mask.cumsum(1) == 1)),
    "max": lambda states, mask: states.masked_fill(mask == 0, -torch.inf).amax(1),
    "mean": lambda states, mask: _mean(states, mask),
    "mean_sqrt_len_tokens": lambda states, mask: _mean(states, mask) * mask.sum(1).sqrt(),
    "weightedmean": lambda states, mask: _mean(states, mask * mask.cumsum(1)),
    "lasttoken": lambda states, mask: _mean(states, mask * (mask.flip(1).cumsum(1).flip(1) == 1)),
}
_FLAGS = ("cls_token", "max_tokens", "mean_tokens", "mean_sqrt_len_tokens", "weightedmean_tokens")
_MODE_OF_FLAG = dict(zip((*_FLAGS, "lasttoken"), _MODES, strict=True))
"""Older files have a `pooling_mode_FLAG` for each mode, in place of one `pooling_mode`."""
_USUAL_MODULES = [{"type": "Pooling", "path": "1_Pooling"}]


class Pooling:
    def __init__(self, loader: Loader, *, from_files: bool) -> None:
        """Without `from_files`, it pools as it did for indexes that do not record the choice."""
        self._modes = ["mean"]
        self._layers: list[Callable[[Tensor], Tensor]] = []
        if not from_files:
            if settings(loader.folder / "1_Pooling/config.json").get("pooling_mode_cls_token"):
                self._modes = ["cls"]
            return
        try:
            folder = loader.model.folder("modules.json")
            for module in settings(folder / "modules.json") or _USUAL_MODULES:
                self._add(module["type"].rpartition(".")[2], module["path"], loader)
        except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
            raise loader.refusal(f"its pooling cannot be followed ({error})") from error
        if self._layers[-1:] == [normalize]:  # done later, once a text's windows are joined
            self._layers.pop()

    def __call__(self, states: Tensor, mask: Tensor) -> Tensor:
        rows = torch.cat([_MODES[mode](states, mask[..., None]) for mode in self._modes], 1)
        for layer in self._layers:
            rows = layer(rows)
        return rows

    def _add(self, kind: str, path: str, loader: Loader) -> None:
        if kind == "Normalize":
            self._layers.append(normalize)
            return
        if kind == "Transformer":
            return
        folder = loader.model.folder(f"{path}/config.json") / path
        config = settings(folder / "config.json")
        if kind == "Pooling":
            flagged = [m for flag, m in _MODE_OF_FLAG.items() if config.get(f"pooling_mode_{flag}")]
            modes = config.get("pooling_mode") or flagged or "mean"
            self._modes = [modes] if isinstance(modes, str) else modes
            if unknown := set(self._modes) - _MODES.keys():
                raise ValueError(f"the mode {min(unknown)} is not supported")
        elif kind == "Dense" and not config.get("use_residual"):
            self._layers.append(_dense(folder, config).to(loader.device))
        else:
            raise ValueError(f"the module {path} is not supported")


def settings(file: Path) -> Any:
    """One of the files that sentence-transformers keeps beside a model; empty if absent."""
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _dense(folder: Path, config: dict[str, Any]) -> torch.nn.Module:
    file = folder / "model.safetensors"
    weights = load_state_dict(str(file if file.exists() else folder / "pytorch_model.bin"))
    outputs, inputs = weights["linear.weight"].shape
    linear = torch.nn.Linear(inputs, outputs, "linear.bias" in weights)
    linear.load_state_dict({name: weights[f"linear.{name}"] for name in linear.state_dict()})
    activation = getattr(torch.nn, config.get("activation_function", "Tanh").rpartition(".")[2])
    return torch.nn.Sequential(linear, activation())


def _mean(states: Tensor, weights: Tensor) -> Tensor:
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)
