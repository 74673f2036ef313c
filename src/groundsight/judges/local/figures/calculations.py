"""The values that a figure might stand for: cells, and what can be worked out from them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.operations import (
    CHANGE_CUES,
    DIFFERENCE,
    DIFFERENCE_OF_MEANS,
    GROWTH,
    HIGHEST,
    LOOKUP,
    LOWEST,
    MEAN,
    PRODUCT,
    RATIO,
    SHARE,
    SHARE_OF_ALL,
    SUM,
    Operation,
)
from groundsight.judges.local.figures.sheets import Entry, Line
from groundsight.judges.local.figures.terms import key_set

_CUED, _UNCUED, _UNNAMED_OPERAND = 0.5, 1.6, 0.7
_LINES, _CROSSING = 4, 7
_COMPARING = key_set("more less higher lower above below")
_TOP = 2
"""As many cells as "the top three" names, in effect."""


class Calculation(NamedTuple):
    operation: Operation
    entries: tuple[Entry, ...]
    value: float
    score: float
    """How well the claim names its operation and its cells."""
    is_asked: bool
    """Whether the words leave little doubt that this could be meant."""


class Calculator:
    """Lists what can be worked out from the lines that a figure's words name best."""

    def __init__(self, naming: Naming, is_percent: bool, is_level: bool) -> None:
        """`is_level` is for a figure that cannot be a change, as in "rose to 5"."""
        self._naming = naming
        self._is_percent = is_percent
        self._is_level = is_level
        self._cues: dict[Operation, frozenset[str]] = {}

    def lookups(self) -> Iterator[Calculation]:
        for row in self._naming.sheet.rows:
            for index, entry in row.entries.items():
                if index >= 0 and entry.figures:
                    yield self._scored(LOOKUP, (entry,))

    def calculations(self) -> Iterator[Calculation]:
        naming, sheet = self._naming, self._naming.sheet
        yield from self.lookups()
        rows = naming.best(row for row in sheet.rows if row.amounts)
        columns = naming.best(column for column in sheet.columns if column.amounts)
        for lines, crossing in ((rows, columns), (columns, rows)):
            for line in lines[:_LINES]:
                yield from self._along(line, crossing)
        if self._cue(MEAN) or self._cue(SUM):
            yield from self._blocks(rows, columns)

    def _along(self, line: Line, crossing: Sequence[Line]) -> Iterator[Calculation]:
        cells = {
            it: e
            for it in crossing
            if (e := line.entries.get(it.index)) and e.amount and not e.amount.is_year
        }
        lines = list(cells)
        near = lines[:_CROSSING] + [it for it in lines[_CROSSING:] if it.is_total][:2]
        near += [it for it in lines[_CROSSING:] if _follows(lines[0], it) and it not in near][-1:]
        for pair in combinations(near, 2):
            # The later period comes first, so that a rise is positive.
            late, early = sorted(pair, key=lambda it: -(it.period or 0))
            unnamed = self._unnamed(pair, lines)
            # A total for one period takes in no other, though its change or its mean may.
            is_for_one = _follows(late, early) and len(self._naming.singled_out(pair)) == 1
            for operation, more in ((SUM, 1.5 * is_for_one), (MEAN, 0)):
                yield self._scored(
                    operation, (cells[late], cells[early]), unnamed + more + _mixes_total(pair)
                )
            yield from self._of_two(cells[late], cells[early], unnamed, _mixes_total(pair))
        for group, unnamed in self._groups(lines) if self._naming.sheet.noun != "document" else ():
            unnamed += _mixes_total(group)
            entries = tuple(cells[it] for it in group)
            yield self._scored(SUM, entries, unnamed)
            yield self._scored(MEAN, entries, unnamed)
        parts = [it for it in lines if not it.is_total]
        for count in (n for n in range(2, len(parts)) if f"top {n}" in self._naming.weights):
            ranked = sorted((it for it in parts if not it.is_rest), key=lambda it: -cells[it].value)
            yield self._scored(SUM, tuple(cells[it] for it in ranked[:count]), -_TOP)
        if self._is_percent and len(parts) > 1:
            for part in parts[:2]:
                whole = [it for it in lines if it.is_total]
                others = (cells[it] for it in parts if it is not part)
                yield self._scored(SHARE_OF_ALL, (cells[part], *others), 1 + len(whole), 1)
            for three in combinations(lines[:4], 3):
                ordered = sorted((cells[it] for it in three), key=lambda e: abs(e.value))
                yield self._scored(SHARE, tuple(ordered), self._unnamed(three, lines) + 0.5)

    def _of_two(
        self, late: Entry, early: Entry, unnamed: float, has_total: bool
    ) -> Iterator[Calculation]:
        periods = (late.row.period, late.column.period), (early.row.period, early.column.period)
        backwards = 0.5 * (periods[0] != periods[1])
        # A change is from one period to another; a share is of something larger at the same time.
        is_timed = backwards or not any(periods[0])
        yield self._scored(
            DIFFERENCE, (late, early), unnamed + 0.6 * has_total + 0.3 * (not is_timed)
        )
        for a, b, order in ((late, early, 0.0), (early, late, backwards)):
            if self._is_percent:
                yield self._scored(
                    GROWTH, (a, b), unnamed + 3 * order + has_total + 0.5 * (not is_timed)
                )
                yield self._scored(
                    SHARE, (a, b), unnamed + backwards + 0.6 * (abs(a.value) > abs(b.value))
                )
            else:
                yield self._scored(RATIO, (a, b), unnamed + order)
        if not self._is_percent and late.row is early.row and not backwards:
            yield self._scored(PRODUCT, (late, early), unnamed + 0.5)

    def _groups(self, lines: Sequence[Line]) -> Iterator[tuple[list[Line], float]]:
        """Three or more lines that the words may mean together, and how many are unnamed."""
        naming = self._naming
        parts = sorted((it for it in lines if not it.is_total), key=lambda it: it.index)
        dated = [it for it in parts if it.period]
        named = naming.singled_out(lines)
        everything = dated if len(dated) > 1 else parts
        is_mixed = len({it.headers[:-1] for it in everything}) > 1
        groups = [(everything, 0.3 + is_mixed + bool(set(named) & set(everything)))]
        groups += [
            (named[:n], self._unnamed(named[:n], lines)) for n in range(3, len(named[:6]) + 1)
        ]
        if len(ends := [it.period for it in named if it.period]) > 1:
            groups.append(
                ([it for it in dated if min(ends) <= (it.period or 0) <= max(ends)], -0.1)
            )
        for key in sorted({key for it in named[:3] for key in naming.hits[it]}):
            sharing = [it for it in parts if key in naming.hits[it]]
            groups.append((sharing, 0.3 + 0.3 * len(sharing) * (len(sharing) > 3)))
        for headers in dict.fromkeys(it.headers[:-1] for it in lines[:2]):
            groups.append(([it for it in parts if it.headers[:-1] == headers], 0.5 + (not headers)))
        return ((group, unnamed) for group, unnamed in groups if len(group) > 2)

    def _blocks(self, rows: Sequence[Line], columns: Sequence[Line]) -> Iterator[Calculation]:
        """Two rows over the same columns, or one row over two pairs of years."""
        spans = [columns[:2], columns[:3]] if len(columns) > 2 else [columns]
        for pair in combinations(rows[:3], 2):
            for span in spans:
                cells = [row.entries.get(column.index) for row in pair for column in span]
                if len(span) > 1 and len(block := tuple(filter(None, cells))) == len(cells):
                    unnamed = self._unnamed(pair, rows) + self._unnamed(span, columns) / 2
                    yield self._scored(SUM, block, unnamed + 0.3)
                    if self._cue(MEAN) and self._cue(DIFFERENCE):
                        yield self._scored(DIFFERENCE_OF_MEANS, block, unnamed)
        for row in rows[:2] if self._cue(MEAN) and self._cue(DIFFERENCE) else ():
            dated = sorted((e for e in row.amounts if e.column.period), key=_latest_first)
            if len(dated) > 2:
                yield self._scored(DIFFERENCE_OF_MEANS, (*dated[:2], *dated[1:3]), 0.3)

    def _unnamed(self, group: Sequence[Line], lines: Sequence[Line]) -> float:
        """How many of the lines no word of the claim asks for. Some go without saying."""
        hits, count = self._naming.hits, 0.0
        for line in group:
            others = [it for it in group if it is not line]
            own = hits[line].difference(*(hits[it] for it in others))
            if any(" " not in key for key in own):
                continue
            is_previous = any(_follows(it, line) for it in others)
            count += 0.15 if len(lines) == 2 else 0.3 if is_previous or line.is_total else 1
        return count

    def _scored(
        self,
        operation: Operation,
        entries: tuple[Entry, ...],
        unnamed: float = 0,
        naming_cells: int | None = None,
    ) -> Calculation:
        naming = self._naming
        hits, cost = naming.title | self._cue(operation), 0.0
        if operation is LOOKUP:
            hits |= self._extremes.get(entries[0], frozenset())
        cells = entries[:naming_cells]
        for entry in cells:
            hits = hits | naming.hits[entry.row] | naming.hits[entry.column]
            costs = naming.costs[entry.row], naming.costs[entry.column]
            # Nobody names each of the things that a total is made of.
            is_many = (
                len(entries) > 2
                and not naming.hits[entry.row]
                and entries[0].row is not entries[1].row
            )
            cost += costs[1] if is_many else sum(costs)
        cost = cost / len(cells) + _UNNAMED_OPERAND * unnamed
        if operation is not LOOKUP:
            # "Spain and Italy add 19%" needs no word for a sum.
            is_listed = operation is SUM and not unnamed and self._are_listed(entries)
            cost += _CUED if self._cue(operation) or is_listed else _UNCUED
        if operation is SUM and naming.worth(self._cue(MEAN)) >= 1:  # "the average total"
            cost += 1
        is_share = self._is_share(entries[0])
        if operation.gives == "percent" or (self._is_percent and is_share):
            hits |= {"percent"}
            is_relative = operation is GROWTH and "percent chang" in naming.weights
            is_relative &= "chang percent" not in naming.weights
            cost += operation.gives == "percent" and is_share and not is_relative
        elif self._is_percent != is_share and operation.gives == "amount":
            cost += 1.0 if abs(entries[0].value) > 100 or entries[0].unit[0] else 0.3
        cost += len({entry.is_share for entry in entries}) - 1
        value = operation([entry.value for entry in entries])
        is_cued = naming.worth(self._cue(operation)) >= 1
        is_plotted = operation in (SHARE, SHARE_OF_ALL) and self._is_share(entries[0])
        is_plotted |= self._is_level and operation is not SUM and bool(entries[0].cell.tolerance)
        is_asked = operation is LOOKUP or (is_cued and unnamed < 1 and not is_plotted)
        return Calculation(operation, entries, value, naming.worth(hits) - cost, is_asked)

    @cached_property
    def _extremes(self) -> dict[Entry, frozenset[str]]:
        """In "it peaks at 37", the one word names a cell, since no row is named."""
        naming, found = self._naming, {}
        is_named = any(naming.hits[row] & naming.own for row in naming.sheet.rows)
        for cues, choose in ((HIGHEST, max), (LOWEST, min)):
            for column in naming.sheet.columns if cues & naming.own else ():
                parts = [it for it in column.amounts if not it.is_total]
                extreme = choose(parts, key=lambda it: it.value, default=None)
                # A line's peak may lie between two labels, and then has none.
                if extreme and not (is_named and extreme.row.label):
                    found[extreme] = cues & naming.own
        return {} if naming.own & {"2", "3", "next"} else found

    def names(self, cell: Entry) -> bool:
        """Whether the words pick out its row, if it has any others beside it."""
        naming = self._naming
        hits, label = naming.hits[cell.row], cell.row.header_keys[-1:]
        # "Jun 11" does not name "Jun 02".
        is_other = any(len(it) == 2 and it[1].isdecimal() and it[1] not in hits for it in label)
        # Words from an earlier sentence name it only if this one has no subject of its own.
        telling = hits | naming.hits[cell.column] if len(naming.sheet.columns) > 1 else hits
        is_subject = bool(telling & naming.own) or not naming.left_over
        is_named = (
            naming.worth(hits) > 0.3 and is_subject and not is_other
        ) or cell in self._extremes
        return is_named or cell.row.is_total or len(cell.column.entries) == 1

    def _are_listed(self, entries: Sequence[Entry]) -> bool:
        rows, naming = {it.row for it in entries}, self._naming
        is_named = all(naming.hits[it] & naming.own and not it.period for it in rows)
        return len(rows) == len(entries) and is_named

    def _is_share(self, entry: Entry) -> bool:
        """Charts and slides often leave the per cent sign out."""
        is_bare = self._is_percent and not entry.unit[0] and bool(entry.cell.box)
        return entry.is_share or (is_bare and abs(entry.value) <= 100)

    def _cue(self, operation: Operation) -> frozenset[str]:
        """The weightiest word that asks for the operation, if any does."""
        if operation not in self._cues:
            weights = self._naming.weights
            is_barred = self._is_level and operation.cues is CHANGE_CUES
            cues = frozenset() if is_barred else operation.cues & weights.keys()
            # The "more" of a row "More articles" asks for nothing.
            if operation.cues is CHANGE_CUES:
                rows = (self._naming.hits[it] for it in self._naming.sheet.rows)
                cues -= _COMPARING.intersection(frozenset().union(*rows))
            said = sorted(sorted(cues), key=weights.__getitem__)
            also = self._cue(MEAN) if operation is DIFFERENCE_OF_MEANS and said else ()
            self._cues[operation] = frozenset((*said[-1:], *also))
        return self._cues[operation]


def _follows(late: Line, early: Line) -> bool:
    return bool(late.period and early.period and 0 < late.period - early.period <= 1)


def _mixes_total(lines: Sequence[Line]) -> bool:
    return len({it.is_total for it in lines}) > 1


def _latest_first(entry: Entry) -> float:
    return -(entry.column.period or 0)
