"""What separated text and workbooks share: finding the header, and pairing cells with it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from groundsight.core.errors import InputError, shorten
from groundsight.core.patterns import lazy_regex
from groundsight.readers import notices
from groundsight.readers.columns import is_known, spelling
from groundsight.readers.source import Row

ROWS_SEARCHED = 30
_LONGEST_FOOTER = 10
_CLOSING_WORDS = lazy_regex(
    r"\W*(?:(?:report |data |last )?(?:exported|generated|downloaded|printed|created|updated)\b"
    r"|(?:grand )?(?:totals?|sum|average|mean|count|sources?|notes?)(?::|$)|totals? \D{0,20}\d+$"
    r"|\d[\d,]* (?:rows?|records?)\b|page \d+ of\b|end of \w+\W*$|copyright\b|confidential\b)|©",
    re.I,
)
_TYPE = lazy_regex(
    r":?[-–—]+:?|(?:free |plain )?text|str(?:ing)?|int(?:eger)?(?:32|64)?|float(?:32|64)?|number"
    r"|numeric|bool(?:ean)?|list|json|object|path|url|date(?:time)?|required|optional",
    re.I,
)
_UNIT = lazy_regex(
    r"(?:in )?(?:[%#$€£]|[mµun]?s|sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|[kcm]?m|[km]?g|[kmg]b"
    r"|px|°[CF]|usd|eur|gbp|tokens?|words|chars?|characters|count|percent|points?|score|units?"
    r"|[01] ?(?:[-–/]|to|\.\.) ?(?:1|5|10|100)|y(?:es)?/no?|(?:[ymd]{2,4}[-/.]?){3})",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: Sequence[str]
    error: str | None = None


@dataclass(frozen=True)
class Header:
    line: Line
    used: frozenset[int]
    """The positions of the columns whose names mean something."""

    @property
    def known(self) -> int:
        return len({spelling(self.line.cells[at]) for at in self.used})

    @property
    def merit(self) -> tuple[int, int]:
        return self.known, sum(bool(cell.strip()) for cell in self.line.cells)


def find_header(lines: Iterable[Line], mapped: Collection[str]) -> Header | None:
    """The first of the lines with the most known names. A title above it has fewer."""
    headers = [
        Header(
            line,
            frozenset(
                at
                for at, cell in enumerate(line.cells)
                if len(cell) < 200 and is_known(cell, mapped)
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
    """`place` is such as `a.csv, line`. Notes under the last record are left out, with a notice."""
    names = _names(header, place)
    last: Row | None = None
    notes: list[Line] = []
    said: list[str] = []
    for line, follows_gap in _body(lines, header):
        if line.number == header.line.number + 1 and _gives_units(line, header):
            said.append(notices.UNITS_ROW)
            continue
        is_apart = follows_gap or bool(notes)
        if last and len(notes) < _LONGEST_FOOTER and _is_note(line, header, is_apart):
            notes.append(line)
            continue
        if last:
            yield last
        yield from (_row(it, names, place) for it in notes)  # they were no footer after all
        last, notes = _row(line, names, place), []
    if last:
        said += [notices.footer(shorten(_words(it), 40)) for it in notes]
        yield replace(last, notices=said)


def _body(lines: Iterable[Line], header: Header) -> Iterator[tuple[Line, bool]]:
    """Each line with content, and whether an empty one stands above it."""
    heading = [spelling(cell) for cell in header.line.cells]
    follows_gap = False
    for line in lines:
        cells = line.cells
        if line.number <= header.line.number or not (line.error or any(map(str.strip, cells))):
            follows_gap = True
            continue
        if list(cells) == ["```"]:
            continue  # the end of a table that was pasted from a chat
        if len(cells) == len(heading) and all(map(_spells, cells, heading)):
            continue  # the header again, where files were joined
        yield line, follows_gap
        follows_gap = False


def _gives_units(line: Line, header: Header) -> bool:
    """Its question and answer must be blank or name a type, since an answer may well be "kg"."""
    if line.error or header.merit[1] < 2 or len(line.cells) > len(header.line.cells):
        return False
    for name, cell in zip(header.line.cells, line.cells, strict=False):
        words = cell.strip().strip("()[]").strip()
        is_said = spelling(name) in ("question", "answer")
        if words and not _TYPE.fullmatch(words) and (is_said or not _UNIT.fullmatch(words)):
            return False
    return True


def _is_note(line: Line, header: Header, is_apart: bool) -> bool:
    """A row that may be a record which lost its answer is never taken for one."""
    filled = [at for at, cell in enumerate(line.cells) if cell.strip()]
    if line.error or header.merit[1] < 2 or filled[-1] >= len(header.line.cells):
        return False
    if any(spelling(header.line.cells[at]) in ("question", "answer") for at in filled[1:]):
        return False
    others = (line.cells[at].strip() for at in filled[1:])  # which may be totals
    if not all(re.fullmatch(r"[\d\W]+", it) for it in others) or filled[0] > min(
        header.used or [0]
    ):
        return False
    words, column = _words(line), spelling(header.line.cells[filled[0]])
    holds_ids = column == "id" or (filled[0] not in header.used and bool(header.used))
    if _CLOSING_WORDS.match(words) and not words.endswith("?"):
        return is_apart or holds_ids
    return is_apart and holds_ids and " " in words and not filled[1:]


def _words(line: Line) -> str:
    return next(filter(None, map(str.strip, line.cells)))


def _row(line: Line, names: list[str], place: str) -> Row:
    cells, error = line.cells, line.error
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
    return Row(f"{place} {line.number}", data, error, sum(map(len, cells)))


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
