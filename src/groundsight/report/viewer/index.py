"""What the viewer remembers of a run, so that any page of it opens without another full pass."""

import re
from array import array
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from groundsight.report.findings import OTHER_FILTERS, Findings
from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import RESULTS, Line, Run
from groundsight.stats.intervals import Indices

Value = TypeVar("Value")
_KEPT = 16
_PLAIN_WORD = re.compile(r"[a-z0-9_-]+")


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
        marks = [*(cause.key for cause in self.findings.causes), *OTHER_FILTERS]
        self._bits = {mark: 1 << at for at, mark in enumerate(marks)}
        self._merits, numbers = array("d"), array("q")
        for standing in self.findings.scan():
            self._merits.append(standing.merit)
            numbers.extend((*standing.place, sum(map(self._bits.__getitem__, standing.marks))))
        self._table = np.asarray(numbers).reshape(-1, 3)
        self._last_search: tuple[str, Indices] = "", np.arange(len(self._table))

    def select(self, mark: str, search: str, worst_first: bool) -> Indices:
        chosen = np.zeros(len(self._table), dtype=bool)
        chosen[self._search(search)] = True
        if mark:
            chosen &= self._table[:, 2] & self._bits.get(mark, 0) > 0
        return self._worst_first[chosen[self._worst_first]] if worst_first else chosen.nonzero()[0]

    def lines(self, rows: Indices) -> list[Line]:
        return list(self._run.lines_at((int(a), int(b)) for a, b, _ in self._table[rows]))

    @cached_property
    def _worst_first(self) -> Indices:
        return np.argsort(self._merits, kind="stable")

    def _search(self, search: str) -> Indices:
        if not (words := search.lower().split()):
            return np.arange(len(self._table))
        if (last := self._last_search)[0] != search:
            rows = [at for at, line in enumerate(self._run.lines()) if _has(line, words)]
            last = self._last_search = search, np.array(rows, dtype=np.intp)
        return last[1]


def _has(line: Line, words: list[str]) -> bool:
    # A plain word stands in JSON as it is, so most lines are ruled out unparsed.
    raw = (line.raw_result + line.raw_record).lower()
    if any(_PLAIN_WORD.fullmatch(word) and word.encode() not in raw for word in words):
        return False
    content, result = content_of(line), line.result
    parts = [result["id"], content.question, content.answer, *content.references, *result["errors"]]
    parts += [f"{tag}: {value}" for tag, value in result["tags"].items()]
    parts += [f"{it.id} {it.title} {it.text}" for it in content.images + content.evidence]
    parts += [
        f"{it['prompt']} {it['reply']}" for it in result.get("audit", {}).get("exchanges", ())
    ]
    text = "\n".join(parts).lower()
    return all(word in text for word in words)
