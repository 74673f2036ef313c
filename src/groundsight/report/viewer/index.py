"""What the viewer remembers of a run, so that any page of it opens without another full pass."""

from array import array
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from groundsight.report.findings import Findings
from groundsight.report.viewer.search import Search
from groundsight.run.storage.folder import RESULTS, Line, Run
from groundsight.stats.intervals import Indices

Value = TypeVar("Value")
_KEPT = 16
_NO_MATCH = -1


class Memory:
    """Keeps the last few things worked out from runs, until their results change."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Any, Any] = OrderedDict()
        self._lock = RLock()

    def of(self, make: Callable[..., Value], *runs: Run) -> Value:
        key = (make, *((run.path, (run.path / RESULTS).stat().st_mtime_ns) for run in runs))
        with self._lock:
            value: Value = self._kept.pop(key) if key in self._kept else make(*runs)
            self._kept[key] = value
            if len(self._kept) > _KEPT:
                self._kept.popitem(last=False)
            return value


class Index:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.findings = Findings(run)
        marks = [mark for group in self.findings.titles.values() for mark in group]
        self._bits = {mark: 1 << at for at, mark in enumerate(marks)}
        self._merits, numbers = array("d"), array("q")
        for standing in self.findings.scan():
            self._merits.append(standing.merit)
            numbers.extend((*standing.place, sum(map(self._bits.__getitem__, standing.marks))))
        self._table = np.asarray(numbers).reshape(-1, 3)
        self._last_search: tuple[str, Indices] = "", np.zeros(len(self._table), dtype=np.intp)

    def select(self, mark: str, search: str, worst_first: bool) -> Indices:
        """The best matches come first, and `worst_first` orders those that match equally."""
        ranks = self._ranks(search)
        chosen = ranks != _NO_MATCH
        if mark:
            chosen &= self._table[:, 2] & self._bits.get(mark, 0) > 0
        rows = self._worst_first[chosen[self._worst_first]] if worst_first else chosen.nonzero()[0]
        return np.take(rows, np.argsort(ranks[rows], kind="stable"))

    def lines(self, rows: Indices) -> list[Line]:
        return list(self._run.lines_at((int(a), int(b)) for a, b, _ in self._table[rows]))

    @cached_property
    def _worst_first(self) -> Indices:
        return np.argsort(self._merits, kind="stable")

    def _ranks(self, search: str) -> Indices:
        if not search.strip():
            return np.zeros(len(self._table), dtype=np.intp)
        if (last := self._last_search)[0] != search:
            found = map(Search(search).rank, islice(self._run.lines(), len(self._table)))
            ranks = [_NO_MATCH if rank is None else rank for rank in found]
            last = self._last_search = search, np.array(ranks, dtype=np.intp)
        return last[1]
