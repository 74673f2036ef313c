"""Items of evidence from whatever a retriever or a tool returned."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from groundsight.core.patterns import lazy_regex
from groundsight.core.picture_sources import SUFFIXES, is_inline, is_url
from groundsight.readers.columns import spelling
from groundsight.readers.logs.media import media_of
from groundsight.readers.logs.values import Fields, as_text, get, get_text, parsed, unwrapped

_TEXTS = (
    *("page_content", "text", "content", "snippet", "chunk", "chunk_text", "passage", "body"),
    *("document", "context", "excerpt", "contents", "raw_content", "markdown"),
)
_PICTURES = ("image", "image_path", "image_base64", "image_url", "screenshot")
_SOURCES = ("source", "file_name", "filename", "file_path", "url", "uri", "link")
_INNER = ("node", "_source", "payload", "entity", "document", "retrieved_context", "web", "maps")
_BOOKKEEPING = lazy_regex(
    r"(?:.*_)?(?:ids?|id_|scores?|rank|index|idx|distances?|embeddings?|metadatas?|meta|type|page"
    r"|title|source|url|uri|link|filename|similarity|relevance|position|query|chunk|marker)"
    r"|file_name|file_path|page_(?:number|label)|attributes|included|success"
)
_LISTS = lazy_regex(
    r"(?:.*_)?(?:results?|documents|docs|passages|chunks|hits|matches|nodes|contexts?|sources"
    r"|snippets|items|data|output|points|organic)"
)


def passages(value: Any) -> list[Fields]:
    """One item for each passage in a list. Other data stays whole, as JSON, so tables survive."""
    value = unwrapped(parsed(value))
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], list):  # the results of one query of a batch
            return passages(value[0])
        items = [passage(item) for item in value]
        if any(items) or not value:
            return [it or {"text": as_text(data)} for it, data in zip(items, value, strict=True)]
    elif isinstance(value, dict) and (found := _within(value)) is not None:
        return found
    if value is None or value == "":
        return []
    return [passage(value) or {"text": as_text(value)}]


def passage(item: Any) -> Fields | None:
    """None unless `item` is text, or an object with a passage or a picture in it."""
    if isinstance(item, str):
        return {"image" if is_inline(item) else "text": item}
    if isinstance(item, list) and len(item) == 2 and isinstance(item[0], dict):
        return passage(item[0]) if isinstance(item[1], int | float) else None  # with its score
    item = unwrapped(item)
    if not isinstance(item, dict):
        return None
    if item.keys() <= {"id", "data"} and isinstance(item.get("data"), dict):  # as Cohere takes it
        item = {**item["data"], "id": item.get("id", item["data"].get("id"))}
    while isinstance(inner := get(item, *_INNER), dict):
        item = {"id": get(item, "id", "_id"), **unwrapped(inner)}
    about = parsed(get(item, "metadata", "meta", "extra_info"))
    text = get_text(item, *_TEXTS) or get_text(get(item, "text_resource"), "text")
    text, picture = text or get_text(about, *_TEXTS), _picture(item) or _picture(about)
    if text and is_inline(text):
        text, picture = None, text
    if not text and not picture:
        return None
    return {**describing(item, about), "text": text, "image": picture}


def describing(item: Any, about: Any = None) -> Fields:
    """What an item is called, and where it is from."""

    def either(*names: str) -> Any:
        values = (get(holder, name) for name in names for holder in (item, about))
        return next((value for value in values if isinstance(value, str | int)), None)

    return {
        "id": get(item, "id", "id_", "node_id", "doc_id", "chunk_id"),
        "title": either("title"),
        "source": either(*(_SOURCES[4:] if get(item, "url") else _SOURCES)),
        "page": either("page_label", "page_number", "page"),
        "marker": get(item, "marker"),
    }


def tool_passages(value: Any) -> list[Fields]:
    """As `passages`, with the fields that stand beside a passage, since the model saw them too."""
    value = parsed(value)
    found = passages(value)
    items = value if isinstance(value, list) else [value]
    if len(items) == len(found):
        for item, it in zip(items, found, strict=True):
            if isinstance(item, dict) and (text := it.get("text")) and text in item.values():
                rest = _beside(item, [text, it.get("image")]) if "class_name" not in item else {}
                it["text"] = f"{text}\n{as_text(rest)}" if rest else text
    return found


def named(items: Iterable[Fields]) -> list[Fields]:
    """Copies without empty fields. Each has an id of its own: the tool's, else its source's."""
    copies, seen = [], Counter[str]()
    for rank, item in enumerate(items, 1):
        copy = {key: it for key, it in item.items() if it is not None and not key.startswith("_")}
        name = str(copy.get("id", copy.get("source", ""))) or None
        if name is not None:
            seen[name] += 1
            copy["id"] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        elif "image" not in copy or is_inline(str(copy["image"])):
            seen[str(rank)] += 1
            if seen[str(rank)] > 1:
                copy["id"] = f"{rank} ({seen[str(rank)]})"
        copies.append(copy)
    return copies


def _within(value: Fields) -> list[Fields] | None:
    """The list in `{"results": [...]}`, and then whatever stands beside it."""
    for key, inner in value.items():
        if not _LISTS.fullmatch(spelling(str(key))) or not isinstance(inner, list | dict):
            continue
        found = tool_passages(inner) if isinstance(inner, list) else _within(inner)
        if found is not None and found != [{"text": as_text(inner)}]:
            rest = _beside(value, [inner])
            return found + [{"text": as_text(rest)}] * bool(rest)
    return None


def _beside(item: Fields, taken: list[Any]) -> Fields:
    return {
        key: it
        for key, it in item.items()
        if it not in (None, "", [], {}, *taken) and not _BOOKKEEPING.fullmatch(spelling(str(key)))
    }


def _picture(item: Any) -> Any:
    """An address is left alone outside a picture's own node, as models are not shown it."""
    if not isinstance(item, dict):
        return None
    if resource := get(item, "image_resource"):
        return media_of(resource).content
    is_node = "image_mimetype" in item or "id_" in item
    for value in (get(item, name) for name in _PICTURES):
        if isinstance(value, str):
            is_file = value.lower().endswith(SUFFIXES) and not is_url(value)
            if is_node or is_file or is_inline(value):
                return value
        elif not isinstance(value, int | float | list | dict | None):
            return value
    return None
