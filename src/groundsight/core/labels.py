"""A person's verdict on an answer, its claims or its characters, as people write it."""

import json
from collections.abc import Mapping
from typing import Any

from groundsight.core.claim import Span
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


def read_wrong_spans(record: Mapping[str, Any]) -> list[Span] | None:
    """The characters of `answer` that `spans` or `claim_labels` call wrong; None with neither."""
    answer = str(record.get("answer") or "")
    for field in ("spans", "claim_labels", "claim_truth"):
        if (items := record.get(field)) in (None, ""):
            continue
        try:
            items = json.loads(items) if isinstance(items, str) else items
            return [_span(it, answer) for it in items if field == "spans" or _is_wrong(it)]
        except (ValueError, TypeError, KeyError, AttributeError):
            raise RecordError(
                f"field {field}: each item must give `start` and `end` within the answer, or a "
                f"`text` that the answer has once{'' if field == 'spans' else ', and a `label`'}"
            ) from None
    return None


def _is_wrong(claim: Mapping[str, Any]) -> bool:
    return read_label(claim["label"] if "label" in claim else claim["truth"]) is False


def _span(item: Any, answer: str) -> Span:
    if isinstance(item, Mapping):
        item = (item["start"], item["end"]) if "start" in item else item["text"]
    if isinstance(item, str):
        if answer.count(item) != 1:
            raise ValueError(item)
        return answer.index(item), answer.index(item) + len(item)
    start, end = map(int, item)
    if not 0 <= start <= end <= len(answer):
        raise ValueError(item)
    return start, end
