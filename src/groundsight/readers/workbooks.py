"""Reads Excel workbooks. A cell is the text that the sheet shows."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

from groundsight.core.errors import InputError, describe, unknown_name
from groundsight.core.limits import MAX_DOCUMENT_BYTES, MEGABYTE
from groundsight.readers.files import InputFile
from groundsight.readers.source import RawRows, Row
from groundsight.readers.tables import ROWS_SEARCHED, Line, find_header, table_rows

_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


def read_workbook(file: InputFile, mapped: Collection[str], sheet: str | None) -> RawRows:
    with _workbook(file) as workbook:
        sheets = {it.title: it for it in workbook.worksheets}
        if sheet and sheet not in sheets:
            raise InputError(f"{file.name}: {unknown_name('sheet', sheet, sheets)}")
        wanted = [sheet] if sheet else [it for it in sheets if sheets[it].sheet_state == "visible"]
        headers = {
            title: header
            for title in wanted
            if (header := find_header(islice(_lines(sheets[title]), ROWS_SEARCHED), mapped))
        }
    if not headers:
        raise InputError(f"{file.name} holds no records")
    title = max(headers, key=lambda title: headers[title].known)

    def rows() -> Iterator[Row]:
        with _workbook(file) as workbook:
            place = f"{file.name}, sheet {title}, row"
            yield from table_rows(_lines(workbook[title]), headers[title], place)

    others = ", ".join(repr(other) for other in headers if other != title and headers[other].known)
    notice = f"Only the sheet {title!r} of {file.name} was read, not {others}; --sheet chooses."
    description = f"an Excel sheet, {title!r}, headed on row {headers[title].line.number}"
    return RawRows(description, rows, is_table=True, notices=(notice,) if others else ())


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it skips
    try:
        with file.binary() as content:
            if (
                sum(part.file_size for part in zipfile.ZipFile(content).infolist())
                > MAX_DOCUMENT_BYTES
            ):
                limit = MAX_DOCUMENT_BYTES // MEGABYTE
                raise InputError(f"{file.name} unpacks to over the limit of {limit:,} MB")
            with closing(openpyxl.load_workbook(content, read_only=True, data_only=True)) as book:
                yield book
    except InputError:
        raise
    except Exception as error:  # a damaged archive or part can raise nearly anything
        raise InputError(f"{file.name} is not a readable .xlsx file: {describe(error)}") from error


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs record the wrong ones
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield Line(number, [_shown(cell.value, cell.number_format or "") for cell in cells])


def _shown(value: Any, number_format: str) -> str:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if number_format.endswith("%"):
            return f"{value * 100:.12g}%"
        is_padded = re.fullmatch("00+", number_format) and value == int(value)
        return f"{int(value):0{len(number_format)}}" if is_padded else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    return "" if value is None else str(value)
