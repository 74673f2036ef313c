"""Chooses the reader for whatever the user brought."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError
from groundsight.readers.json_files import json_rows
from groundsight.readers.source import Row, Source
from groundsight.settings.reading import ReadingSettings


def open_source(data: Any, settings: ReadingSettings) -> Source:
    """`data` is a path, a record or records; None means `settings.data`."""
    data = settings.data if data is None else data
    if data is None:
        raise InputError("name a file of records")
    if isinstance(data, Source):
        return data
    if isinstance(data, str | os.PathLike):
        return _file_source(Path(data), settings)
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise InputError(f"records must be a path or a list of dicts, not {type(data).__name__}")
    records = [data] if isinstance(data, Mapping) else list(data)
    return Source("records", partial(_object_rows, records), allow_urls=settings.allow_urls)


def _file_source(path: Path, settings: ReadingSettings) -> Source:
    base = path.absolute().parent
    return Source(str(path), partial(json_rows, path), base, (path,), [], settings.allow_urls)


def _object_rows(records: list[Any]) -> Iterator[Row]:
    for number, data in enumerate(records, 1):
        yield Row(f"record {number}", dict(data) if isinstance(data, Mapping) else data)
