"""Platt scaling: a rising curve from a judge's probability to the share that people support."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundsight.core.check import Decision
from groundsight.stats.agreement import Ratings
from groundsight.stats.intervals import Indices

_EDGE = 1e-4
_LEAST_SLOPE = 1e-3
_FOLDS = 5


@dataclass(frozen=True)
class Curve:
    slope: float
    intercept: float
    threshold: float
    """The share of supported labels. Passing from there gives the best balanced accuracy."""

    def __call__(self, probabilities: ArrayLike) -> NDArray[np.float64]:
        margins = self.slope * logit(probabilities) + self.intercept
        return np.asarray(np.exp(-np.logaddexp(0, -margins)))


@dataclass(frozen=True)
class Thresholds:
    """Between these two probabilities, an answer needs review."""

    fail_below: float
    pass_above: float

    def __call__(self, probability: float) -> Decision:
        if probability < self.fail_below:
            return Decision.FAIL
        return Decision.PASS if probability > self.pass_above else Decision.REVIEW


def fit_thresholds(ratings: Ratings, right_failed: float, wrong_passed: float) -> Thresholds:
    """Decides as many answers as it can while the two error rates are expected to stay in bounds.

    A new answer falls beyond the k-th most extreme of n with a chance of at most k / (n + 1).
    """
    right = np.sort(ratings.probabilities[ratings.labels])
    wrong = np.sort(ratings.probabilities[~ratings.labels])[::-1]
    failed = math.floor(right_failed * (len(right) + 1))
    passed = math.floor(wrong_passed * (len(wrong) + 1))
    low = float(right[failed - 1]) if failed else 0.0
    high = float(wrong[passed - 1]) if passed else 1.0
    # Where they cross, any threshold between them keeps to both bounds.
    return Thresholds(low, high) if low <= high else Thresholds(*[(low + high) / 2] * 2)


def logit(probabilities: ArrayLike) -> NDArray[np.float64]:
    clipped = np.clip(np.asarray(probabilities, dtype=float), _EDGE, 1 - _EDGE)
    return np.asarray(np.log(clipped / (1 - clipped)))


def fit_curve(ratings: Ratings) -> Curve:
    from scipy.optimize import minimize

    true, false = int(ratings.labels.sum()), int((~ratings.labels).sum())
    # Platt's softened targets keep the slope finite when the labels separate perfectly.
    targets = np.where(ratings.labels, (true + 1) / (true + 2), 1 / (false + 2))
    logits = logit(ratings.probabilities)

    def loss(parameters: Any) -> float:
        margins = parameters[0] * logits + parameters[1]
        return float((np.logaddexp(0, margins) - targets * margins).mean())

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return Curve(float(slope), float(intercept), float(targets.mean()))


def cross_validated(ratings: Ratings, clusters: ArrayLike) -> Ratings:
    """Each row as rated by a curve that was fitted without its cluster."""
    probabilities, verdicts = ratings.probabilities.copy(), ratings.verdicts.copy()
    for fitted, held_out in folds(clusters):
        curve = fit_curve(ratings[fitted])
        probabilities[held_out] = curve(ratings.probabilities[held_out])
        verdicts[held_out] = probabilities[held_out] >= curve.threshold
    return Ratings(ratings.labels, verdicts, probabilities)


def folds(clusters: ArrayLike) -> Iterator[tuple[Indices, Indices]]:
    """The rows to fit on and those held out, with each cluster wholly on one side."""
    names, members = np.unique(np.asarray(clusters), return_inverse=True)
    numbers = np.random.default_rng(0).permutation(len(names))[members] % _FOLDS
    for fold in np.unique(numbers):
        yield np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold)
