"""Reads the tables in a passage: Markdown, HTML, CSV, JSON, and labels with their values."""

import csv
import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from groundsight.documents.grids import tables_of
from groundsight.documents.html_tables import read_html_table
from groundsight.documents.json_values import read_json
from groundsight.documents.parts import Cell, Document, Row, Table, TextBlock

_HTML_TABLE = re.compile(r"(<table\b.*?(?:</table\s*>|\Z))", re.I | re.S)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
_RULE = re.compile(r"[-=:|+\s]*-[-=:|+\s]*")
_EMPHASIS = re.compile(r"\*\*|__|`")
_PAIR = re.compile(r"\s*(?:[-*•] +)?([^:|\n]{1,60}?)(?:\*\*)?(?::| =)(?:\*\*)?[ \t]+(\S.{0,400})")
_LONGEST_TITLE = 200
_LONGEST_LINE = 20_000

_Found = tuple[int, list[Table]]
"""How many lines were read, and their tables."""


@lru_cache(maxsize=256)
def read_passage(text: str) -> Document:
    """Its tables, and as blocks the text between them. Plain prose is one block, unchanged."""
    if document := read_json(text):
        return document
    parts: list[TextBlock | Table] = []
    stretches = _HTML_TABLE.split(text)
    for n, stretch in enumerate(stretches):
        if n % 2:
            parts += read_html_table(stretch, _title(parts)) or [TextBlock(_untagged(stretch))]
        else:
            _read_lines(_untagged(stretch) if len(stretches) > 1 else stretch, parts)
    return Document(
        tuple(part for part in parts if isinstance(part, TextBlock)),
        tuple(part for part in parts if isinstance(part, Table)),
    )


def _read_lines(text: str, parts: list[TextBlock | Table]) -> None:
    lines = text.split("\n")
    start = n = 0
    while n < len(lines):
        for reader in _READERS:
            heading = next((line for line in lines[max(start, n - 2) : n][::-1] if line), "")
            length, tables = reader(_onwards(lines, n), _as_title(heading))
            if tables:
                parts += [*_block(lines[start:n]), *tables]
                start = n = n + length
                break
        else:
            n += 1
    parts += _block(lines[start:])


def _onwards(lines: Sequence[str], start: int) -> Iterator[str]:
    rest = (lines[n].rstrip("\r") for n in range(start, len(lines)))
    return takewhile(lambda line: len(line) < _LONGEST_LINE, rest)


def _markdown(lines: Iterator[str], title: str | None) -> _Found:
    run = list(takewhile(lambda line: "|" in line, lines))
    grid = [
        [_cell(text.replace("\\|", "|")) for text in re.split(r"(?<!\\)\|", _unframed(line))]
        for line in run
        if not _RULE.fullmatch(line)
    ]
    is_ruled = len(run) > 1 and bool(_RULE.fullmatch(run[1]))
    if len(grid) < 2 or not (is_ruled or len(set(map(len, grid[:3]))) == 1):
        return 0, []
    is_blank = not any(cell.text for cell in grid[0]) and len(grid[0]) == 2
    return len(run), tables_of(grid, 0 if is_blank else None, title)


def _separated(mark: str) -> Callable[[Iterator[str], str | None], _Found]:
    def read(lines: Iterator[str], title: str | None) -> _Found:
        grid: list[list[str]] = []
        for line in lines:
            # Prose has a space after its commas.
            if mark not in line or (not grid and mark != "\t" and f"{mark} " in line):
                break
            cells = next(csv.reader([line.replace("\r", " ")], delimiter=mark))
            if len(cells) != len(grid[0] if grid else cells):
                break
            grid.append(cells)
        if len(grid) < 2 or len(grid) + len(grid[0]) < 5 or max(map(len, grid[0])) > 60:
            return 0, []
        return len(grid), tables_of([[_cell(text) for text in row] for row in grid], None, title)

    return read


def _pairs(lines: Iterator[str], title: str | None) -> _Found:
    rows = []
    for line in lines:
        found = _PAIR.fullmatch(line)
        if not found or len(found[1].split()) > 6:
            break
        rows.append(Row((_cell(found[1]).text,), (_cell(found[2]),)))
    return len(rows), [Table(((),), tuple(rows), title)] if len(rows) > 1 else []


_READERS = (_markdown, *map(_separated, "\t,;"), _pairs)


def _unframed(line: str) -> str:
    return line.strip().removeprefix("|").removesuffix("|")


def _cell(text: str) -> Cell:
    return Cell(_untagged(_EMPHASIS.sub("", text)).strip("\ufeff \t"))


def _untagged(text: str) -> str:
    return html.unescape(_TAG.sub(lambda tag: " " if "br" in tag[0][:4] else "\n", text)).strip()


def _block(lines: Sequence[str]) -> list[TextBlock]:
    text = "\n".join(lines)
    return [TextBlock(text)] if text.strip() else []


def _title(parts: Sequence[TextBlock | Table]) -> str | None:
    before = parts[-1] if parts else None
    return _as_title(before.text.strip().split("\n")[-1]) if isinstance(before, TextBlock) else None


def _as_title(line: str) -> str | None:
    return line.strip("#*: \t\r\ufeff") or None if len(line) <= _LONGEST_TITLE else None
