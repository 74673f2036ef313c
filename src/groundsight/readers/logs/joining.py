"""Joins the spans of each trace, however they are scattered, with one trace in memory at a time."""

import pickle
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from groundsight.readers.logs.spans import Span
from groundsight.readers.logs.values import Fields
from groundsight.readers.source import TOO_DEEP, Row

SpanReader = Callable[[Fields], Iterator[Span]]

_SCHEMA = """
CREATE TABLE traces (number INTEGER PRIMARY KEY, id TEXT UNIQUE);
CREATE TABLE spans (trace INTEGER, place TEXT, content BLOB);
CREATE INDEX by_trace ON spans (trace);
"""


class Traces:
    """The file is read once, into a temporary database that goes with this object."""

    def __init__(self, rows: Callable[[], Iterator[Row]], read: SpanReader) -> None:
        self._rows, self._read = rows, read

    def rows(self) -> Iterator[Row]:
        """A row for each trace, in order of first appearance, with its spans under `spans`."""
        stored = self._store.execute("SELECT * FROM spans ORDER BY trace, rowid")
        for _, group in groupby(stored, key=lambda line: line[0]):
            lines = list(group)
            spans = [pickle.loads(content) for _, _, content in lines]
            size = sum(len(content) for _, _, content in lines)
            is_unreadable = isinstance(spans[0], Row)
            yield spans[0] if is_unreadable else Row(lines[0][1], {"spans": spans}, size=size)

    @cached_property
    def _store(self) -> sqlite3.Connection:
        store = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, store.close)
        store.executescript(_SCHEMA)
        for row in self._rows():
            for name, item in self._items(row):
                known = store.execute("SELECT number FROM traces WHERE id = ?", (name,)).fetchone()
                added = known or [
                    store.execute("INSERT INTO traces (id) VALUES (?)", (name,)).lastrowid
                ]
                store.execute(
                    "INSERT INTO spans VALUES (?, ?, ?)",
                    (added[0], _storable(row.place), pickle.dumps(item)),
                )
        store.commit()
        return store

    def _items(self, row: Row) -> list[tuple[str | None, Span | Row]]:
        """A span with no trace id, and a row that cannot be read, each stand alone."""
        if row.error or not isinstance(row.data, dict):
            return [(None, row)]
        try:
            spans = list(self._read(row.data))
        except RecursionError:
            return [(None, replace(row, data=None, error=TOO_DEEP))]
        return [(_storable(it.trace or row.place), it) for it in spans]


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
