"""What the user's function sees of a record, and what its reply may change."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.core.record import Record
from groundsight.core.strict_json import Json
from groundsight.readers.single import record_fields

_TRUTH = ("references", "facts", "relevant", "label")
_NAMES_TRUTH = re.compile(
    r"(?:^|[^a-z])(?:references?|facts?|relevant|labels?|spans|answers?|truths?|groundtruth|gt|gold"
    r"|golden|expected|ideal|correct|targets?|solutions?|qrels?)(?:$|[^a-z])"
)
_OPTIONS = re.compile("choices|options")


def shown(fields: Json, record: Record) -> Json:
    """The record without references, labels or an earlier answer, under whatever name."""
    secrets = [fields[name] for name in _TRUTH[:3] if name in fields]
    secrets += [it for secret in secrets if isinstance(secret, list) for it in secret]
    seen = _without_truth(fields, secrets)
    seen |= {name: fields[name] for name in ("id", "question", "evidence") if name in fields}
    if record.images:
        seen.pop("image", None)
        seen["images"] = [_openable(picture) for picture in record.images]
    return deepcopy(seen)


def returned_fields(returned: Any) -> Json:
    """Raises `RecordError` unless it holds an answer."""
    fields = {} if returned is None else record_fields(returned)
    if fields.get("answer") is None:
        raise RecordError(f"it returned {shorten(repr(returned))}, which holds no answer")
    return {name: it for name, it in fields.items() if name not in (*_TRUTH, "id", "question")}


def answered(fields: Json, returned: Json) -> Json:
    tags = {**(fields.get("tags") or {}), **(returned.get("tags") or {})}
    return fields | returned | ({"tags": tags} if tags else {})


def _without_truth(fields: Mapping[str, Any], secrets: list[Any]) -> Json:
    return {
        name: _without_truth(value, secrets) if isinstance(value, Mapping) else value
        for name, value in fields.items()
        if not _names_truth(str(name)) and not _is_copy(value, secrets)
    }


def _names_truth(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return bool(_NAMES_TRUTH.search(words)) and not _OPTIONS.search(words)


def _is_copy(value: Any, secrets: list[Any]) -> bool:
    """A column that `--map` read as a reference may still be there under its own name."""
    return isinstance(value, str | list | dict) and bool(value) and value in secrets


def _openable(picture: Any) -> Any:
    """A path that holds from any folder, or else the picture itself."""
    with suppress(RecordError):
        return str(picture.path) if picture.path and not picture.page else picture.open()
    return picture.name
