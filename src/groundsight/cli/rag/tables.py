"""Analyses and sweeps, for the terminal and as Markdown or JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from groundsight.core import strict_json
from groundsight.core.printable import printable
from groundsight.rag.analysis import Table, TableRow
from groundsight.rag.records import text_file
from groundsight.report import wording
from groundsight.report.markdown import escape
from groundsight.report.terminal import terminal

FORMAT = 1
_LEGEND = "Each cell is a mean, its 95% interval, and the number of records scored."
_LONGEST_LABEL = 24
_CELL_WIDTH = 13


def print_tables(tables: Sequence[Table]) -> None:
    console = terminal()
    for table in tables:
        console.print(printable(table.title), style="bold", new_line_start=True)
        labels = {
            name: [_short(row.labels[name]) for row in table.rows] for name in table.rows[0].labels
        }
        room = (
            console.width - sum(max(map(len, [name, *it])) + 2 for name, it in labels.items()) - 2
        )
        for names in _blocks(table.shown, room):
            grid = Grid(box=None, padding=(0, 2, 0, 0), header_style="dim")
            for name in (*labels, *names):
                grid.add_column(Text(printable(name)), overflow="fold")
            for row, *cells in zip(table.rows, *labels.values(), strict=True):
                grid.add_row(*map(Text, cells), *(_stacked(row, name) for name in names))
            console.print(Padding(grid, (1, 0, 0, 2), expand=False))
    if tables:
        console.print(f"\n{_LEGEND}", style="dim")


def write_tables(tables: Sequence[Table], path: Path) -> None:
    if path.suffix.lower() == ".json":
        text = strict_json.dumps({"format": FORMAT, "tables": list(map(asdict, tables))}, indent=2)
    else:
        text = "\n\n".join([*map(_markdown, tables), _LEGEND])
    with text_file(path) as file:
        file.write(text + "\n")


def _short(label: str) -> str:
    """Keeps both ends, since long names often differ only in one."""
    label, half = printable(" ".join(label.split())), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def _blocks(names: Sequence[str], room: int) -> list[list[str]]:
    """The metrics, in as many tables as it takes to fit the terminal."""
    blocks: list[list[str]] = [[]]
    for name in names:
        if blocks[-1] and sum(max(len(it) + 2, _CELL_WIDTH) for it in (*blocks[-1], name)) > room:
            blocks.append([])
        blocks[-1].append(name)
    return blocks


def _parts(row: TableRow, name: str) -> tuple[str, str, str]:
    metric = row.metrics.get(name)
    if not metric or metric["mean"] is None:
        return "–", "", ""
    interval = "" if metric["low"] is None else f"{metric['low']:.2f}–{metric['high']:.2f}"
    return wording.number(metric["mean"]), interval, f"n={metric['scored']:,}"


def _stacked(row: TableRow, name: str) -> Text:
    mean, interval, count = _parts(row, name)
    return Text.assemble((mean, "bold"), (f" {count}\n{interval}".rstrip(), "dim"))


def _markdown(table: Table) -> str:
    labels = list(table.rows[0].labels)
    lines = [[*map(escape, (*labels, *table.shown))], ["---"] * (len(labels) + len(table.shown))]
    for row in table.rows:
        parts = (_parts(row, name) for name in table.shown)
        cells = [
            f"{mean} ({', '.join(filter(None, rest))})".removesuffix(" ()") for mean, *rest in parts
        ]
        lines.append([*map(escape, row.labels.values()), *cells])
    return "\n".join([f"## {escape(table.title)}\n", *(f"| {' | '.join(it)} |" for it in lines)])
