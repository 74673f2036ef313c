"""Records as `records.jsonl` keeps them."""

import os
from collections.abc import Mapping
from typing import Any

from PIL import Image

from groundsight.core.errors import RecordError
from groundsight.core.picture import Picture
from groundsight.readers.source import Row
from groundsight.run.storage.previews import preview_name

_JSON_SCALARS = (str, int, float, type(None))


def storable(row: Row) -> Any:
    """The row as read. A picture given as bytes or an object becomes its preview's path."""
    data = row.data if row.plain else _as_json(row.data)
    return data if isinstance(data, dict) else {"unreadable": data}


def _as_json(value: Any) -> Any:
    if isinstance(value, _JSON_SCALARS):
        return value
    if isinstance(value, Mapping) and not isinstance(value.get("bytes"), bytes):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping | bytes | bytearray | memoryview | Image.Image | Picture):
        try:
            picture = value if isinstance(value, Picture) else Picture(value)
            return picture.name or preview_name(picture.digest)
        except RecordError:
            return None
    return value
