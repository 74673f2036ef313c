"""Each metric over the runs, oldest first, laid out for a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from groundsight.core.results import MetricSummary
from groundsight.report.viewer.leaderboard import metric_names
from groundsight.report.viewer.library import Listed
from groundsight.run.storage.folder import mean_of

MOST_RUNS = 60


@dataclass(frozen=True)
class Point:
    listed: Listed
    score: MetricSummary
    x: float
    """From 0 at the left to 1. Runs stand evenly, however far apart in time."""
    comparable: bool
    """Whether its signature is that of the point before it."""


@dataclass(frozen=True)
class Trend:
    metric: str
    points: list[Point]
    ticks: list[float]

    def y(self, value: float) -> float:
        """From 0 at the top to 1."""
        return (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0])


def trends(newest_first: Sequence[Listed]) -> list[Trend]:
    """The leading metrics first."""
    return [_trend(name, newest_first) for name in metric_names(newest_first)]


def _trend(metric: str, newest_first: Sequence[Listed]) -> Trend:
    scored = [it for it in newest_first if mean_of(metric, it.run.summary) is not None]
    runs = scored[:MOST_RUNS][::-1]
    points = [
        Point(
            listed,
            listed.run.metrics[metric],
            (at + 0.5) / len(runs),
            not at or listed.run.summary["signature"] == runs[at - 1].run.summary["signature"],
        )
        for at, listed in enumerate(runs)
    ]
    values = [
        v for it in points for key in ("mean", "low", "high") if (v := it.score[key]) is not None
    ]
    return Trend(metric, points, _ticks(min(values), max(values)))


def _ticks(least: float, most: float) -> list[float]:
    rough = max(most - least, 0.04) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    last = math.ceil(round(most / step, 9))
    first = min(math.floor(round(least / step, 9)), last - 1)
    return [round(step * at, 9) for at in range(first, last + 1)]
