"""The records of two runs, pair by pair, by how they moved on one metric."""

from dataclasses import dataclass

import numpy as np

from groundsight.core.errors import InputError
from groundsight.report.presenters import presenter_of
from groundsight.run.comparing.comparison import check_comparable
from groundsight.run.comparing.contrast import Contrast
from groundsight.run.comparing.pairing import Table
from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import Line, Run
from groundsight.stats.intervals import Indices


@dataclass(frozen=True)
class Change:
    metric: str
    before: float
    after: float
    move: str
    """`worse`, `better` or `same`."""


@dataclass(frozen=True)
class Pair:
    lines: tuple[Line, Line]
    changes: list[Change]
    """On the metric in view, and then on each other that moved."""

    @property
    def question(self) -> str:
        return content_of(self.lines[1], 0).question


def contrast_of(before: Run, after: Run) -> Contrast:
    check_comparable(before, after.summary["kind"], list(after.summary["metrics"]), None)
    contrast = Contrast(Table(before), Table(after))
    if not contrast.differences:
        raise InputError("they share no scored record, by id or by question and pictures")
    return contrast


class Changes:
    def __init__(self, contrast: Contrast, metric: str | None) -> None:
        self._contrast = contrast
        self.metrics = contrast.of_records
        wanted = (metric, *presenter_of(contrast.after.run).leading, *self.metrics)
        self.metric = next((name for name in wanted if name and name in self.metrics), "")
        self._moves = {name: contrast.moves(name) for name in self.metrics}
        self._values = {name: contrast.values(name) for name in self.metrics}

    def rows(self, move: str) -> Indices:
        """From the largest loss to the largest gain, or the reverse for `better`. Ties go last."""
        gains, moves = self._contrast.gains(self.metric), self._moves[self.metric]
        chosen = np.flatnonzero(moves.get(move, ~np.isnan(gains)))
        keys = -gains if move == "better" else np.where(moves["same"], np.inf, gains)
        return chosen[np.argsort(keys[chosen], kind="stable")]

    def pairs(self, rows: Indices) -> list[Pair]:
        return list(map(Pair, self._contrast.lines(rows), map(self._changes, rows)))

    def _changes(self, row: int) -> list[Change]:
        return [
            Change(name, self._values[name][0][row], self._values[name][1][row], move)
            for name in dict.fromkeys([self.metric, *self.metrics])
            for move, holds in self._moves[name].items()
            if holds[row] and (move != "same" or name == self.metric)
        ]
