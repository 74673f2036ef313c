"""DeepEval's data sets and test runs."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.patterns import lazy_regex
from groundsight.readers import notices
from groundsight.readers.cells import unpack
from groundsight.readers.layouts.base import Fields, Layout, dig, take
from groundsight.readers.logs.messages import read_messages, returned, role_of
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import get, listed, parsed

_PICTURE = lazy_regex(r"\[DEEPEVAL:IMAGE:([^\]]*+)\]")
_SOURCED = lazy_regex(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_JOINT = lazy_regex(r"(?<! )\||\|(?! )")
_TABLE_RULE = lazy_regex(r"\|[ :]*+-{3}")


def _adapt(row: Fields) -> Transcript:
    known, transcript = unpack(take(row, "images_mapping")), Transcript()
    turns = listed(unpack(take(row, "turns")))
    for turn in turns:
        role = role_of(turn)
        if not isinstance(turn, dict) or role is None:
            raise RecordError("field turns: each turn must be an object with a `role`")
        content, pictures = _without_pictures(turn.get("content"), known)
        read_messages(transcript, {"role": role, "content": content})
        transcript.last.pictures += pictures if role == "user" else []
        _read_evidence(transcript, get(turn, "retrieval_context"), get(turn, "tools_called"), known)
    transcript.end_on_an_answer()
    last = transcript.last
    if not turns:
        last.question, last.pictures = _without_pictures(take(row, "input"), known)
        last.answer = _without_marks(take(row, "actual_output"))
    contexts = take(row, "retrieval_context", *(() if last.searched else ("context",)))
    _read_evidence(transcript, contexts, take(row, "tools_called"), known)
    transcript.fields = {
        "id": take(row, "id", "name"),
        "references": _without_marks(take(row, "expected_output")) or None,
    }
    return transcript


def _read_evidence(transcript: Transcript, contexts: Any, calls: Any, known: Any) -> None:
    if contexts is not None:
        items = _items(contexts, transcript)
        transcript.last.retrieved([piece for item in items for piece in _evidence(item, known)])
    for output in filter(None, (get(call, "output") for call in listed(parsed(calls)))):
        transcript.last.retrieved(returned(transcript, output))


def _items(contexts: Any, transcript: Transcript) -> list[Any]:
    """Its CSV and JSON Lines join a list with a bare `|`, which prose and tables also hold."""
    contexts = unpack(contexts)
    if not isinstance(contexts, str):
        return listed(contexts)
    # Citations by number would be misread if a table were cut wrongly, so it is not cut at all.
    items = [contexts] if _TABLE_RULE.search(contexts) else _JOINT.split(contexts)
    if any("|" in item for item in items):
        transcript.notices.append(notices.JOINED_CONTEXTS)
    return [item for item in items if item.strip()]


def _evidence(item: Any, known: Any) -> list[Fields]:
    source = dig(item, "source")
    item = dig(item, "context") if isinstance(item, Mapping) else item
    if isinstance(item, str) and (sourced := _SOURCED.fullmatch(item)):
        source, item = sourced.groups()
    text, pictures = _without_pictures(item, known)
    first = {"id": source, "text": text or None, "image": next(iter(pictures), None)}
    return [first, *({"image": picture} for picture in pictures[1:])]


def _without_pictures(text: Any, known: Any) -> tuple[Any, list[Any]]:
    names = _PICTURE.findall(text) if isinstance(text, str) else []
    return _without_marks(text), [_picture(name, dig(known, name)) for name in names]


def _without_marks(text: Any) -> Any:
    return _PICTURE.sub("", text).strip() if isinstance(text, str) and "[DEEP" in text else text


def _picture(name: str, entry: Any) -> Any:
    if picture := dig(entry, "dataBase64") or dig(entry, "url"):
        return picture
    if re.fullmatch(r"[0-9a-f-]{32,36}", name):
        raise RecordError(f"DeepEval saved the picture {name} without its `imagesMapping`")
    return name


DEEPEVAL = Layout(
    "DeepEval",
    ("actual_output", "input retrieval_context", "input expected_output"),
    "context name images_mapping tools_called turns",
    lambda _: _adapt,
    ignored=("context",),
)
DEEPEVAL_CONVERSATIONS = replace(
    DEEPEVAL,
    marks=("turns",),
    others=f"{DEEPEVAL.others} input actual_output retrieval_context expected_output",
    fits=lambda row: any(get(turn, "role") for turn in listed(parsed(row.get("turns")))),
)
