"""95% intervals that respect clusters: answers about one picture are not independent."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundsight.stats.student import t_quantile

FEW_CLUSTERS = 30
"""Below this many, intervals cover the truth less often than they claim."""
Z_95 = 1.959963984540054
_RARE = 10
"""Fewer failures than this, or fewer successes, are rare."""
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Interval:
    value: float | None
    low: float | None = None
    high: float | None = None
    clusters: int = 0


def clustered_mean(values: ArrayLike, clusters: ArrayLike) -> Interval:
    """The mean with its interval, from a cluster-robust standard error."""
    scores = np.asarray(values, dtype=float)
    if not len(scores):
        return Interval(None)
    mean = math.fsum(scores) / len(scores)
    error, count = clustered_error(scores, clusters)
    return mean_interval(mean, error, count, float(scores.min()), float(scores.max()))


def mean_interval(mean: float, error: float, clusters: int, least: float, most: float) -> Interval:
    """From a mean's standard error, and the range of the values behind it."""
    if clusters < 2:
        return Interval(mean, clusters=clusters)
    margin = t_quantile(0.975, clusters - 1) * error
    if least >= 0 and most <= 1:
        return Interval(
            mean, *_allow_for_unseen(mean, *_wilson(mean, margin, error), clusters), clusters
        )
    if least == most:  # with no bounds and no spread, nothing says how far off it may be
        return Interval(mean, clusters=clusters)
    return Interval(mean, mean - margin, mean + margin, clusters)


def _wilson(mean: float, margin: float, error: float) -> tuple[float, float]:
    """Wilson's interval, for as many independent 0/1 scores as would have this standard error."""
    spread = mean * (1 - mean)
    if spread <= 0 or not (error**2):
        return mean, mean
    count, weight = spread / error**2, margin**2 / spread
    centre = (mean + weight / 2) / (1 + weight)
    half = math.sqrt(weight * (spread + weight / 4)) / (1 + weight)
    # Beside a bound Wilson's end falls short, and the plain one does not.
    low = min(centre - half, mean - margin) if count * mean < _RARE else centre - half
    high = max(centre + half, mean + margin) if count * (1 - mean) < _RARE else centre + half
    return max(low, 0.0), min(high, 1.0)


def _allow_for_unseen(value: float, low: float, high: float, clusters: int) -> tuple[float, float]:
    """A share of all clusters could score 0, or 1, and none of them be in so few."""
    unseen = Z_95**2 / (clusters + Z_95**2)
    return min(low, value - unseen * value), max(high, value + unseen * (1 - value))


def clustered_error(scores: NDArray[np.float64], clusters: ArrayLike) -> tuple[float, int]:
    """The standard error of the mean (NaN with one cluster), and the number of clusters."""
    _, members = np.unique(np.asarray(clusters), return_inverse=True)
    residuals = np.bincount(members, weights=scores - scores.mean())
    count = len(residuals)
    if count < 2:
        return math.nan, count
    return math.sqrt(count / (count - 1) * float(residuals @ residuals)) / len(scores), count


def cluster_bootstrap(
    statistic: Callable[[Indices], float | None],
    clusters: ArrayLike,
    draws: int = 2000,
    resting_on: int | None = None,
) -> Interval:
    """A seeded percentile interval of any statistic, which gets the positions of its rows.

    Like rows resample alike, so the interval of a share is widened for what its clusters may have
    missed. `resting_on` counts those that bear on it, where not all do.
    """
    _, members = np.unique(np.asarray(clusters), return_inverse=True)
    rows = np.arange(len(members))
    value = statistic(rows) if len(rows) else None
    count = int(members.max(initial=-1)) + 1
    if value is None or count < 2:
        return Interval(value, clusters=count)
    random = np.random.default_rng(0)
    resampled = []
    for _ in range(draws):
        times_drawn = np.bincount(random.integers(count, size=count), minlength=count)
        if (drawn := statistic(np.repeat(rows, times_drawn[members]))) is not None:
            resampled.append(drawn)
    if not resampled:
        return Interval(value, clusters=count)
    low, high = map(float, np.percentile(resampled, [2.5, 97.5]))
    if 0 <= value <= 1 and high <= 1:
        low, high = _allow_for_unseen(value, low, high, resting_on or count)
    return Interval(value, low, high, count)
