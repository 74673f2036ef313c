"""The fitted numbers that turn scores of tokens into the odds of words and of claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groundsight.judges.local.fitted import Features
from groundsight.models.local.arrays import Numbers, from_text

_WINDOW = np.array([1, 2, 3, 2, 1]) / 9


@dataclass(frozen=True)
class ProseHeads:
    """A risk is the log-odds of being wrong."""

    probes: Sequence[str]
    """On the states of a word, of its neighbours, of all the words, and of the summary token."""
    word: Mapping[str, float]
    """Weights on what matching says of a word. Each of these maps also has a `bias`."""
    first_look: Mapping[str, float]
    second_look: Mapping[str, float]
    doubtful: float
    """The risk from which a claim gets a second look."""
    flagged: float
    """The risk from which a claim is not supported."""
    span_margin: float
    """Words whose risk is this near the worst one's are at fault."""

    @cached_property
    def matrix(self) -> Numbers:
        return np.array([from_text(probe) for probe in self.probes])

    def word_risks(self, scores: Numbers, summary: Numbers, matched: Sequence[Features]) -> Numbers:
        probed = scores[:, 0] + smoothed(scores[:, 1]) + scores[:, 2].mean() + summary[3]
        return np.asarray(probed + [weighed(self.word, features) for features in matched])


def pooled_risks(risks: Numbers) -> dict[str, float]:
    return {"worst": float(risks.max()), "total": float(np.logaddexp.reduce(risks))}


def smoothed(values: Numbers) -> Numbers:
    return np.convolve(np.pad(values, len(_WINDOW) // 2, "edge"), _WINDOW, "valid")


def weighed(weights: Mapping[str, float], features: Features) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())
