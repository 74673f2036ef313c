"""Finds the rows that a claim picks out: by a cell's text, or by a bound such as "over 8 wins"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from groundsight.core.claim import Span
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.sheets import Entry, Line, Sheet, period_of
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import ORDINALS, key_set
from groundsight.text.quantities import Form, Quantity

_BOUND = re.compile(
    r"\b(?:(?P<least>at least)|(?P<most>at most)"
    r"|(?P<over>(?:more|higher|greater|larger|bigger|later|longer)(?: \w+)? than|over|above|after)"
    r"|(?:less|lower|fewer|smaller|earlier|shorter)(?: \w+)? than|under|below|before|prior to)"
    r"(?: (?:the|a|an|\w+ of|week|round|game))? \$? ?\Z",
    re.I,
)
_DENIED = re.compile(r"(?:\bnot|n't|\bnever|\bother than|\bexcept)(?: \w+){0,3} \Z", re.I)
_VAGUE = key_set(
    """most more less least only all not no same highest lowest total number time year other than
    over under after before last new chart table"""
)
_NEAR = 3


@dataclass(frozen=True)
class Condition:
    span: Span
    entries: tuple[Entry, ...]
    """The cells that meet it."""
    columns: frozenset[Line]
    is_whole: bool = True
    """False where the claim has only some of a cell's words."""
    is_number: bool = False
    is_bound: bool = False
    is_denied: bool = False

    @cached_property
    def rows(self) -> frozenset[Line]:
        met = frozenset(entry.row for entry in self.entries)
        return frozenset(self.entries[0].sheet.rows) - met if self.is_denied and met else met


