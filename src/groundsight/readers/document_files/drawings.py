"""Charts and diagrams in Office files, which are stored as their data and not as pixels."""

from datetime import datetime, timedelta
from typing import Any

from lxml import etree

from groundsight.readers.document_files.sections import markdown_table
from groundsight.readers.number_formats import shown

_DAY_ZERO = datetime(1899, 12, 30)


def read_chart(xml: bytes) -> str:
    """Its titles, over a table with a row for each category and a column for each series."""
    from openpyxl.styles.numbers import is_date_format

    def values(holder: Any) -> dict[int, str]:
        if holder is None:
            return {}
        levels = holder.findall(".//{*}lvl")  # of categories within categories, inner first
        number_format = holder.findtext(".//{*}formatCode")
        points = (levels[0] if levels else holder).iter("{*}pt")
        found = {int(it.get("idx")): it.findtext("{*}v") or "" for it in points}
        for level in levels[1:]:
            outer = values(level)
            starts = {
                at: max((start for start in outer if start <= at), default=-1) for at in found
            }
            found = {at: f"{outer.get(starts[at], '')} {text}" for at, text in found.items()}
        if not number_format:
            return found
        is_date = is_date_format(number_format)
        return {at: _formatted(text, number_format, is_date) for at, text in found.items()}

    root = _parsed(xml)
    names: list[str] = []
    rows: dict[tuple[str, int], dict[int, str]] = {}
    for column, series in enumerate(root.iter("{*}ser")):
        names.append(series.findtext("{*}tx//{*}v") or f"Series {column + 1}")
        labels = values(series.find("{*}cat")) or values(series.find("{*}xVal"))
        for at, text in (values(series.find("{*}val")) or values(series.find("{*}yVal"))).items():
            rows.setdefault((labels.get(at, str(at + 1)), at), {})[column] = text
    ordered = sorted(rows.items(), key=lambda row: row[0][1])
    body = [[label, *(row.get(at, "") for at in range(len(names)))] for (label, _), row in ordered]
    titles = "; ".join(line for title in root.iter("{*}title") for line in _paragraphs(title))
    table = markdown_table([["", *names], *body])
    return f"Chart: {titles}\n\n{table}" if titles else table


def read_words(xml: bytes) -> str:
    """The words of a diagram, a page header or any other part, a line for each paragraph."""
    return "\n".join(_paragraphs(_parsed(xml)))


def _parsed(xml: bytes) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _paragraphs(element: Any) -> list[str]:
    lines = (
        "".join(run.text or " " for run in paragraph.iter("{*}t", "{*}tab", "{*}br")).strip()
        for paragraph in element.iter("{*}p")
    )
    return list(filter(None, lines))


def _formatted(text: str, number_format: str, is_date: bool) -> str:
    try:
        number = float(text)
        return shown(_DAY_ZERO + timedelta(number) if is_date else number, number_format)
    except (ValueError, OverflowError):  # such as "#N/A"
        return text
