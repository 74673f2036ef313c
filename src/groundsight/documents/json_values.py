"""Reads JSON as labels with their values, and each list of like records as a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from groundsight.documents.parts import Cell, Document, Row, Table

_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{3})(?=[A-Z][a-z])")
_LONGEST_CELL = 200


def read_json(text: str) -> Document | None:
    """None unless the whole text is a JSON object or array, fenced or not, or JSON Lines."""
    body = text.strip("\ufeff \t\r\n").removeprefix("```json").strip("`\r\n ")
    if body[:1] not in ("{", "["):
        return None
    for candidate in (body, "[" + re.sub(r"\}\s*\n\s*\{", "},{", body) + "]"):
        try:
            # Numbers stay as they were written, since "4.50" says how precise it is.
            parts = list(_parts(json.loads(candidate, parse_float=str, parse_int=str), ()))
        except (ValueError, RecursionError):
            continue
        pairs = tuple(part for part in parts if isinstance(part, Row) and part.headers)
        tables = [Table(((),), pairs)] if pairs else []
        tables += [part for part in parts if isinstance(part, Table)]
        return Document(tables=tuple(tables)) if tables else None
    return None


def _parts(value: Any, path: tuple[str, ...]) -> Iterator[Row | Table]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _parts(item, (*path, _label(key)))
    elif not isinstance(value, list) or all(map(_is_short, value)):
        yield Row(path, (Cell(_text(value)),))
    elif len(value) > 1 and len(keys := _shared_keys(value)) > 1:
        yield Table(
            tuple((_label(key),) for key in keys[1:]),
            tuple(
                Row((_text(each[keys[0]]),), tuple(Cell(_text(each.get(k, ""))) for k in keys[1:]))
                for each in value
            ),
            title=" ".join(path) or None,
            row_heading=_label(keys[0]),
        )
    else:
        for n, item in enumerate(value, 1):
            yield from _parts(item, (*path, f"#{n}") if len(value) > 1 else path)


def _shared_keys(records: list[Any]) -> list[str]:
    """The keys of flat records that all have the first; none for any other list."""
    if not all(isinstance(each, dict) and all(map(_is_short, each.values())) for each in records):
        return []
    keys = list(dict.fromkeys(key for each in records for key in each))
    return keys if keys and all(keys[0] in each for each in records) else []


def _is_short(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(_text(value)) <= _LONGEST_CELL


def _label(key: str) -> str:
    return _WORD_BREAK.sub(" ", key).strip()


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return value if isinstance(value, str) else json.dumps(value)
