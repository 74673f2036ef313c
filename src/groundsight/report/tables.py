"""A run as a flat table: a row for each record, or for each claim."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TextIO

from groundsight.core.errors import InputError, import_extra, unknown_name
from groundsight.core.printable import printable
from groundsight.report.checks import claim_grounds
from groundsight.report.presenters import presenter_of
from groundsight.run.storage.content import as_text
from groundsight.run.storage.folder import Line, Run, span_of

Rows = Literal["records", "claims"]
_MOST_TAGS = 200
_BATCH = 5_000
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")
_FORMULA_ONCE_SPLIT = re.compile(r'[;\t\n](?=[" ]*+[=+\-@＝＋－＠])')
"""Where a spreadsheet splits at semicolons or tabs, our quotes no longer hold a cell together."""
_CLAIM_COLUMNS = {
    "id": str,
    "claim": str,
    "start": int,
    "end": int,
    "verdict": str,
    "probability": float,
    "close_call": bool,
    "reason": str,
    "citations": str,
    "decided_by": str,
    "quote": str,
    "words_at_fault": str,
    "answer_verdict": str,
    "cause": str,
}
_ANSWER_COLUMNS = {
    "verdict": str,
    "probability": float,
    "cause": str,
    "latency": float,
    "trace_id": str,
    "span_id": str,
    "conversation_id": str,
}


@dataclass(frozen=True)
class Table:
    columns: dict[str, type]
    rows: Iterator[list[Any]]


def table_of(run: Run, rows: Rows = "records") -> Table:
    if rows not in ("records", "claims"):
        raise InputError(unknown_name("kind of rows", str(rows), ("records", "claims")))
    tags = _tags(run)
    tag_columns = {f"tag:{tag}": str for tag in tags}
    if rows == "claims":
        claims = (row + _tag_cells(line, tags) for line in run.lines() for row in _claims(line))
        return Table(_CLAIM_COLUMNS | tag_columns, claims)
    metrics = [name for name in run.summary["metrics"] if span_of(name, run.summary) == 1]
    texts = dict.fromkeys(("unscored", "causes", "errors", "question", "answer"), str)
    scores = {f"score:{name}" if name in ("id", *texts) else name: float for name in metrics}
    whole = {f"answer:{it}" if it in metrics else it: kind for it, kind in _ANSWER_COLUMNS.items()}
    columns = {"id": str, **scores, **texts, **whole, **tag_columns}
    return Table(columns, _records(run, metrics, tags))


def write_csv(table: Table, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, table.columns))
    writer.writerows(map(_inert, row) for row in table.rows)


def write_parquet(table: Table, path: Path) -> None:
    import pyarrow as arrow
    from pyarrow import parquet

    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    schema = arrow.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with parquet.ParquetWriter(path, schema) as writer:
        while batch := list(islice(table.rows, _BATCH)):
            writer.write_table(
                arrow.table(list(map(list, zip(*batch, strict=True))), schema=schema)
            )


def frame_of(table: Table) -> Any:
    frame = import_extra("pandas", "tables").DataFrame(table.rows, columns=list(table.columns))
    return frame.astype({name: float for name, kind in table.columns.items() if kind is float})


def _inert(cell: Any) -> Any:
    """A spreadsheet reads a cell that starts with an apostrophe as text."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell.replace("\r\n", "\n").replace("\r", "\n"))
    guarded = _FORMULA_ONCE_SPLIT.sub(r"\g<0>'", text)
    return f"'{guarded}" if _FORMULA.match(text) else guarded


def _tags(run: Run) -> list[str]:
    tags: dict[str, Any] = {}
    for result in run.iter_results():
        if len(tags) < _MOST_TAGS:
            tags |= result["tags"]
    return list(tags)[:_MOST_TAGS]


def _tag_cells(line: Line, tags: list[str]) -> list[Any]:
    return [line.result["tags"].get(tag) for tag in tags]


def _records(run: Run, metrics: list[str], tags: list[str]) -> Iterator[list[Any]]:
    symptoms = presenter_of(run).symptoms
    for line in run.lines():
        result = line.result
        yield [
            result["id"],
            *(result["scores"].get(name) for name in metrics),
            "; ".join(f"{name}: {reason}" for name, reason in result["unscored"].items()),
            "; ".join(it.key for it in symptoms if it.holds(line, run.summary)),
            "; ".join(result["errors"]),
            *(as_text(line.record.get(name)) for name in ("question", "answer")),
            *map(result.get, _ANSWER_COLUMNS),
            *_tag_cells(line, tags),
        ]


def _claims(line: Line) -> Iterator[list[Any]]:
    answer = as_text(line.record.get("answer"))
    for claim in line.result["claims"]:
        at_fault = (answer[it["start"] : it["end"]] for it in claim.get("spans", ()))
        cells = {
            **next(iter(claim_grounds(claim)), {}),
            **claim,
            "id": line.result["id"],
            "claim": claim["text"],
            "citations": "; ".join(claim["citations"]),
            "words_at_fault": "; ".join(at_fault),
            "answer_verdict": line.result.get("verdict"),
            "cause": line.result.get("cause"),
        }
        yield [cells.get(name) for name in _CLAIM_COLUMNS]
