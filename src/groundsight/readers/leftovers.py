"""Looks over a record for evidence in another tool's shape, and for evidence left unused."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from groundsight.core.patterns import lazy_regex
from groundsight.core.picture_sources import names_picture
from groundsight.readers import notices
from groundsight.readers.columns import FIELDS, spelling
from groundsight.readers.logs.calls import is_reply, read_call
from groundsight.readers.logs.passages import named, passage
from groundsight.readers.logs.values import Fields, get, listed, parsed

_FIELDS = frozenset(FIELDS)
_CONTENT = frozenset({"text", "image", "file", "bytes"})
_PASSAGES = lazy_regex(
    r"(?:.*_)?(?:contexts?|passages?|chunks?|documents?|docs|sources|snippets?|excerpts?|nodes"
    r"|retrieved|retrievals?|evidences?|knowledge|articles?|(?:search|tool|retrieval)_results?"
    r"|source_text|tool_outputs?|ctxs?|hits)(?:_(?:texts?|used|list|str|\d+))?"
)
_PICTURES = lazy_regex(r"(?:.*_)?(?:im(?:a?ge?)|photo|picture|screenshot)s?(?:_\w+)?|file_?name")
_FILE_NAME = lazy_regex(
    r"\S+(?: \S+){0,6}\.(?:txt|md|markdown|rst|html?|(?:doc|ppt|xls)[xm]?|[ct]sv|json)"
    r"(?:#page=\d+)?\"?|\S+(?: \S+){0,6}\.pdf\"?",
    re.I,
)
_NOT_SHOWN = lazy_regex(r"(?:original|reference|gold|expected|relevant|num|n|has|use)_.*")


def with_known_answer(row: Fields) -> Fields:
    """An answer given as a whole reply is read as one, with the passages that it holds."""
    answer = row.get("answer")
    if not isinstance(answer, dict | list) or not is_reply(answer):
        return row
    found = read_call(None, answer).record(0)
    if "evidence" in row:
        found["native_citations"] = None
    fields = {name: it for name, it in found.items() if it is not None}
    return fields | row | {"answer": found["answer"]}


def with_known_evidence(row: Fields) -> Fields:
    """LangChain's documents, LlamaIndex's nodes and their like become items of evidence."""
    items = row.get("evidence")
    items = items if isinstance(items, list) else listed(items)
    if not any(map(_is_foreign, items)):
        return row
    read = [(passage(it) or it) if _is_foreign(it) else it for it in items]
    changed = [at for at, (old, new) in enumerate(zip(items, read, strict=True)) if old is not new]
    for at, item in zip(changed, named(read[at] for at in changed), strict=True):
        read[at] = item
    return {**row, "evidence": read}


def leftovers(row: Fields, ignored: tuple[str, ...]) -> Iterator[str]:
    """Notices about a record that has an answer to judge."""
    if row.get("answer") is None:
        return
    items = listed(row.get("evidence"))
    for item in items:
        if isinstance(item, dict) and not item.get("text") and not get(item, *_CONTENT):
            yield notices.NO_CONTENT
        elif isinstance(item, str) and len(item) < 200 and _FILE_NAME.fullmatch(item):
            yield notices.FILE_NAME
    has_some = bool(items) or get(row, "images", "image") is not None
    for column, value in row.items():
        if column in _FIELDS or column in ignored:
            continue
        inner = value.items() if isinstance(value, dict) else ()
        for path, name, it in [
            (column, column, value),
            *((f"{column}.{k}", k, v) for k, v in inner),
        ]:
            field = _looks_like(spelling(str(name)), it)
            if field == "evidence" or (field and not has_some):
                yield notices.unused_column(str(path), field)
                break


def _is_foreign(item: Any) -> bool:
    if isinstance(item, dict):
        return (len(item) > 1 or "id" not in item) and (
            _CONTENT.isdisjoint(item) or "class_name" in item or "id_" in item
        )
    return isinstance(item, list | tuple)


@lru_cache(maxsize=4096)
def _named_as(name: str) -> str | None:
    patterns = {"nothing": _NOT_SHOWN, "evidence": _PASSAGES, "images": _PICTURES}
    return next((kind for kind, pattern in patterns.items() if pattern.fullmatch(name)), None)


def _looks_like(name: str, value: Any) -> str | None:
    if not isinstance(value, str | list | dict) or (named_as := _named_as(name)) == "nothing":
        return None
    if not named_as and not isinstance(value, list):
        return None
    is_named = named_as == "evidence"
    first = next(iter(listed(parsed(value))), None)
    if isinstance(first, str) and names_picture(first, None):
        return "evidence" if is_named else "images"
    if is_named and (isinstance(first, dict) or (isinstance(first, str) and " " in first.strip())):
        return "evidence"
    return "evidence" if get(first, "page_content", "node") else None
