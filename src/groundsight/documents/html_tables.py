"""Lays an HTML table out as a grid, with each merged cell in every place that it covers."""

from typing import Any

from groundsight.documents.grids import tables_of
from groundsight.documents.parts import Cell, Table

_WIDEST_SPAN = 100


def read_html_table(markup: str, title: str | None) -> list[Table]:
    from lxml import html

    root = html.document_fromstring(f"<body>{markup}".encode(errors="replace").decode())
    for element in root.iter("br", "p", "div", "li"):
        element.tail = f" {element.tail or ''}"
    rows = [row.xpath("td|th") for row in root.iter("tr")]
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for y, elements in enumerate(rows):
        x = 0
        for element in elements:
            while x in grid[y]:
                x += 1
            across = range(x, x + _span(element, "colspan"))
            for row in grid[y : y + _span(element, "rowspan")]:
                row.update(dict.fromkeys(across, Cell(str(element.text_content()))))
    tags = [{element.tag for element in elements} for elements in rows]
    marked = next((y for y, each in enumerate(tags) if each != {"th"}), 0)
    is_pairs = all([element.tag for element in each] == ["th", "td"] for each in rows)
    caption = " ".join(root.xpath("string(//caption)").split())
    return tables_of(
        [[row.get(x, Cell("")) for x in range(max(row, default=0) + 1)] for row in grid],
        0 if is_pairs else marked or None,
        caption or title,
    )


def _span(element: Any, name: str) -> int:
    given = element.get(name, "").strip()
    return min(int(given[:4]), _WIDEST_SPAN) or 1 if given.isdecimal() else 1
