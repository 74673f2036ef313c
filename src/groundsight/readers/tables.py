"""What separated text and workbooks share: finding the header, and pairing cells with it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from groundsight.core.errors import InputError
from groundsight.readers.columns import is_known, spelling
from groundsight.readers.source import Row

ROWS_SEARCHED = 30


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: Sequence[str]
    error: str | None = None


@dataclass(frozen=True)
class Header:
    line: Line
    known: int

    @property
    def merit(self) -> tuple[int, int]:
        return self.known, sum(bool(cell.strip()) for cell in self.line.cells)


def find_header(lines: Iterable[Line], mapped: Collection[str]) -> Header | None:
    """The first of the lines with the most known names. A title above it has fewer."""
    headers = [
        Header(
            line,
            len(
                {
                    spelling(cell)
                    for cell in line.cells
                    if len(cell) < 200 and is_known(cell, mapped)
                }
            ),
        )
        for line in lines
        if any(map(str.strip, line.cells))
    ]
    if any(header.known for header in headers):
        best = max(header.known for header in headers)
        headers = [header for header in headers if header.known == best]
        # "Answers" alone in a row is a title if a wider row knows as much.
        return next((header for header in headers if header.merit[1] > 1), headers[0])
    return max(headers, key=lambda header: header.merit, default=None)


def table_rows(lines: Iterable[Line], header: Header, place: str) -> Iterator[Row]:
    """`place` is such as `a.csv, line`."""
    names = _names(header, place)
    heading = [spelling(cell) for cell in header.line.cells]
    for line in lines:
        cells = line.cells
        if line.number <= header.line.number or not (line.error or any(map(str.strip, cells))):
            continue
        if list(cells) == ["```"]:
            continue  # the end of a table that was pasted from a chat
        if len(cells) == len(heading) and all(map(_spells, cells, heading)):
            continue  # the header again, where files were joined
        error = line.error
        if not error and any(map(str.strip, cells[len(names) :])):
            error = (
                f"has {len(cells)} cells under a header of {len(names)}; "
                "text with the separator in it needs quotes"
            )
        data = {
            name or f"column {index + 1}": cell
            for index, (name, cell) in enumerate(zip(names, cells, strict=False))
            if name or cell.strip()
        }
        data |= {name: "" for name in names[len(cells) :] if name}
        yield Row(f"{place} {line.number}", data, error, sum(map(len, cells)))


def _spells(cell: str, name: str) -> bool:
    return len(cell) < 200 and spelling(cell) == name


def _names(header: Header, place: str) -> list[str]:
    names, seen = [], Counter[str]()
    for cell in header.line.cells:
        name = cell.strip("\ufeff").strip()
        seen[spelling(name)] += 1
        if name and (count := seen[spelling(name)]) > 1:
            if is_known(name):
                raise InputError(f"{place} {header.line.number}: two columns are named {name!r}")
            name = f"{name} ({count})"
        names.append(name)
    return names
