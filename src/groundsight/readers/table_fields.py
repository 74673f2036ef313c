"""Makes a record's lists and objects from the flat cells of a table's row."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.patterns import lazy_regex
from groundsight.readers.cells import split_ids, split_names, split_pictures, unpack
from groundsight.readers.columns import FIELDS, NUMBERED, spelling
from groundsight.readers.logs.values import Fields, parsed

_LISTS = (
    *("image", "images", "evidence", "references", "facts"),
    *("relevant", "detected_objects", "image_regions", "tags"),
    *("earlier_turns", "native_citations"),
)
_PRINTED_OBJECTS = lazy_regex(r"[\s\[(]*\w+\(\w+=")
"""Such as `[Document(page_content=…)]`."""
_PLURALS = {"image": "images", "evidence": "evidence", "reference": "references", "fact": "facts"}


def gather_columns(row: Fields, without: Collection[str] = ()) -> Fields:
    """Joins `image`, `image 2` into a list, and `tags.model`, `tags.topic` into the tags.

    The fields in `without` stay as they are.
    """
    gathered: Fields = {}
    lists: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    tags = {}
    for column, cell in row.items():
        name = spelling(str(column))
        if (numbered := NUMBERED.fullmatch(name)) and _PLURALS[numbered[1]] not in without:
            lists[numbered[1]].append((int(numbered[2]), cell))
        elif not name.startswith("tags."):
            gathered[column] = cell
        elif not _is_blank(cell):
            tags[column.strip()[len("tags.") :]] = cell
    if "image" in gathered and "images" in gathered:
        lists.setdefault("image", [])
    for singular, cells in lists.items():
        field = _PLURALS[singular]
        bare = [column for column in gathered if spelling(str(column)) in (singular, field)]
        gathered[field] = _joined(field, [gathered.pop(column) for column in bare], cells)
    if tags:
        own = unpack(gathered.get("tags"))
        gathered["tags"] = (own if isinstance(own, dict) else {}) | tags
    return gathered


def unpack_cells(row: Fields) -> Fields:
    """An empty cell means "not given", except that an empty answer is an answer."""
    row = {
        key: it
        for key, it in row.items()
        if key == "answer" or key not in FIELDS or not _is_blank(it)
    }
    if isinstance(row.get("id"), str):
        row["id"] = row["id"].strip()
    return row | {field: _unpacked(field, row[field]) for field in _LISTS if field in row}


def _joined(field: str, bare: list[Any], numbered: list[tuple[int, Any]]) -> list[Any]:
    """The items of the columns without a number come first."""
    items = []
    for value in (_unpacked(field, cell) for cell in bare if not _is_blank(cell)):
        items += [it for it in (value if isinstance(value, list) else [value]) if it not in items]
    numbered = sorted(numbered, key=lambda pair: pair[0])
    if bare and not items and numbered and numbered[0][0] > 1:
        items.append("")
    for _, cell in numbered:
        is_file = field == "evidence" and isinstance(cell, str) and cell.startswith('{"file"')
        items.append(unpack(cell) if is_file else cell)
    while items and _is_blank(items[-1]):
        items.pop()
    # A gap in the evidence stays, so that `[3]` still means the third.
    return [it or "" for it in items if field == "evidence" or not _is_blank(it)]


def _unpacked(field: str, cell: Any) -> Any:
    try:
        return _read(field, cell) if isinstance(cell, str) else cell
    except RecordError as error:
        raise RecordError(f"field {field}: {error}") from None


def _read(field: str, cell: str) -> Any:
    value = parsed(cell) if field == "evidence" and _PRINTED_OBJECTS.match(cell) else cell
    value = unpack(value, has_paths=field in ("image", "images", "relevant"))
    if not isinstance(value, str):
        return value
    if field in ("relevant", "detected_objects"):
        return split_ids(value)
    if field == "tags":
        pairs = [name.partition("=") for name in split_names(value)]
        if all(equals for _, equals, _ in pairs):
            return {name.strip(): text.strip() for name, _, text in pairs}
        return {"tag": value}
    return split_pictures(value) if field in ("image", "images", "evidence") else value


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
