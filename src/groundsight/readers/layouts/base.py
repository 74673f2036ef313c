"""What a layout is: another tool's names for a record's fields."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.readers.cells import as_list, split_ids, unpack
from groundsight.readers.logs.spans import Span
from groundsight.readers.logs.transcript import Transcript

Fields = dict[str, Any]
Adapter = Callable[[Fields], Fields | Transcript | None]
"""Takes what it understands out of a row, and gives it back under a record's names or as a
conversation. None is for a trace that holds no answer."""


@dataclass(frozen=True)
class Surroundings:
    """For the few layouts in which a row does not stand alone."""

    rows: Callable[[], Iterator[Fields]]
    base: Path | None
    is_table: bool


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    marks: tuple[str, ...]
    """A file has this layout if it has all the columns of one, such as `query response`."""
    others: str
    """The other columns that it reads."""
    adapter: Callable[[Surroundings], Adapter]
    spans: Callable[[Fields], Iterator[Span]] | None = None
    """For a tracing tool: the spans in a row. The adapter then gets all those of one trace."""
    fits: Callable[[Fields], bool] = lambda _: True
    """Whether a row holds what this tool would put in those columns."""
    ignored: tuple[str, ...] = ()
    """Columns that look like evidence, and that the tool keeps for another purpose."""

    @cached_property
    def columns(self) -> frozenset[str]:
        return frozenset(" ".join([*self.marks, self.others]).split())

    def matches(self, columns: frozenset[str]) -> bool:
        return any(columns.issuperset(mark.split()) for mark in self.marks)


def take(row: Fields, *columns: str) -> Any:
    """Removes and gives the first of these that has a value; else an empty one, or None."""
    present = [column for column in columns if row.get(column) is not None]
    filled = (column for column in present if row[column] != "" and row[column] != [])
    return row.pop(next(filled, present[0])) if present else None


def take_list(row: Fields, *columns: str) -> list[Any] | None:
    value = take(row, *columns)
    holds_ids = columns[-1].endswith(("_id", "_ids"))
    if holds_ids and isinstance(value, str) and value.startswith(("[", "(", "{")):
        value = unpack(value, has_paths=True)
        return split_ids(value) if isinstance(value, str) else as_list(value)
    return None if value is None else as_list(value)


def take_tags(row: Fields, *columns: str) -> Fields | None:
    tags = {column: value for column in columns if (value := take(row, column)) not in (None, "")}
    return tags or None


def with_ids(
    items: list[Any] | None, ids: list[Any] | None, as_item: Callable[[Any], Fields]
) -> Any:
    """Evidence from parallel lists of contents and ids, either of which may be absent."""
    if not ids:
        return items
    if items and len(items) != len(ids):
        raise RecordError(f"has {len(items)} retrieved items but {len(ids)} ids for them")
    contents = map(as_item, items) if items else ({} for _ in ids)
    return [{**content, "id": name} for content, name in zip(contents, ids, strict=True)]


def dig(value: Any, *path: str | int) -> Any:
    """What lies at `path` in nested JSON, or None."""
    for step in path:
        if isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return None
    return value
