"""What a page or passage holds. OCR, a PDF's text layer and markup all give these same types."""

from dataclasses import dataclass

from groundsight.core.record import Box


@dataclass(frozen=True, slots=True)
class TextBlock:
    text: str
    box: Box | None = None
    """None, here and below, for what was not read from a picture."""


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    """As printed, such as "(1,204)" or "12%". Empty for a blank cell."""
    box: Box | None = None
    tolerance: float = 0.0
    """How far the true value may be from `text`, where it was measured against a chart's axis."""


@dataclass(frozen=True, slots=True)
class Row:
    headers: tuple[str, ...]
    """Its label, after those of the groups that it is in: ("Revenue", "Services")."""
    cells: tuple[Cell, ...]
    """One for each of the table's columns."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[tuple[str, ...], ...]
    """Each column's headers from the top down: ("Year ended 30 June", "2019")."""
    rows: tuple[Row, ...]
    title: str | None = None
    row_heading: str | None = None
    """What the rows' labels are, such as "Country": the corner cell, or a chart's category axis."""
    unit: str | None = None
    scale: float = 1.0
    """1000 for a table "in thousands"."""
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    kind: str
    """`bar`, `line` or `pie`."""
    data: Table
    """A row for each category, and a column for each series."""


@dataclass(frozen=True, slots=True)
class Document:
    blocks: tuple[TextBlock, ...] = ()
    """In reading order."""
    tables: tuple[Table, ...] = ()
    """Labels with their values, as on a receipt or in JSON, are a table of one column."""
    charts: tuple[Chart, ...] = ()