class Selection:
    """What one claim says of one sheet's rows."""

    def __init__(self, statement: Statement, sheet: Sheet) -> None:
        self.statement = statement
        self.sheet = sheet
        self._keys = [sheet.spellings.of(term.key) for term in statement.terms]
        self._headers = frozenset().union(*(it.keys for it in (*sheet.columns, sheet.labels)))
        bounds = list(self._bounds())
        self.conditions = sorted((*bounds, *self._cells(bounds)), key=lambda it: it.span)

    def within(self, part: Span) -> list[Condition]:
        return [it for it in self.conditions if part[0] <= it.span[0] < part[1]]

    def rows(self, conditions: Iterable[Condition]) -> list[Line]:
        """Those that meet one condition of each column."""
        groups = by_column(conditions)
        return [
            row
            for row in self.sheet.rows
            if all(any(row in it.rows for it in group) for group in groups)
        ]

    def measures(self, part: Span, cue: Span) -> tuple[list[Line], float]:
        """The columns of figures that the words around a cue name best, and how well."""
        taken = [it.span for it in self.conditions if not it.is_number and it.is_whole]
        columns = [it for it in (*self.sheet.columns, self.sheet.labels) if _is_ranked(it)]
        weights = self.statement.weights(part, taken)
        for term in [it for it in self.statement.terms if it.start >= cue[0]][:4]:
            weights[term.key] = 1.5 * weights.get(term.key, 0)
        naming = Naming(self.sheet, weights)
        if (len(columns) > 1 and not naming.hits[self.sheet.labels]) or self.sheet.noun == "chart":
            columns = [it for it in columns if it.index >= 0]
        columns = [it for it in columns if it.prints(self.statement.amounts_in(part))] or columns
        named = [it for it in columns if naming.hits[it]] or columns
        best = max(map(naming.score, named), default=0.0)
        tied = [it for it in named if naming.score(it) > best - 0.1 or not naming.hits[it]]
        return tied, max(best, 0.0)

    def column_near(self, span: Span) -> Line | None:
        """The column of figures whose header stands closest to these words."""
        terms = self.statement.terms
        at = next((n for n, term in enumerate(terms) if term.end > span[0]), len(terms))
        scores: dict[Line, float] = defaultdict(float)
        for n in range(max(0, at - _NEAR - 1), min(len(terms), at + _NEAR)):
            for column in (*self.sheet.columns, self.sheet.labels):
                if n != at and self._keys[n] in column.keys and _is_ranked(column):
                    scores[column] += 1 / abs(n - at) - 0.02 * len(column.keys)
        return max(scores, key=scores.__getitem__, default=None)

    def _bounds(self) -> Iterator[Condition]:
        for said in self.statement.quantities:
            cue = _BOUND.search(self.statement.text, max(0, said.start - 50), said.start)
            if cue and (column := self._bounded_column(said, cue.start())):
                limit = self._limit(said, column)
                met = [
                    entry
                    for entry in column.entries.values()
                    if entry.size is not None and _meets(entry.size, limit, cue.lastgroup, said)
                ]
                span = cue.start(), said.end
                yield Condition(span, tuple(met), frozenset([column]), True, True, True)

    def _bounded_column(self, said: Quantity, start: int) -> Line | None:
        if said.form in (Form.YEAR, Form.DATE) and (dated := self.sheet.dates):
            return dated
        return self.column_near((said.start, said.end)) or self.column_near((start, start))

    def _limit(self, said: Quantity, column: Line) -> float:
        if not said.date:
            return said.value
        year = int(next((it.size for it in column.entries.values() if it.size), 0))
        year = (said.date.year or year) if year else 0
        return year + (said.date.month - 1) / 12 + (said.date.day or 0) / 400

    def _cells(self, bounds: Sequence[Condition]) -> Iterator[Condition]:
        """The longest runs of the claim's terms that cells have too, none overlapping another."""
        terms = self.statement.terms
        runs: dict[tuple[int, int], list[Entry]] = defaultdict(list)
        for first, key in enumerate(self._keys):
            for entry, at in self.sheet.places.get(key, ()):
                pairs = zip(self._keys[first:], entry.keys[at:], strict=False)
                size = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
                runs[first, size or min(len(terms) - first, len(entry.keys) - at)].append(entry)
        taken = [it.span for it in bounds]
        for (first, size), entries in sorted(runs.items(), key=lambda run: -run[0][1]):
            span = terms[first].start, terms[first + size - 1].end
            if all(end <= span[0] or span[1] <= start for start, end in taken) and (
                found := self._condition(span, tuple(self._keys[first : first + size]), entries)
            ):
                taken.append(span)
                yield found

    def _condition(self, span: Span, keys: tuple[str, ...], met: list[Entry]) -> Condition | None:
        whole = [
            it
            for it in met
            if keys == it.keys
            or (it.column.index < 0 and keys in (*it.row.header_keys, _undated(it.keys)))
        ]
        is_number = keys[0][0].isdigit() and keys[1:] in ((), ("percent",))
        is_year = is_number and len(keys[0]) == 4
        telling = set(keys) - self._headers - _VAGUE
        if whole and self.statement.quote(span) in ("Other", "Others"):
            telling = set(keys)
        if not whole:
            telling = {key for key in telling - self.sheet.title_keys if len(key) > 2}
        if not telling and not (len(keys) > 1 and (whole or keys[0][0].isdigit())):
            return None
        near = self.column_near(span) if is_number else None
        if is_number and re.match(r"[- ]+(?:\w+est|most|least)\b", self.statement.text[span[1] :]):
            return None
        if is_number and not near and self.statement.quote(span).lower() in (*ORDINALS, "one"):
            return None
        met = [it for it in met if it.column is near] or (met if is_year else whole or met)
        before = self.statement.text[max(0, span[0] - 40) : span[0]]
        columns = frozenset(it.column for it in met)
        return Condition(
            span, tuple(met), columns, bool(whole), is_number, False, bool(_DENIED.search(before))
        )


def by_column(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """Conditions on one column are alternatives, as in "Rome and Milan", if no row meets both."""
    groups: list[list[Condition]] = []
    for it in conditions:
        for group in groups:
            if group[0].columns & it.columns and not group[0].rows & it.rows and not it.is_bound:
                group.append(it)
                break
        else:
            groups.append([it])
    return groups


def _undated(keys: tuple[str, ...]) -> tuple[str, ...]:
    """A label such as "Argo (2013)" is given in full without its year."""
    return (
        keys[:-1] if len(keys) > 1 and period_of(keys[-1:]) and not period_of(keys[:-1]) else keys
    )


def _is_ranked(column: Line) -> bool:
    sized = sum(entry.size is not None for entry in column.entries.values())
    return sized > 1 and 2 * sized > len(column.entries)


def _meets(size: float, limit: float, relation: str | None, said: Quantity) -> bool:
    size = int(size) if said.is_year else size
    outcomes = {"least": size >= limit, "most": size <= limit, "over": size > limit}
    return outcomes.get(relation or "", size < limit)
