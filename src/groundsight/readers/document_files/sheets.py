"""Excel workbooks, as documents."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

from groundsight.readers import notices
from groundsight.readers.document_files.sections import Section, markdown_table
from groundsight.readers.number_formats import shown
from groundsight.readers.workbooks import Workbook

_Cells = dict[int, dict[int, str]]
"""The filled cells, by row and column."""


def read_sheets(content: IO[bytes]) -> list[Section]:
    with closing(Workbook(content, streamed=False)) as workbook:
        return [_sheet(workbook, title, page) for page, title in enumerate(workbook.sheets, 1)]


def _sheet(workbook: Workbook, title: str, page: int) -> Section:
    sheet = workbook.sheets[title]
    section = Section(page, title, is_hidden=sheet.sheet_state != "visible")
    cells: _Cells = defaultdict(dict)
    with_figures = set()
    # `iter_rows` would make every cell up to the last that has a style, which may be billions.
    for cell in sheet._cells.values():
        if workbook.is_uncomputed(title, cell):
            section.left_out.append(notices.UNCOMPUTED)
        elif text := shown(cell.value, cell.number_format).strip():
            cells[cell.row][cell.column] = text
            if not isinstance(cell.value, str):
                with_figures.add(cell.row)
    _spread_merged(sheet, cells)
    blocks = [block for rows in _runs(cells, with_figures) for block in _blocks(rows)]
    section.blocks = [f"# {title}", *blocks] if blocks else []
    for picture in sheet._images:
        section.add_picture(picture._data())
    return section


def _spread_merged(sheet: Any, cells: _Cells) -> None:
    for merged in sheet.merged_cells.ranges:
        if text := cells.get(merged.min_row, {}).get(merged.min_col):
            for row, column in merged.cells:
                cells[row][column] = text


def _runs(cells: _Cells, with_figures: set[int]) -> Iterator[list[dict[int, str]]]:
    """The rows of each table. After a blank row, figures go on and words start another."""
    groups: list[list[int]] = []
    for number in sorted(cells):
        if number - 1 not in cells:
            groups.append([])
        groups[-1].append(number)
    run: list[int] = []
    for group in groups:
        first = next((number for number in group if not _is_one_text(cells[number])), None)
        if run and (first not in with_figures or _are_years(cells[first])):
            yield [cells[number] for number in run]
            run = []
        run += group
    if run:
        yield [cells[number] for number in run]


def _blocks(rows: list[dict[int, str]]) -> Iterator[str]:
    """The lines that stand alone above a table are its title."""
    start = next((at for at, row in enumerate(rows) if not _is_one_text(row)), len(rows))
    yield "\n".join(next(iter(row.values())) for row in rows[:start])
    columns = sorted({column for row in rows[start:] for column in row})
    yield markdown_table([row.get(column, "") for column in columns] for row in rows[start:])


def _is_one_text(row: dict[int, str]) -> bool:
    return len(set(row.values())) == 1


def _are_years(row: dict[int, str]) -> bool:
    return all(len(it) == 4 and it.startswith(("19", "20")) for it in list(row.values())[1:])
