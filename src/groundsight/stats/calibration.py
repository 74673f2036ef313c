"""Platt scaling: a rising curve from a judge's probability to the share that people support."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundsight.stats.agreement import Ratings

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
    names, members = np.unique(np.asarray(clusters), return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(names))[members] % _FOLDS
    probabilities, verdicts = ratings.probabilities.copy(), ratings.verdicts.copy()
    for fold in np.unique(folds):
        held_out = folds == fold
        curve = fit_curve(ratings[np.flatnonzero(~held_out)])
        probabilities[held_out] = curve(ratings.probabilities[held_out])
        verdicts[held_out] = probabilities[held_out] >= curve.threshold
    return Ratings(ratings.labels, verdicts, probabilities)
