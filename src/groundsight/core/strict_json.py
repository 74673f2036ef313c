"""JSON as groundsight writes and hashes it: valid UTF-8, never NaN."""

import hashlib
import json
import math
import re
from collections.abc import Mapping
from typing import Any

from groundsight.core.bare_ids import BareItems

Json = dict[str, Any]
"""An object with no fixed keys. Results and summaries have types of their own."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_encode_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
# Valid inside a JSON string, but `str.splitlines` would cut a line of JSON Lines at them.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def dumps(value: Any, *, indent: int | None = None) -> str:
    try:
        text = _encode_ranking(value) or _encode(value)
    except (ValueError, TypeError):
        value = _plain(value)
        text = _encode(value)
    if indent:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
    if text.isascii():
        return text
    return _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", valid_unicode(text))


def digest(*parts: Any) -> str:
    """A stable hash of JSON values: the form of every cache key and content id."""
    return hashlib.sha256(_encode_canonical(parts).encode()).hexdigest()[:32]


def valid_unicode(text: str) -> str:
    """Replaces halves of surrogate pairs, one for one so that offsets hold."""
    return _SURROGATE.sub("\ufffd", text)


def _encode_ranking(record: Any) -> str | None:
    """What its plain twin would give, many times as fast. None if an id needs escaping."""
    items = record.get("evidence") if type(record) is dict else None
    if not isinstance(items, BareItems):
        return None
    letters = "".join(items.ids)
    if '"' in letters or "\\" in letters or not letters.isprintable():
        return None
    ranking = '"evidence": [{"id": "' + '"}, {"id": "'.join(items.ids) + '"}]'
    members = (ranking if it is items else _encode({key: it})[1:-1] for key, it in record.items())
    return f"{{{', '.join(members)}}}"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | BareItems):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return [_plain(item) for item in sorted(value, key=str)]
    if hasattr(value, "tolist"):  # NumPy scalars and arrays
        return _plain(value.tolist())
    return str(value)
