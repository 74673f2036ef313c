"""A person's verdict on a whole answer, as people write it."""

from typing import Any

from groundsight.core.errors import RecordError, shorten

_MEANINGS = {
    **dict.fromkeys(("true", "yes", "1", "1.0", "supported"), True),
    **dict.fromkeys(("false", "no", "0", "0.0", "unsupported", "contradicted", "partial"), False),
}


def read_label(value: Any) -> bool | None:
    """True if fully supported, and None if no label was given."""
    text = "" if value is None else str(value).strip().lower()
    if text and text not in _MEANINGS:
        raise RecordError(f"field label: must be true or false, not {shorten(repr(value), 40)}")
    return _MEANINGS.get(text)
