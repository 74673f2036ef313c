"""A table or chart with its figures read, and each row and column ready to be named."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from groundsight.documents.parts import Cell, Row, Table
from groundsight.judges.local.figures.terms import Spellings, keys_of
from groundsight.text.quantities import (
    Form,
    Quantity,
    find_quantities,
    read_cell,
    stated_scale,
    stated_unit,
)
from groundsight.text.quantities.dates import MONTHS

_NIL = re.compile(r"[$€£ ]*[-–—]+ ?%?|nil", re.I)
_TOTAL = re.compile(
    r"\b(?:(?:sub|grand )?totals?|overall)\b|^(?:sum|world|average|net)$|^all\b(?! other)", re.I
)
_DURATION = re.compile(r"\+? ?(?:(\d+) ?: ?)?(\d+) ?: ?(\d\d(?:\.\d+)?)")
_PERCENT = re.compile(r"(?<![\d.])%|percent", re.I)
_ASIDE = re.compile(r"\(\w\)")
_NOTE = re.compile(r"(?<=\w) ?\((?:n ?=|refer|see|note)[^)]*\)", re.I)
_REST = re.compile(r"(?:all )?others?\b|rest of\b|remain(?:der|ing)\b", re.I)
_CODE = re.compile(r"0\d{3,}|\d{9,}")
_COUNTS = frozenset(keys_of("quantity items count"))
_MONTH_KEYS = keys_of(" ".join(MONTHS))


@dataclass(eq=False)
class Line:
    """A row or a column."""

    index: int
    headers: tuple[str, ...]
    entries: dict[int, "Entry"] = field(default_factory=dict)
    """By the index of the line that crosses it."""

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (header.strip(" ,:") for header in self.headers[-2:])))

    @cached_property
    def header_keys(self) -> tuple[tuple[str, ...], ...]:
        return tuple(keys_of(_ASIDE.sub("", header)) for header in self.headers)

    @cached_property
    def name_keys(self) -> tuple[str, ...]:
        """Those of its last header, without a note such as "(n = 685)" that nobody repeats."""
        return keys_of(_NOTE.sub("", _ASIDE.sub("", self.headers[-1]))) if self.headers else ()

    @cached_property
    def is_rest(self) -> bool:
        """Whether it gathers what is too small to be named, and so is in no ranking."""
        return bool(self.headers and _REST.match(self.headers[-1]))

    @cached_property
    def keys(self) -> frozenset[str]:
        """Its headers' terms, and each two that follow one another."""
        singles = [key for keys in self.header_keys for key in keys]
        return frozenset((*singles, *(f"{a} {b}" for a, b in pairwise(singles))))

    @cached_property
    def contents(self) -> frozenset[str]:
        """The terms of its cells. A year is the only bare number that says which row is meant."""
        entries = (it for it in self.entries.values() if not it.amount or it.amount.is_year)
        return frozenset(key for entry in entries for key in entry.keys)

    @cached_property
    def period(self) -> float | None:
        return period_of([key for keys in self.header_keys for key in keys])

    @cached_property
    def is_total(self) -> bool:
        return bool(self.headers and _TOTAL.search(self.headers[-1]))

    @cached_property
    def amounts(self) -> list["Entry"]:
        return [e for n, e in self.entries.items() if n >= 0 and e.amount is not None]

    def prints(self, said: Sequence[Quantity]) -> bool:
        """Whether it has one of these figures, too large to be there by chance."""
        printed = {it.amount.number for it in self.amounts if it.amount and not it.cell.tolerance}
        return any(it.number in printed and it.number > 12 for it in said)


@dataclass(eq=False)
class Entry:
    """A cell that is not blank."""

    cell: Cell
    row: Line
    column: Line
    sheet: "Sheet"

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return () if self.cell.tolerance else keys_of(self.cell.text)

    @cached_property
    def amount(self) -> Quantity | None:
        """The one figure that it holds, as printed."""
        if _NIL.fullmatch(self.cell.text):
            return Quantity(0)
        found = read_cell(self.cell.text) if self._has_digit else None
        return found if found and found.form in (Form.AMOUNT, Form.YEAR) else None

    @cached_property
    def figures(self) -> Sequence[Quantity]:
        if self.amount:
            return [self.amount]
        return find_quantities(self.cell.text) if self._has_digit else []

    @cached_property
    def size(self) -> float | None:
        """What it is ranked by: its first figure, or the moment or length of time that it gives."""
        if lap := _DURATION.fullmatch(self.cell.text):
            return 3600 * int(lap[1] or 0) + 60 * int(lap[2]) + float(lap[3])
        if not self.figures:
            return None
        if date := self.figures[0].date:
            return (date.year or 0) + (date.month - 1) / 12 + (date.day or 0) / 400
        return self.figures[0].value

    @property
    def value(self) -> float:
        return self.amount.value if self.amount else 0.0

    @cached_property
    def scale(self) -> float:
        """What its headers or title multiply it by."""
        return stated_scale(self._headings) or self.sheet.table.scale

    @cached_property
    def unit(self) -> tuple[str | None, float]:
        """Its measure and the size of its unit, from the cell or else from its headers."""
        if self.amount and self.amount.measure:
            return self.amount.measure, self.amount.unit
        return (
            stated_unit(_ASIDE.sub("", self._headings) if self.cell.box else self._headings)
            or stated_unit(f"({self.sheet.table.unit})")
            or (self.sheet.noun == "chart" and stated_unit(f"({self._headings})"))
            or (None, 1)
        )

    @property
    def is_total(self) -> bool:
        return self.row.is_total or self.column.is_total or "total" in self.label.lower()

    @property
    def is_code(self) -> bool:
        return bool(_CODE.fullmatch(self.cell.text))

    @property
    def is_count(self) -> bool:
        return bool(_COUNTS & (self.column.keys | self.row.keys)) and not (
            self.amount and self.amount.decimals
        )

    @property
    def arrow(self) -> int:
        """1 for a cell that is marked as a rise, and -1 for a fall."""
        marks = set(self.cell.text)
        return bool(marks & set("↑▲+")) - bool(
            marks & set("↓▼") or (self.value < 0 and self.cell.box)
        )

    @cached_property
    def is_share(self) -> bool:
        if measure := self.unit[0]:
            return measure in ("share", "points")
        return bool(_PERCENT.search(" ".join(self.column.headers)))

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.row.label, self.column.label)))

    @property
    def _headings(self) -> str:
        return " ; ".join((*self.column.headers, *self.row.headers[-1:]))

    @property
    def _has_digit(self) -> bool:
        return any(map(str.isdigit, self.cell.text))


