"""A judge's mean, corrected for its errors by a random sample of people's labels.

This is PPI++ (Angelopoulos, Duchi and Zrnic, 2023), with a cluster-robust variance.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundsight.stats.intervals import Interval, clustered_mean
from groundsight.stats.student import t_quantile

_FEWEST_SURPRISES = 2


@dataclass(frozen=True)
class Corrected:
    interval: Interval
    error: float
    """The standard error. With no clusters, it is the one that the paper gives."""
    weight: float
    """λ: 0 uses the labels alone, and 1 the judge's mean less its average error."""


def corrected_mean(scores: ArrayLike, labels: ArrayLike, clusters: ArrayLike) -> Corrected:
    """Scores and labels lie between 0 and 1. `labels` is NaN where there is none."""
    judged, given = np.asarray(scores, dtype=float), np.asarray(labels, dtype=float)
    _, members = np.unique(np.asarray(clusters), return_inverse=True)
    known = ~np.isnan(given)
    truth, paired, others = given[known], judged[known], judged[~known]
    weight = _weight(truth, paired, judged)

    residuals = truth - weight * paired
    value = float(residuals.mean())
    influence = np.zeros(len(judged))
    influence[known] = (residuals - value) / len(truth)
    if len(others):
        value += weight * float(others.mean())
        influence[~known] = weight * (others - others.mean()) / len(others)
    by_cluster = np.bincount(members, weights=influence)
    error = math.sqrt(float(by_cluster @ by_cluster))

    count = len(np.unique(members[known]))
    if not len(others) or count < 2:
        return Corrected(clustered_mean(truth, members[known]), error, weight)
    variance = error**2 * count / (count - 1) + _unseen_variance(truth, paired, count)
    margin = t_quantile(0.975, count - 1) * math.sqrt(variance)
    value = min(max(value, 0.0), 1.0)
    interval = Interval(value, max(value - margin, 0.0), min(value + margin, 1.0), count)
    return Corrected(interval, error, weight)


def _weight(
    truth: NDArray[np.float64], paired: NDArray[np.float64], judged: NDArray[np.float64]
) -> float:
    unlabelled = len(judged) - len(truth)
    if not unlabelled or judged.min() == judged.max():
        return 0.0
    covariance = np.mean((truth - truth.mean()) * (paired - paired.mean()))
    best = covariance / ((1 + len(truth) / unlabelled) * judged.var(ddof=1))
    return float(np.clip(best, 0, 1))


def _unseen_variance(truth: NDArray[np.float64], paired: NDArray[np.float64], count: int) -> float:
    """A sample that met no error, or only one kind of label, would otherwise claim certainty."""
    disagreements = int(np.count_nonzero(np.abs(truth - paired) > 1e-9))
    unusual = int(np.count_nonzero(truth != np.median(truth)))
    return max(_FEWEST_SURPRISES - min(disagreements, unusual), 0) / count**2
