"""Reads an HTML table, with the headers and the caption that it marks."""

from groundsight.core.merged_cells import grid_of
from groundsight.documents.grids import tables_of
from groundsight.documents.parts import Cell, Table


def read_html_table(markup: str, title: str | None) -> list[Table]:
    from lxml import html

    root = html.document_fromstring(f"<body>{markup}".encode(errors="replace").decode())
    for element in root.iter("br", "p", "div", "li"):
        element.tail = f" {element.tail or ''}"
    rows = [row.xpath("td|th") for row in root.iter("tr")]
    grid = grid_of(rows, lambda element: str(element.text_content()))
    tags = [{element.tag for element in elements} for elements in rows]
    marked = next((y for y, each in enumerate(tags) if each != {"th"}), 0)
    is_pairs = all([element.tag for element in each] == ["th", "td"] for each in rows)
    caption = " ".join(root.xpath("string(//caption)").split())
    return tables_of(
        [list(map(Cell, row)) for row in grid],
        0 if is_pairs else marked or None,
        caption or title,
    )