class Sheet:
    """The rows' labels are also a column, `labels`, whose index is -1."""

    def __init__(self, table: Table, piece: int, noun: str) -> None:
        self.table = table
        self.piece = piece
        self.noun = noun
        """What a reason calls it: `table`, `chart` or `document`."""
        self.rows = [Line(n, row.headers) for n, row in enumerate(table.rows)]
        self.columns = [Line(n, headers) for n, headers in enumerate(table.columns)]
        self.labels = Line(-1, (table.row_heading,) if table.row_heading else ())
        for line, row in zip(self.rows, table.rows, strict=True):
            cells = (Cell(" ".join(row.headers)), *row.cells)
            for column, cell in zip((self.labels, *self.columns), cells, strict=False):
                if cell.text:
                    entry = Entry(cell, line, column, self)
                    line.entries[column.index] = column.entries[line.index] = entry

    @cached_property
    def title_keys(self) -> frozenset[str]:
        table = self.table
        return frozenset(
            keys_of(f"{table.title or ''} {table.row_heading or ''} {table.unit or ''}")
        )

    @cached_property
    def spellings(self) -> Spellings:
        lines = (*self.rows, *self.columns, self.labels)
        keys = {key for line in lines for key in line.keys | line.contents if " " not in key}
        return Spellings(keys | self.title_keys)

    @cached_property
    def places(self) -> dict[str, list[tuple[Entry, int]]]:
        """For each term, the cells that have it and where."""
        places = defaultdict(list)
        for row in self.rows:
            for entry in row.entries.values():
                for at, key in enumerate(entry.keys):
                    places[key].append((entry, at))
        return places

    @cached_property
    def dates(self) -> Line | None:
        """The column that puts the rows in order of time."""
        for column in (self.labels, *self.columns):
            firsts = [it.figures[0].form for it in column.entries.values() if it.figures]
            if 2 * sum(form in (Form.DATE, Form.YEAR) for form in firsts) > len(self.rows):
                return column
        return None

    @cached_property
    def turned(self) -> "Sheet":
        """With its columns as rows, so that what is written for rows serves both."""
        table = self.table
        rows = tuple(
            Row(headers, tuple(row.cells[n] for row in table.rows))
            for n, headers in enumerate(table.columns)
        )
        columns = tuple(row.headers for row in table.rows)
        turned = Table(columns, rows, table.title, None, table.unit, table.scale, table.box)
        return Sheet(turned, self.piece, self.noun)

    @cached_property
    def is_list(self) -> bool:
        """Whether each row is one record, under headers of one level and in no section."""
        return all(len(it.headers) == 1 for it in (*self.rows, *self.columns))

    @cached_property
    def has_like_columns(self) -> bool:
        """Whether they can be compared as rows can, which amounts and their shares cannot."""
        units = {it.amounts[0].unit for it in self.columns if it.amounts}
        return (
            self.is_uniform
            and len(self.columns) > 1
            and len(units - {(None, 1)}) <= 1
            and (len(units) == 1 or self.noun != "chart")
        )

    @cached_property
    def is_uniform(self) -> bool:
        """Whether it is figures throughout."""
        cells = [entry for column in self.columns for entry in column.entries.values()]
        return 5 * sum(entry.amount is not None for entry in cells) > 4 * len(cells)


def period_of(keys: Sequence[str]) -> float | None:
    """A moment in years, from a year, a quarter or a month among the terms."""
    years = [int(key) for key in keys if re.fullmatch(r"1[6-9]\d\d|20\d\d", key)]
    parts = [_MONTH_KEYS.index(key) / 12 for key in keys if key in _MONTH_KEYS]
    if "quarter" in keys:
        parts += [(int(key) - 1) / 4 for key in keys if key in ("1", "2", "3", "4")]
    if len(set(years)) > 1 or not (years or parts):
        return None
    return sum(years[:1]) + sum(parts[:1])
