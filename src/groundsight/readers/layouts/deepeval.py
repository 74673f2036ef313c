"""DeepEval's data sets and test runs."""

import re
from collections.abc import Mapping
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.readers.cells import unpack
from groundsight.readers.layouts.base import Fields, Layout, dig, take

_PICTURE = re.compile(r"\[DEEPEVAL:IMAGE:([^\]]*+)\]")
_SOURCED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_TABLE_RULE = re.compile(r"\|[ :]*+-{3}")


def _adapt(row: Fields) -> Fields:
    known = unpack(take(row, "images_mapping"))
    question, images = _without_pictures(take(row, "input"), known)
    contexts = take(row, "retrieval_context", "context")
    evidence = [piece for item in _items(contexts) for piece in _evidence(item, known)]
    return {
        "id": take(row, "id", "name"),
        "question": question,
        "images": images or None,
        "answer": _without_marks(take(row, "actual_output")),
        "evidence": None if contexts is None else evidence,
        "references": _without_marks(take(row, "expected_output")) or None,
    }


def _items(contexts: Any) -> list[Any]:
    """Its CSV and JSON Lines join a list with `|`, which a Markdown table is also made of."""
    contexts = unpack(contexts)
    if not isinstance(contexts, str):
        return contexts if isinstance(contexts, list) else [contexts] * (contexts is not None)
    if not _TABLE_RULE.search(contexts):
        return [item for item in contexts.split("|") if item.strip()]
    # Citations by number would be misread if this were cut wrongly, so it is not cut at all.
    return [contexts]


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
    "context name images_mapping",
    lambda _: _adapt,
)
