"""Reads typed tables: Parquet and Arrow files, data frames and data sets in memory."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from groundsight.core.errors import InputError, describe
from groundsight.readers.columns import is_known, spelling
from groundsight.readers.files import InputFile
from groundsight.readers.source import RawRows, Row, size_of

_QUESTIONS = frozenset({"question", "query", "user_input"})
_BATCH_ROWS = 64
"""Few, since a row may hold many pictures."""


def read_parquet(file: InputFile) -> RawRows:
    def batches(content: Any) -> Any:
        import pyarrow.parquet

        parquet = pyarrow.parquet.ParquetFile(content, buffer_size=2**20, pre_buffer=False)
        return parquet.iter_batches(_BATCH_ROWS)

    return _read_batches(file, "Parquet", batches)


def read_arrow(file: InputFile) -> RawRows:
    def batches(content: Any) -> Any:
        from pyarrow import ipc

        if not file.head(6).startswith(b"ARROW1"):
            return ipc.open_stream(content)
        reader = ipc.open_file(content)
        return map(reader.get_batch, range(reader.num_record_batches))

    return _read_batches(file, "Arrow", batches)


def read_objects(data: Any) -> RawRows:
    """Records in a list or any iterable, or a pandas, Polars, Arrow or Hugging Face table."""
    if hasattr(data, "itertuples"):
        columns = [str(column) for column in data.columns]
        cells = data.astype(object).where(data.notna(), None)
        return _table(
            "a data frame",
            lambda: (
                dict(zip(columns, row, strict=True))
                for row in cells.itertuples(index=False, name=None)
            ),
        )
    if hasattr(data, "iter_rows"):
        return _table("a data frame", lambda: data.iter_rows(named=True))
    if hasattr(data, "to_batches"):
        return _table("an Arrow table", lambda: _dicts(data.to_batches(_BATCH_ROWS)))
    if hasattr(data, "with_format"):
        if isinstance(data, Mapping):
            raise InputError(f"choose one split of the data set: {', '.join(map(str, data))}")
        # As Arrow, pictures stay undecoded, so that a corrupt one fails only its own record.
        return _table("a data set", lambda: _dicts(data.with_format("arrow").iter(_BATCH_ROWS)))
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise InputError(f"records must be a path, a table or dicts, not {type(data).__name__}")
    records = [data] if isinstance(data, Mapping) else list(data)

    def rows() -> Iterator[Row]:
        for number, record in enumerate(records, 1):
            yield Row(f"record {number}", dict(record) if isinstance(record, Mapping) else record)

    return RawRows("Python objects", rows)


def saved_frame_rows(saved: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of a table that pandas's `to_json` or `to_dict` wrote as one object; else None."""
    parts, names = list(saved.values()), saved.get("columns")
    if saved.keys() <= {"columns", "index", "data"} and isinstance(names, list):
        rows = saved.get("data")
        if not isinstance(rows, list) or not all(_is_list(it, len(names)) for it in rows):
            return None
        return [_plain(dict(zip(map(str, names), row, strict=True))) for row in rows]
    # No record has several questions, so these are columns.
    has_question = not _QUESTIONS.isdisjoint(map(spelling, saved))
    if has_question and len(parts) > 1 and isinstance(parts[0], list):
        if not all(_is_list(it, len(parts[0])) for it in parts):
            return None
        rows = zip(*parts, strict=True)
        is_chat = any(isinstance(it, dict) and "role" in it for part in parts for it in part[:1])
        return None if is_chat else [_plain(dict(zip(saved, it, strict=True))) for it in rows]
    if not parts or not all(isinstance(it, dict) and it.keys() == parts[0].keys() for it in parts):
        return None
    inner = list(parts[0])
    is_numbered = all(map(str.isdecimal, inner))
    if any(map(is_known, saved)) and (is_numbered or ("question" in saved and len(parts) > 1)):
        by_index = {at: {name: saved[name][at] for name in saved} for at in inner}
    elif not any(map(is_known, saved)) and not _QUESTIONS.isdisjoint(map(spelling, inner)):
        by_index = saved
    else:
        return None
    return [_plain(row if at.isdecimal() else {"id": at} | row) for at, row in by_index.items()]


def _is_list(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def _read_batches(file: InputFile, description: str, batches: Callable[[Any], Any]) -> RawRows:
    def records() -> Iterator[dict[str, Any]]:
        import pyarrow

        try:
            with file.binary() as content:
                yield from _dicts(batches(content))
        except pyarrow.ArrowException as error:
            raise InputError(
                f"{file.name} is not valid {description}: {describe(error)}"
            ) from error

    return _table(description, records, f"{file.name}, row")


def _dicts(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    return (record for batch in batches for record in batch.to_pylist(maps_as_pydicts="lossy"))


def _table(
    description: str, records: Callable[[], Iterable[dict[str, Any]]], place: str = "row"
) -> RawRows:
    def rows() -> Iterator[Row]:
        for number, record in enumerate(records(), 1):
            data = {column: _plain(value) for column, value in record.items()}
            yield Row(f"{place} {number}", data, size=size_of(data))

    return RawRows(description, rows, is_table=True)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        # One missing value turns a column of whole numbers into floats.
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        # A column of objects gives each of them every key that any has.
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return value
