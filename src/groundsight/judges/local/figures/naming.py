"""How well some words name each row and column of a sheet."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from groundsight.judges.local.figures.sheets import Entry, Line, Sheet
from groundsight.judges.local.figures.statements import PREVIOUS, Weights
from groundsight.judges.local.figures.wording import REPORTING

_UNSAID_LABEL, _UNSAID_GROUP = 0.6, 0.15
_UNOPPOSED = 1.8
_PASSED_OVER = 0.4


class Naming:
    """A line earns the weight of each word that it has, and pays for its own left unsaid."""

    def __init__(self, sheet: Sheet, weights: Weights) -> None:
        self.sheet = sheet
        self.weights: Weights = {}
        for key, weight in weights.items():
            spelled = " ".join(map(sheet.spellings.of, key.split(" ")))
            self.weights[spelled] = max(weight, self.weights.get(spelled, 0))
        self._said = frozenset(self.weights)
        self.hits = {column: self._said & column.keys for column in (*sheet.columns, sheet.labels)}
        self.hits |= {row: self._said & (row.keys | row.contents) for row in sheet.rows}
        if PREVIOUS in self.weights:
            self._name_previous(sheet.columns)
            self._name_previous(sheet.rows)
        self.own = frozenset(key for key, weight in self.weights.items() if weight >= 1)
        """The words that stand nearest, and are not borrowed from before or after."""
        # A year or a row that the title mentions does not become every cell's.
        labels = (hits for it, hits in self.hits.items() if it.period or it in sheet.rows)
        self.title = (self._said & sheet.title_keys).difference(*labels)
        self.costs = {line: self._cost(line) for line in self.hits}
        for lines in (sheet.rows, sheet.columns):
            for line in self._passed_over(lines):
                self.costs[line] += _PASSED_OVER
        self._worth: dict[frozenset[str], float] = {}

    def worth(self, keys: frozenset[str]) -> float:
        if keys not in self._worth:
            self._worth[keys] = round(sum(self.weights.get(key, 0) for key in sorted(keys)), 6)
        return self._worth[keys]

    def score(self, line: Line) -> float:
        return self.worth(self.hits[line]) - self.costs[line]

    def best(self, lines: Iterable[Line]) -> list[Line]:
        return sorted(lines, key=self.score, reverse=True)

    def singled_out(self, lines: Sequence[Line]) -> list[Line]:
        """Those that have a word of the claim which not all of the others have."""
        hits = [self.hits[line] for line in lines]
        common = frozenset.intersection(*hits) if hits else frozenset()
        return [line for line in lines if self.worth(self.hits[line] - common) > 0]

    def contrast(self, cell: Entry, other: Entry) -> float:
        """By how much the words that tell two cells apart favour the first."""
        ours, theirs = (self.hits[it.row] | self.hits[it.column] for it in (cell, other))
        lead = self.worth(ours - theirs) - self.worth(theirs - ours)
        differing = [it for it in (cell.row, cell.column) if it not in (other.row, other.column)]
        unsaid = max((self.costs[it] for it in differing), default=0.0) / _UNSAID_LABEL
        rivalry = (
            self.costs[other.row]
            + self.costs[other.column]
            - sum(map(self.costs.__getitem__, (cell.row, cell.column)))
        )
        is_own = any(self.weights.get(key, 0) >= 0.5 for key in ours - theirs)
        if other.is_total and (unsaid >= 0.5 or not is_own):  # a total needs no words of its own
            return 0.0
        if lead == 0 and not unsaid:  # "Swiss" and "Non-Swiss" differ only in what is left unsaid
            return 2 * rivalry
        # A year that only the question gives still tells, if nothing speaks for the other cell.
        lead *= 1 if theirs - ours else _UNOPPOSED
        return lead * (1 - min(unsaid, 1) ** 2)

    def unexplained(self, lines: Iterable[Line], labels: frozenset[str]) -> float:
        """The weight of the words that name something else here, and none of these lines.

        `labels` are the terms of what stands loose beside the sheet, as an unread legend does.
        """
        others = labels.union(*self.hits.values()) - self.title - REPORTING
        stray = others.difference(*(self.hits[line] for line in lines))
        return sum(self.weights.get(key, 0) >= 1 for key in stray if key.isalpha())

    @cached_property
    def left_over(self) -> frozenset[str]:
        """The nearest words that might name something, and that the sheet does not have."""
        words = frozenset(key for key in self.own - REPORTING if key.isalpha())
        return words.difference(self.sheet.title_keys, *self.hits.values())

    @cached_property
    def reach(self) -> float:
        """The weight of all the words that the sheet has anywhere."""
        return self.worth(self.title.union(*self.hits.values()))

    def _name_previous(self, lines: Sequence[Line]) -> None:
        """In "5 in 2003, against 4 a year earlier", the 4 is 2002's and not 2003's."""
        dated = [it for it in lines if it.period and it.period > 1]
        years = {
            it: {key for key in self.hits[it] if key == f"{int(it.period or 0)}"} for it in dated
        }
        if any(self.weights[key] >= self.weights[PREVIOUS] for it in dated for key in years[it]):
            return
        latest = max(
            (it.period or 0 for it in [it for it in dated if years[it]] or dated), default=0
        )
        for line in dated:
            self.hits[line] -= years[line]
            if line.period == latest - 1:
                self.hits[line] |= {PREVIOUS}

    def _passed_over(self, lines: Sequence[Line]) -> list[Line]:
        """Those that only borrowed words name, where the nearest words name another in full."""
        if not any(
            self.hits[it] & self.own and self._unsaid(it.name_keys) < 0.7
            for it in lines
            if it.headers
        ):
            return []
        return [it for it in lines if self.hits[it] and not self.hits[it] & self.own]

    def _cost(self, line: Line) -> float:
        # A column's headers are one name, but a row is often named without its section.
        is_row = line.index >= 0 and self.sheet.rows[line.index :][:1] == [line]
        levels = line.header_keys
        groups = [key for keys in levels[:-1] for key in keys]
        own = line.name_keys
        if not is_row:
            return _UNSAID_LABEL / 2 * self._unsaid([*groups, *own])
        return _UNSAID_LABEL * self._unsaid(own) + _UNSAID_GROUP * self._unsaid(groups)

    def _unsaid(self, keys: Sequence[str]) -> float:
        return sum(key not in self._said for key in keys) / (len(keys) or 1)
