"""Reads CSV and TSV, as programs, people and spreadsheets write them. Every cell stays text."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import InputError
from groundsight.core.limits import MAX_LINE_BYTES
from groundsight.readers.files import InputFile, is_undecoded
from groundsight.readers.source import RawRows, Row
from groundsight.readers.tables import ROWS_SEARCHED, Line, find_header, table_rows

_SEPARATORS = ",\t;|"


@dataclass(frozen=True)
class _Dialect:
    file: InputFile
    encoding: str | None
    separator: str
    quoted: bool = True
    padded: bool = False

    def lines(self) -> Iterator[Line]:
        csv.field_size_limit(MAX_LINE_BYTES)
        reader = csv.reader(
            self.file.lines(self.encoding),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        while True:
            number = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield Line(number, [], _quoting_problem(error, number, reader.line_num))
            else:
                undecoded = any(map(is_undecoded, cells))
                problem = (
                    "is not in the encoding of the rest; see --encoding" if undecoded else None
                )
                yield Line(number, cells, problem)


def read_separated(file: InputFile, mapped: Collection[str]) -> RawRows:
    encoding = "cp1252" if _is_legacy(file) else None
    dialects = [_Dialect(file, encoding, separator) for separator in _candidates(file, encoding)]
    dialects += [replace(dialect, padded=True) for dialect in dialects]
    headed = [
        (dialect, header)
        for dialect in dialects
        if (header := find_header(islice(dialect.lines(), ROWS_SEARCHED), mapped))
    ]
    if not headed:
        raise InputError(f"{file.name} holds no records")
    dialect, header = max(headed, key=lambda pair: pair[1].merit)
    if header.line.cells[1:] and all(cell.startswith(" ") for cell in header.line.cells[1:]):
        dialect = replace(dialect, padded=True)
    notice = f"{file.name} is not Unicode, so it was read as cp1252. --encoding names another."
    notices = [notice] if encoding else []
    if dialect.separator == "\t":  # many programs write quotes in TSV as plain text
        if any(line.error and not line.cells for line in dialect.lines()):
            dialect = replace(dialect, quoted=False)
        elif number := _swallowing_line(dialect, len(header.line.cells)):
            dialect = replace(dialect, quoted=False)
            notices.append(
                f"The quotes in {file.name} were read as text, since the one on line {number} "
                "would join whole rows. If a cell does run over lines, save the file as CSV."
            )

    def rows() -> Iterator[Row]:
        return table_rows(dialect.lines(), header, f"{file.name}, line")

    description = f"a table separated by {dialect.separator!r}, headed on line {header.line.number}"
    return RawRows(description, rows, is_table=True, notices=tuple(notices))


def _swallowing_line(dialect: _Dialect, width: int) -> int | None:
    """The first quote that spans lines, if all the lines that quotes span are whole rows."""
    first = None
    for line in dialect.lines() if width > 1 else ():
        if any("\n" in cell for cell in line.cells):
            spanned = filter(None, "\t".join(line.cells).split("\n"))
            are_rows = all(text.count("\t") == width - 1 for text in spanned)
            if not are_rows or not any("\t" in cell for cell in line.cells):
                return None
            first = first or line.number
    return first


def _candidates(file: InputFile, encoding: str | None) -> str:
    """The likeliest separator first, unless Excel's `sep=;` line names it."""
    if named := re.fullmatch(r'"?sep=(.)"?\n?', next(file.lines(encoding), "")):
        return named[1]
    return "\t,;|" if file.suffix in (".tsv", ".tab") else _SEPARATORS


def _is_legacy(file: InputFile) -> bool:
    """Whether it goes beyond ASCII, and nowhere as UTF-8. In a mix, the odd lines fail."""
    if file.encoding or unicode_encoding(file.head(4)) != "utf-8-sig":
        return False
    seen = False
    for line in file.lines():
        if not line.isascii():
            if not is_undecoded(line):
                return False
            seen = True
    return seen


def _quoting_problem(error: csv.Error, first: int, last: int) -> str:
    lost = f", so lines {first} to {last} were not read" if last > first else ""
    if "field limit" in str(error):
        return f"has a cell over the size limit, or a quote that is never closed{lost}"
    if "end of data" in str(error):
        return f"opens a quote that is never closed{lost}"
    return f'has a stray quote; inside a quoted cell, write it twice (""){lost}'
