"""Runs any entailment model, through transformers, on pairs of a premise and a claim."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from groundsight.core.errors import InputError, RecordError
from groundsight.models.local.networks.loading import Loader

Pair = tuple[str, str]

_CPU_TOKENS, _GPU_TOKENS = 1200, 16_000


class Classifier:
    def __init__(self, loader: Loader) -> None:
        self._device = loader.device
        config = loader.load("AutoConfig")
        self._entails = _label(config, ("entail", "support", "consistent"))
        self._contradicts = _label(config, ("contradict", "refute"))
        if self._entails is None:
            raise InputError(
                f"{loader.model.name} is not an entailment model: none of its labels "
                f"({', '.join(config.id2label.values())}) is 'entailment'"
            )
        self._tokenizer = loader.load("AutoTokenizer", split_special_tokens=True)
        self._network = loader.network("AutoModelForSequenceClassification")
        has_positions = getattr(config, "position_biased_input", True)
        self._longest = self._tokenizer.model_max_length if has_positions else float("inf")

    def run(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, Any]]:
        for batch in self._batches(pairs):
            premises, claims = ([pairs[n][side] for n in batch] for side in (0, 1))
            inputs = self._tokenizer(premises, claims, padding=True, return_tensors="pt")
            with torch.inference_mode():
                outputs = self._network(**inputs.to(self._device))
            for row, logits in enumerate(outputs.logits.float().cpu()):
                yield batch[row], [_odds(logits, self._entails), _odds(logits, self._contradicts)]

    def _batches(self, pairs: Sequence[Pair]) -> Iterator[list[int]]:
        """Pairs of like length, so that little is padding."""
        lengths = [len(self._tokenizer(*pair).input_ids) for pair in pairs]
        if max(lengths) > self._longest:
            raise RecordError(f"the claim and its evidence exceed {self._longest} tokens")
        budget = _CPU_TOKENS if self._device.type == "cpu" else _GPU_TOKENS
        batch: list[int] = []
        for n in sorted(range(len(pairs)), key=lengths.__getitem__):
            if batch and (len(batch) + 1) * lengths[n] > budget:
                yield batch
                batch = []
            batch.append(n)
        yield batch


def _label(config: Any, beginnings: tuple[str, ...]) -> int | None:
    names = config.id2label.items()
    return next((int(n) for n, name in names if name.lower().startswith(beginnings)), None)


def _odds(logits: Any, label: int | None) -> float | None:
    if label is None:
        return None
    rest = [n for n in range(len(logits)) if n != label]
    return float(logits[label] - (logits[rest].logsumexp(0) if rest else 0))
