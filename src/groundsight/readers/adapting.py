"""Brings a file's rows under a record's field names: by `--map`, by layout, and by spelling."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, RecordError, unknown_name
from groundsight.readers.cells import split_names, split_pictures, unpack
from groundsight.readers.columns import FIELDS, NUMBERED, spelling
from groundsight.readers.layouts import LAYOUTS
from groundsight.readers.layouts.base import Fields, Layout, Surroundings, dig
from groundsight.readers.source import RawRows, Row

_ROWS_SAMPLED = 50
_LISTS = (
    *("image", "images", "evidence", "references", "facts"),
    *("relevant", "detected_objects", "image_regions", "tags"),
)
_PLURALS = {"image": "images", "evidence": "evidence", "reference": "references", "fact": "facts"}


class Adapted:
    def __init__(
        self, raw: RawRows, name: str, base: Path | None, mapping: Mapping[str, str]
    ) -> None:
        self._raw = raw
        sample = [
            row.data for row in islice(raw.rows(), _ROWS_SAMPLED) if isinstance(row.data, dict)
        ]
        columns = list(dict.fromkeys(str(column) for data in sample for column in data))
        self._paths = {
            _target(field): _path(column, columns, name) for field, column in mapping.items()
        }
        self.layout = _recognise({spelling(column) for column in columns})
        self._names = frozenset(FIELDS) | (self.layout.columns if self.layout else frozenset())
        self._adapter = self.layout and self.layout.adapter(
            Surroundings(self._respelled, base, raw.is_table)
        )

    def rows(self) -> Iterator[Row]:
        rewrites = self._adapter or self._paths or self._raw.is_table
        for row in self._raw.rows():
            if not isinstance(row.data, dict) or (
                not rewrites and self._names.issuperset(row.data)
            ):
                yield row
                continue
            try:
                yield replace(row, data=self._adapt(row.data), plain=row.plain and not rewrites)
            except RecordError as error:
                yield replace(
                    row, data=self._respell(row.data, strict=False), error=row.error or str(error)
                )

    def _adapt(self, given: Fields) -> Fields:
        mapped = {field: dig(given, *path) for field, path in self._paths.items()}
        used = {path[0] for path in self._paths.values() if len(path) == 1}
        row = self._respell({key: value for key, value in given.items() if key not in used})
        if self._adapter:
            found = self._adapter(row)
            if found.get("tags") and isinstance(own := unpack(row.get("tags")), dict):
                found["tags"] |= own
            row = _overlay(row, found)
        row = _overlay(row, mapped)
        if self._raw.is_table or self._paths:
            row = _gather_columns(row)
        return _unpack_cells(row) if self._raw.is_table else row

    def _respell(self, row: Fields, strict: bool = True) -> Fields:
        """Known names lose their case and spacing. A column that is spelled exactly wins."""
        respelled = {}
        for column, value in row.items():
            name = spelling(column) if isinstance(column, str) else column
            if name not in self._names or (name != column and name in row):
                name = column
            if strict and name in respelled:
                raise RecordError(f"has two fields that both mean `{name}`")
            respelled[name] = value
        return respelled

    def _respelled(self) -> Iterator[Fields]:
        rows = (row.data for row in self._raw.rows() if isinstance(row.data, dict))
        return (self._respell(row, strict=False) for row in rows)


def _recognise(columns: set[str]) -> Layout | None:
    """A file that uses our own names for its evidence is ours, whatever else it holds."""
    is_ours = "answer" in columns and not columns.isdisjoint({"evidence", "images", "references"})
    return None if is_ours else next((it for it in LAYOUTS if it.matches(columns)), None)


def _target(field: str) -> str:
    name = field if field.startswith("tags.") else spelling(field)
    if name not in FIELDS and not name.startswith("tags."):
        raise InputError(f"--map: {unknown_name('field', field, FIELDS)}")
    return "images" if name == "image" else name


def _path(wanted: str, columns: list[str], file: str) -> tuple[str | int, ...]:
    """A column, or a way into one such as `choices.0.text`."""
    by_spelling = {spelling(column): column for column in columns} | {it: it for it in columns}
    first, *rest = wanted.split(".")
    for column, steps in ((wanted, []), (first, rest)):
        if found := by_spelling.get(column) or by_spelling.get(spelling(column)):
            return (found, *(int(step) if step.isdecimal() else step for step in steps))
    raise InputError(f"--map: {file}: {unknown_name('column', wanted, columns)}")


def _overlay(row: Fields, found: Fields) -> Fields:
    """`found` outranks the row. A value that it displaces is kept, as `original_<field>`."""
    found = {field: value for field, value in found.items() if value is not None}
    displaced = found.keys() | ({"image"} if "images" in found else set())
    return found | {f"original_{key}" if key in displaced else key: it for key, it in row.items()}


def _gather_columns(row: Fields) -> Fields:
    """Joins `image 1`, `image 2` into a list, and `tags.model`, `tags.topic` into the tags."""
    gathered: Fields = {}
    lists: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    tags = {}
    for column, cell in row.items():
        name = spelling(str(column))
        if (numbered := NUMBERED.fullmatch(name)) and _PLURALS[numbered[1]] not in row:
            lists[_PLURALS[numbered[1]]].append((int(numbered[2]), cell))
        elif not name.startswith("tags."):
            gathered[column] = cell
        elif not _is_blank(cell):
            tags[column.strip()[len("tags.") :]] = cell
    for field, cells in lists.items():
        items = [cell for _, cell in sorted(cells, key=lambda pair: pair[0])]
        while items and _is_blank(items[-1]):
            items.pop()
        # A gap in the evidence stays, so that `[3]` still means the third.
        gathered[field] = [it or "" for it in items if field == "evidence" or not _is_blank(it)]
    if tags:
        own = unpack(gathered.get("tags"))
        gathered["tags"] = (own if isinstance(own, dict) else {}) | tags
    return gathered


def _unpack_cells(row: Fields) -> Fields:
    """An empty cell means "not given", except that an empty answer is an answer."""
    row = {
        key: it
        for key, it in row.items()
        if key == "answer" or key not in FIELDS or not _is_blank(it)
    }
    if isinstance(row.get("id"), str):
        row["id"] = row["id"].strip()
    for field in _LISTS:
        if isinstance(row.get(field), str):
            try:
                row[field] = _unpack_cell(field, row[field])
            except RecordError as error:
                raise RecordError(f"field {field}: {error}") from None
    return row


def _unpack_cell(field: str, cell: str) -> Any:
    value = unpack(cell)
    if not isinstance(value, str):
        return value
    if field in ("relevant", "detected_objects"):
        return split_names(value)
    if field == "tags":
        pairs = [name.partition("=") for name in split_names(value)]
        if all(equals for _, equals, _ in pairs):
            return {name.strip(): text.strip() for name, _, text in pairs}
        return {"tag": value}
    return split_pictures(value) if field in ("image", "images", "evidence") else value


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
