"""Finds the same record in two runs: by its own id, else by its question and pictures."""

import math
from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from groundsight.run.storage.content import as_text, content_of
from groundsight.run.storage.folder import Line, Place, Run
from groundsight.stats.intervals import Indices

Keys = NDArray[np.int64]
_NONE = 0
"""The key of a record that has nothing to be known by."""


class Table:
    """A run's scores and keys as columns: a few dozen bytes a record."""

    def __init__(self, run: Run) -> None:
        self.run = run
        scores = {name: array("d") for name in run.summary["metrics"]}
        numbers = array("q")
        for line in run.lines():
            for name, column in scores.items():
                value = line.result["scores"].get(name)
                column.append(math.nan if value is None else value)
            numbers.extend((*_keys(line), int(line.result["cluster"], 16), *line.place))
        self.scores = {name: np.asarray(column) for name, column in scores.items()}
        columns = np.asarray(numbers).reshape(-1, 7).T
        self.ids, self.by_pixels, self.by_names, self.questions, self.clusters = columns[:5]
        self._places = columns[5:].T

    def __len__(self) -> int:
        return len(self.ids)

    def place(self, row: int) -> Place:
        return int(self._places[row, 0]), int(self._places[row, 1])

    def lines(self, rows: Indices) -> list[Line]:
        return list(self.run.lines_at(map(self.place, rows)))


@dataclass(frozen=True)
class Pairs:
    first: Indices
    second: Indices
    """Rows of the two runs, one for one."""
    by_id: int
    reworded: int
    """Pairs that share an id but not a question."""


def pair(first: Table, second: Table) -> Pairs:
    """A key that several records of a run share pairs none of them, and rows never do."""
    partner = np.full(len(first), -1)

    def join(ours: Indices, theirs: Indices) -> None:
        free = (partner[ours] < 0) & ~np.isin(theirs, partner)
        partner[ours[free]] = theirs[free]

    named = _matches(first.ids, second.ids)
    join(*named)
    # Where the runs do share ids, two different ones say that the records are different.
    ids_mean_something = bool(len(named[0]))
    for ours, theirs in ((first.by_pixels, second.by_pixels), (first.by_names, second.by_names)):
        left, right = _matches(ours, theirs)
        one, other = first.ids[left], second.ids[right]
        clash = (one != other) & (one != _NONE) & (other != _NONE) & ids_mean_something
        seen, also = first.by_pixels[left], second.by_pixels[right]
        clash |= (seen != also) & (seen != _NONE) & (also != _NONE)
        join(left[~clash], right[~clash])
    rows = np.flatnonzero(partner >= 0)
    reworded = np.count_nonzero(first.questions[named[0]] != second.questions[named[1]])
    return Pairs(rows, partner[rows], len(named[0]), int(reworded))


def why_unpaired(table: Table, rows: Indices) -> dict[str, int]:
    by_content = np.where(table.by_pixels != _NONE, table.by_pixels, table.by_names)
    keys: Keys = np.where(table.ids != _NONE, table.ids, by_content)
    nameless = int(np.count_nonzero(keys[rows] == _NONE))
    absent = int(np.count_nonzero(np.isin(rows, _unique(keys))))
    counts = {
        "not_in_the_other_run": absent,
        "repeated_id_or_question": len(rows) - absent - nameless,
        "no_id_question_or_picture": nameless,
    }
    return {reason: count for reason, count in counts.items() if count}


def _keys(line: Line) -> tuple[int, int, int, int]:
    """`hash` will do, since both runs are read in one process."""
    content, given = content_of(line), as_text(line.record.get("id"))
    question = " ".join(content.question.split())
    digests = [image.digest for image in content.images]
    known = bool(question or digests)
    return (
        hash(given) if given else _NONE,
        hash((question, *digests)) if known and all(digests) else _NONE,
        hash((question, *(image.source for image in content.images))) if known else _NONE,
        hash(question),
    )


def _unique(keys: Keys) -> Indices:
    values, rows, counts = np.unique(keys, return_index=True, return_counts=True)
    single: Indices = rows[(counts == 1) & (values != _NONE)]
    return single


def _matches(ours: Keys, theirs: Keys) -> tuple[Indices, Indices]:
    left, right = _unique(ours), _unique(theirs)
    _, at_left, at_right = np.intersect1d(ours[left], theirs[right], return_indices=True)
    return left[at_left], right[at_right]
