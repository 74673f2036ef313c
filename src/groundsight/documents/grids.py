"""Turns a grid of cells into tables: which rows are headers, and what each header spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from groundsight.core.record import Box
from groundsight.documents.parts import Cell, Row, Table
from groundsight.documents.scales import CURRENCY, scale_in, unit_in

Grid = Sequence[Sequence[Cell]]

_FIGURE = re.compile(
    rf"\W{{0,4}}(?:{CURRENCY}\W{{0,2}})?\d[\d.,\s]*(?:[a-zA-Z]{{1,3}}|\W{{0,4}})\)?"
)
_YEAR = re.compile(r"(?:F?Y? ?(?:19|20)\d\d(?:[-/–]\d{2,4})?|FY ?\d\d|[QH][1-4].*)\W?(?:\(\d\))?")
_PERIOD = re.compile(r"\b(?:19|20)\d\d\b|\bFY ?\d\d")
_DERIVED = re.compile(r"change|increase|decrease|varia|growth|%|percent|\bvs\b", re.I)


def tables_of(
    grid: Grid, header_rows: int | None = None, title: str | None = None, box: Box | None = None
) -> list[Table]:
    """Usually one table; more where the headers start again further down.

    The first column holds the rows' labels. A merged cell may be repeated in each place that it
    covers, or stand in one of them with blanks in the others. `header_rows` is for a source that
    marks its headers; 0 with two columns gives labels with their values.
    """
    rows = _squared(grid)
    if not rows or len(rows[0]) < 2:
        return []
    tables: list[Table] = []
    head: Grid = []
    depth = _header_depth(rows) if header_rows is None else header_rows
    while rows[depth:]:
        # A later header may give only its top level, such as another year, and inherit the rest.
        head = [*rows[:depth], *head[depth:]]
        end = next((n for n in range(depth + 1, len(rows) - 1) if _restarts(rows, n, head)), None)
        tables.append(_table(head, rows[depth:end], title, box))
        rows = rows[end:] if end else []
        depth = _header_depth(rows)
    return [table for table in tables if table.rows]


def _squared(grid: Grid) -> list[list[Cell]]:
    """Rows of equal length, without the rows and columns that are wholly blank."""
    rows = [[replace(cell, text=" ".join(cell.text.split())) for cell in row] for row in grid]
    width = max(map(len, rows), default=0)
    rows = [row + [Cell("")] * (width - len(row)) for row in rows if any(c.text for c in row)]
    used = [n for n in range(width) if any(row[n].text for row in rows)]
    return [[row[n] for n in used] for row in rows]


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text) and not scale_in(text)


def _entries(row: Sequence[Cell]) -> list[str]:
    """What stands right of the label. Nothing, where the label is merged across the row."""
    texts = [cell.text for cell in row[1:] if cell.text]
    return [] if len(row) > 2 and texts == [row[0].text] * (len(row) - 1) else texts


def _heads(row: Sequence[Cell], below: Grid) -> bool:
    """Whether the row has words or years where the rows below have figures."""
    entries = _entries(row)
    return (
        bool(entries)
        and not any(map(_is_figure, entries))
        and any(
            re.search(r"[\w$€£%]", cell.text)
            and 2 * sum(_is_figure(other[n].text) for other in below)
            > sum(bool(other[n].text) for other in below) / 2
            for n, cell in enumerate(row[1:], 1)
        )
    )


def _header_depth(rows: Grid) -> int:
    depth = 1
    for n, row in enumerate(rows[1:6], 1):
        above = [cell.text for cell in rows[depth - 1][1:]]
        has_gaps = not all(above) or len(set(above)) < len(above)
        entries = _entries(row)
        is_marked = not row[0].text or row[0].text == rows[0][0].text or scale_in(row[0].text)
        if _heads(row, rows[n + 1 :]) and (
            is_marked or (has_gaps and n == depth) or all(map(_YEAR.fullmatch, entries))
        ):
            depth = n + 1
        elif entries:
            break
    return depth


def _restarts(rows: Grid, n: int, head: Grid) -> bool:
    """Whether a header with another period begins at this row."""
    entries = _entries(rows[n])
    return (
        bool(head)
        and (not rows[n][0].text or any(rows[n][0].text == row[0].text for row in head))
        and any(map(_PERIOD.search, entries))
        and _heads(rows[n], rows[n + 1 :])
    )


def _table(head: Grid, body: Grid, title: str | None, box: Box | None) -> Table:
    corners = list(dict.fromkeys(row[0].text for row in head if row[0].text))
    levels = [[cell.text for cell in row[1:]] for row in head if _entries(row)]
    spread = [_spread(level, levels[n + 1 :]) for n, level in enumerate(levels)]
    if len(levels) > 1 and len(only := set(filter(None, levels[-1]))) == 1 and scale_in(*only):
        spread[-1] = [*only] * len(levels[-1])
    columns = tuple(
        tuple(dict.fromkeys(level[n] for level in spread if level[n]))
        for n in range(len(body[0]) - 1)
    )
    notes = [*corners, *(row[0].text for row in body[:1] if not _entries(row)), title or ""]
    scales = {scale_in(" ".join(column)) for column in columns} - {None}
    scale = scales.pop() if len(scales) == 1 else next(filter(None, map(scale_in, notes)), None)
    return Table(
        columns,
        tuple(_rows(body)),
        title=" ".join(filter(None, [title, *corners[:-1]])) or None,
        row_heading=corners[-1] if corners else None,
        unit=next(filter(None, map(unit_in, notes)), None),
        scale=scale or 1.0,
        box=box,
    )


def _spread(level: list[str], below: Sequence[Sequence[str]]) -> list[str]:
    """Gives each column of an upper level the header that spans it."""
    placed = [n for n, text in enumerate(level) if text]
    if not below or 3 * len(placed) > 2 * len(level):  # headers that only wrap
        return level
    size, remainder = divmod(len(level), len(placed))
    is_even = not remainder and [n // size for n in placed] == list(range(len(placed)))
    if is_even and (len(placed) > 1 or not _DERIVED.search(level[placed[0]])):
        return [level[placed[n // size]] for n in range(len(level))]
    owners = [max((p for p in placed if p <= n), default=placed[0]) for n in range(len(level))]
    return [
        "" if owner > n and _DERIVED.search(level[owner]) else level[owner]
        for n, owner in enumerate(owners)
    ]


def _rows(body: Grid) -> Iterator[Row]:
    """A label without values opens a section, which lasts until its total or the next one."""
    sections: list[str] = []
    is_open = False
    for row in body:
        label = row[0].text
        entries = _entries(row)
        if not label and len(row) > 2 and len(set(entries)) == 1 and _heads(row, body):
            label, entries = entries[0], []
        if not entries:
            if not scale_in(label) or len(label) > 40 or label[0] != "(":
                outer = [s for s in sections[:1] if is_open or len(sections) > 1]
                sections = [*(outer if not _PERIOD.search(label) else []), label.rstrip(": ")]
                is_open = True
            continue
        is_open = False
        yield Row((*sections, label) if label else tuple(sections), tuple(row[1:]))
        if label.lower().startswith("total") and sections and not _PERIOD.search(sections[-1]):
            sections.pop()
