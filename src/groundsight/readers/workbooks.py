"""Reads Excel workbooks. A cell is the text that the sheet shows."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import islice
from typing import IO, Any

from groundsight.core.errors import InputError, RecordError, describe, unknown_name
from groundsight.readers.archives import open_archive
from groundsight.readers.files import InputFile
from groundsight.readers.number_formats import shown
from groundsight.readers.source import RawRows, Row
from groundsight.readers.tables import ROWS_SEARCHED, Line, find_header, table_rows

UNCOMPUTED = "is a formula with no stored value; open the workbook in a spreadsheet and save it"


class Workbook:
    """Its sheets, with the values that were stored for formulas. Close it after use."""

    def __init__(self, content: IO[bytes], *, streamed: bool = True) -> None:
        import openpyxl

        warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it skips
        self._content, self._archive = content, open_archive(content)
        self._values = openpyxl.load_workbook(content, read_only=streamed, data_only=True)
        self.sheets: dict[str, Any] = {it.title: it for it in self._values.worksheets}
        self._formulas: dict[str, set[str]] = {}

    def close(self) -> None:
        self._values.close()

    def is_uncomputed(self, title: str, cell: Any) -> bool:
        """Programs that write a formula store nothing for it, or a 0 to be replaced on opening."""
        if cell.data_type != "n" or cell.value or not hasattr(cell, "coordinate"):
            return False
        return (cell.value is None or self._is_stale) and cell.coordinate in self._formulas_in(
            title
        )

    @cached_property
    def _is_stale(self) -> bool:
        parts = (name for name in self._archive.namelist() if name.endswith("workbook.xml"))
        return any(re.search(rb'fullCalcOnLoad="(1|true)', self._archive.read(it)) for it in parts)

    def _formulas_in(self, title: str) -> set[str]:
        import openpyxl

        if title not in self._formulas:
            with closing(openpyxl.load_workbook(self._content, read_only=True)) as book:
                sheet: Any = book[title]
                sheet.reset_dimensions()
                cells = (cell for row in sheet.iter_rows() for cell in row)
                self._formulas[title] = {it.coordinate for it in cells if it.data_type == "f"}
        return self._formulas[title]


def read_workbook(file: InputFile, mapped: Collection[str], sheet: str | None) -> RawRows:
    with _workbook(file) as workbook:
        sheets = workbook.sheets
        if sheet and sheet not in sheets:
            raise InputError(f"{file.name}: {unknown_name('sheet', sheet, sheets)}")
        wanted = [sheet] if sheet else [it for it in sheets if sheets[it].sheet_state == "visible"]
        headers = {
            title: header
            for title in wanted
            if (header := find_header(islice(_lines(workbook, title), ROWS_SEARCHED), mapped))
        }
    if not headers:
        raise InputError(f"{file.name} holds no records")
    title = max(headers, key=lambda title: headers[title].known)

    def rows() -> Iterator[Row]:
        with _workbook(file) as workbook:
            place = f"{file.name}, sheet {title}, row"
            header = headers[title]
            yield from table_rows(_lines(workbook, title, header.used), header, place)

    others = ", ".join(repr(other) for other in headers if other != title and headers[other].known)
    notice = f"Only the sheet {title!r} of {file.name} was read, not {others}; --sheet chooses."
    description = f"an Excel sheet, {title!r}, headed on row {headers[title].line.number}"
    return RawRows(description, rows, is_table=True, notices=(notice,) if others else ())


@contextmanager
def _workbook(file: InputFile) -> Iterator[Workbook]:
    try:
        with file.binary() as content, closing(Workbook(content)) as workbook:
            yield workbook
    except InputError:
        raise
    except RecordError as error:
        raise InputError(f"{file.name} {error}") from error
    except Exception as error:  # a damaged archive or part can raise nearly anything
        raise InputError(f"{file.name} is not a readable .xlsx file: {describe(error)}") from error


def _lines(workbook: Workbook, title: str, used: Collection[int] = ()) -> Iterator[Line]:
    """A formula without its value fails its row if it stands in one of the `used` columns."""
    sheet = workbook.sheets[title]
    sheet.reset_dimensions()  # some programs record the wrong ones
    for number, cells in enumerate(sheet.iter_rows(), 1):
        needed = (cell for at, cell in enumerate(cells) if at in used)
        lacking = next((it for it in needed if workbook.is_uncomputed(title, it)), None)
        error = lacking and f"cell {lacking.coordinate} {UNCOMPUTED}"
        yield Line(number, [shown(cell.value, cell.number_format) for cell in cells], error)
