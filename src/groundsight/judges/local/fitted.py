"""The fitted numbers and measured figures, which the benchmark scripts write."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from groundsight.models.local.arrays import Numbers

Features = Mapping[str, float]


@dataclass(frozen=True)
class Head:
    """A logistic regression over named features, of which any may be absent."""

    bias: float
    weights: Mapping[str, float]
    probe: Sequence[float] = ()
    """Weights on a model's hidden state."""

    def __call__(self, features: Features, state: Numbers) -> float:
        """The log-odds of support."""
        named = math.fsum(weight * features.get(name, 0) for name, weight in self.weights.items())
        return self.bias + named + (float(state @ self.probe) if self.probe else 0)


UNFITTED = Head(0.0, {"yes": 1.0})
"""For a model that nothing was fitted on: its own odds of "Yes"."""


@cache
def shipped(name: str) -> Any:
    return json.loads(files(__package__).joinpath(f"{name}.json").read_text(encoding="utf-8"))


def probability(odds: float) -> float:
    return 0.5 * (1 + math.tanh(odds / 2))
