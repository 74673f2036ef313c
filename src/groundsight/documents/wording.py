"""Words tables as sentences, since entailment models were trained on prose."""

from groundsight.documents.parts import Document, Row, Table, TextBlock
from groundsight.models.ocr import enclosing

_SCALES = {1e3: "thousands", 1e5: "lakhs", 1e6: "millions", 1e7: "crores", 1e9: "billions"}
_LITERALS = {"true": "yes", "false": "no", "null": "unknown"}


def table_sentences(document: Document) -> list[TextBlock]:
    """A sentence for each row of the document's tables and charts."""
    tables = (*document.tables, *(chart.data for chart in document.charts))
    return [sentence for table in tables for sentence in row_sentences(table)]


def row_sentences(table: Table) -> list[TextBlock]:
    """One for each row, with the box of its cells: "Route Hazel: Fare is 26, Cabins is 20."."""
    sentences = []
    for row in table.rows:
        boxes = [cell.box for cell in row.cells if cell.box]
        sentences.append(TextBlock(_sentence(table, row), enclosing(boxes) if boxes else None))
    return sentences


def _sentence(table: Table, row: Row) -> str:
    label = ", ".join(row.headers)
    if table.row_heading and len(table.row_heading.split()) <= 3:
        label = f"{table.row_heading} {label}"
    entries = []
    for column, cell in zip(table.columns, row.cells, strict=True):
        if cell.text:
            value = ("about " if cell.tolerance else "") + _LITERALS.get(cell.text, cell.text)
            entries.append(f"{' '.join(column)} is {value}" if column else value)
    scale = f" (in {_SCALES[table.scale]})" if table.scale in _SCALES else ""
    sentence = ": ".join(filter(None, [label, ", ".join(entries)])) + scale
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
