"""Asks an entailment model whether premises imply claims, and remembers its answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from groundsight.cache import Cache
from groundsight.core.errors import InputError, RecordError
from groundsight.core.strict_json import digest
from groundsight.judges.local.arrays import Numbers, from_text, nothing, to_text
from groundsight.judges.local.loading import load
from groundsight.judges.local.recipes import TEXT_MODEL
from groundsight.models.hub import Pretrained, choose_device, find

Pair = tuple[str, str]
"""A premise and a claim."""

_ROLE = "an entailment model"
_CLASSIFYING_LAYER, _CLAIM_LAYER = 20, 16
_CPU_TOKENS, _GPU_TOKENS = 1200, 16_000


@dataclass(frozen=True, slots=True, eq=False)
class Inference:
    """Log-odds of each outcome against the rest."""

    entailment: float
    contradiction: float | None
    """None from a model that tells only entailment from its lack."""
    state: Numbers = field(default_factory=nothing)
    """The hidden state that is about to classify, then the claim's mean one; each of length 1."""


class Entailment:
    def __init__(self, name: str, device: str | None, cache: Cache) -> None:
        self._name = name
        self._device = device
        self._cache = cache

    @cached_property
    def model(self) -> Pretrained:
        return find(self._name)

    def infer(self, pairs: Iterable[Pair]) -> dict[Pair, Inference]:
        keyed = {digest("inference", self.model.revision, *pair): pair for pair in pairs}
        found = self._cache.through(keyed, lambda missing: self._network.run(missing))
        return {
            keyed[key]: Inference(entailment, contradiction, from_text(state))
            for key, ((entailment, contradiction), state) in found
        }

    def close(self) -> None:
        vars(self).pop("_network", None)

    @cached_property
    def _network(self) -> "_Network":
        return _Network(self.model, self._device)


class _Network:
    def __init__(self, model: Pretrained, device: str | None) -> None:
        from groundsight.judges.local.precision import prepare, try_integers

        self._device = choose_device(device)
        config = load("AutoConfig", model, _ROLE)
        self._entails = _label(config, ("entail", "support", "consistent"))
        self._contradicts = _label(config, ("contradict", "refute"))
        if self._entails is None:
            raise InputError(
                f"{model.name} is not {_ROLE}: none of its labels "
                f"({', '.join(config.id2label.values())}) is 'entailment'"
            )
        self._tokenizer = load("AutoTokenizer", model, _ROLE, split_special_tokens=True)
        self._network = load("AutoModelForSequenceClassification", model, _ROLE)
        if model.name == TEXT_MODEL:  # the only one whose drift has been measured
            try_integers(self._network, self._device)
        prepare(self._network, self._device)
        has_positions = getattr(config, "position_biased_input", True)
        self._longest = self._tokenizer.model_max_length if has_positions else float("inf")

    def run(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, Any]]:
        from groundsight.judges.local.precision import inference

        for batch in self._batches(pairs):
            premises, claims = ([pairs[n][side] for n in batch] for side in (0, 1))
            inputs = self._tokenizer(premises, claims, padding=True, return_tensors="pt")
            with inference(self._device):
                outputs = self._network(**inputs.to(self._device), output_hidden_states=True)
            for row, logits in enumerate(outputs.logits.float().cpu()):
                odds = [_odds(logits, self._entails), _odds(logits, self._contradicts)]
                yield batch[row], [odds, to_text(_state(inputs, outputs, row))]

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


def _state(inputs: Any, outputs: Any, row: int) -> Numbers:
    layers = getattr(outputs, "hidden_states", None) or ()
    if len(layers) <= _CLASSIFYING_LAYER or not inputs.is_fast:
        return nothing()
    claim = [n for n, side in enumerate(inputs.sequence_ids(row)) if side == 1] or [0]
    parts = layers[_CLASSIFYING_LAYER][row, 0], layers[_CLAIM_LAYER][row, claim].float().mean(0)
    return np.concatenate([(part / part.norm()).float().cpu().numpy() for part in parts])


def _label(config: Any, beginnings: tuple[str, ...]) -> int | None:
    names = config.id2label.items()
    return next((int(n) for n, name in names if name.lower().startswith(beginnings)), None)


def _odds(logits: Any, label: int | None) -> float | None:
    if label is None:
        return None
    rest = [n for n in range(len(logits)) if n != label]
    return float(logits[label] - (logits[rest].logsumexp(0) if rest else 0))
