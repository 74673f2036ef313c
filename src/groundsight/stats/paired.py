"""Tests of paired differences, corrected for how many are made at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from groundsight.stats.intervals import clustered_error
from groundsight.stats.student import t_quantile

LEVEL = 0.05
_POWER = 0.8
NOISE = 1e-12
"""Smaller differences come from rounding."""


@dataclass(frozen=True)
class Differences:
    """One metric's differences over the pairs of two runs."""

    mean: float
    error: float
    clusters: int
    changed: int
    """How many clusters differ at all."""
    span: float = 1
    """The width of the metric's range."""

    @classmethod
    def of(cls, differences: ArrayLike, clusters: ArrayLike, span: float = 1) -> "Differences":
        values = np.asarray(differences, dtype=float)
        values = np.where(np.abs(values) < NOISE, 0.0, values)
        error, count = clustered_error(values, clusters)
        changed = len(np.unique(np.asarray(clusters)[values != 0]))
        return cls(float(values.mean()), error, count, changed, span)

    @property
    def p_value(self) -> float:
        """From the t test, but no less than a test that swaps the runs in each cluster can give.

        Two records that fall by the same amount have no spread, and still prove nothing.
        """
        from scipy.special import stdtr

        if self.clusters < 2 or abs(self.mean) < NOISE:
            return 1.0
        statistic = abs(self.mean) / self.error if self.error else math.inf
        return max(2 * float(stdtr(self.clusters - 1, -statistic)), 2.0 ** (1 - self.changed))


@dataclass(frozen=True)
class Significance:
    low: float | None
    high: float | None
    p_value: float
    adjusted_p_value: float
    detectable: float | None
    """The difference found four times in five; None with too few clusters to find any."""

    @property
    def significant(self) -> bool:
        return self.adjusted_p_value < LEVEL


def count_tests(family: Sequence[Differences]) -> int:
    """A metric on which no record changed cannot raise a false alarm, so it costs nothing."""
    return max(sum(bool(it.changed) for it in family), 1)


def judge_together(family: Sequence[Differences]) -> list[Significance]:
    """Holm's correction for the p-values, and Bonferroni's for the intervals."""
    tests = count_tests(family)
    p_values = [differences.p_value for differences in family]
    adjusted, highest = [1.0] * len(family), 0.0
    for rank, at in enumerate(sorted(range(len(family)), key=p_values.__getitem__)):
        highest = adjusted[at] = min(max(highest, p_values[at] * max(tests - rank, 1)), 1.0)
    return [_outcome(it, p, LEVEL / tests) for it, p in zip(family, adjusted, strict=True)]


def _outcome(it: Differences, adjusted: float, level: float) -> Significance:
    if it.clusters < 2:
        return Significance(None, None, it.p_value, adjusted, None)
    critical = t_quantile(1 - level / 2, it.clusters - 1)
    must_change = math.floor(1 - math.log2(level)) + 1
    margin = critical * it.error
    detectable = (critical + t_quantile(_POWER, it.clusters - 1)) * it.error
    if it.error < NOISE:
        # With no spread to go by: the share of clusters that could differ and not have been met.
        margin = 1 - (level / 2) ** (1 / it.clusters)
        margin *= 2 * abs(it.mean) or it.span
        detectable = must_change / it.clusters * (abs(it.mean) or it.span)
    enough = it.clusters >= must_change
    return Significance(
        it.mean - margin, it.mean + margin, it.p_value, adjusted, detectable if enough else None
    )
