"""95% intervals that respect clusters: answers about one picture are not independent."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

FEW_CLUSTERS = 30
"""Below this many, intervals cover the truth less often than they claim."""
Z_95 = 1.959963984540054
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Interval:
    value: float | None
    low: float | None = None
    high: float | None = None
    clusters: int = 0


def clustered_mean(values: ArrayLike, clusters: ArrayLike) -> Interval:
    """The mean with a cluster-robust standard error, and t on G − 1 degrees of freedom."""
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
    if least == most and mean in (0, 1):
        # No spread would claim certainty, which a few perfect records do not give.
        return Interval(mean, *wilson(mean, clusters), clusters)
    margin = t_quantile(0.975, clusters - 1) * error
    low, high = mean - margin, mean + margin
    if least >= 0 and most <= 1:
        low, high = max(low, 0.0), min(high, 1.0)
    return Interval(mean, low, high, clusters)


def clustered_error(scores: NDArray[np.float64], clusters: ArrayLike) -> tuple[float, int]:
    """The standard error of the mean (NaN with one cluster), and the number of clusters."""
    _, members = np.unique(np.asarray(clusters), return_inverse=True)
    residuals = np.bincount(members, weights=scores - scores.mean())
    count = len(residuals)
    if count < 2:
        return math.nan, count
    return math.sqrt(count / (count - 1) * float(residuals @ residuals)) / len(scores), count


def t_quantile(probability: float, freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, probability))


def wilson(share: float, count: int) -> tuple[float, float]:
    weight = Z_95**2 / count
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
    return 0.0 if share == 0 else centre - margin, 1.0 if share == 1 else centre + margin


def cluster_bootstrap(
    statistic: Callable[[Indices], float | None], clusters: ArrayLike, draws: int = 2000
) -> Interval:
    """A seeded percentile interval of any statistic, which gets the positions of its rows."""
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
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Interval(value, float(low), float(high), count)
