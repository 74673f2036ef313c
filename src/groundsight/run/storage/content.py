"""What a stored record holds, read leniently: a record that failed must still be shown."""

from dataclasses import dataclass, field
from typing import Any

from groundsight.core import strict_json
from groundsight.core.results import PictureResult
from groundsight.run.storage.folder import Line


@dataclass(frozen=True)
class Item:
    """One of the question's pictures, or one retrieved item."""

    id: str
    rank: int | None = None
    """Its place in `evidence`, from 1; None for a picture that came with the question."""
    text: str = ""
    title: str = ""
    marker: str = ""
    source: str = ""
    """Its picture as the record gave it: a path, or the data itself."""
    digest: str | None = None
    """Of its picture, if the run read it."""
    size: tuple[int, int] | None = None


@dataclass(frozen=True)
class Content:
    question: str
    answer: str
    images: list[Item] = field(default_factory=list)
    evidence: list[Item] = field(default_factory=list)
    references: list[str] = field(default_factory=list)


def content_of(line: Line, most_items: int | None = None) -> Content:
    record = line.record
    pictures = line.result.get("pictures", [])[::-1]  # so that an item's first one stands for it
    read = {(it["field"], it["position"]): it for it in pictures}
    images = listed(record.get("images") or record.get("image"))
    return Content(
        as_text(record.get("question")),
        as_text(record.get("answer")),
        [_item({"image": it}, at, None, read.get(("images", at))) for at, it in enumerate(images)],
        [
            _item(it, at, at + 1, read.get(("evidence", at)))
            for at, it in enumerate(listed(record.get("evidence"))[:most_items])
        ],
        [as_text(reference) for reference in listed(record.get("references"))],
    )


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else strict_json.dumps(value)


def listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def _item(given: Any, position: int, rank: int | None, picture: PictureResult | None) -> Item:
    if not isinstance(given, dict):
        given = {"image" if picture else "text": given}
    source = as_text(given.get("image"))
    path = source if len(source) < 500 and not source.startswith("data:") else ""
    name = as_text(given.get("id")) or path or (str(rank) if rank else f"images[{position}]")
    return Item(
        picture["id"] if picture else name,
        rank,
        as_text(given.get("text")),
        as_text(given.get("title")),
        as_text(given.get("marker")),
        source,
        picture["digest"] if picture else None,
        (int(picture["size"][0]), int(picture["size"][1])) if picture else None,
    )
