"""Finds the JSON in an answer, and each of its values with the keys that lead to it.

`json` gives no offsets and refuses what models often write: single quotes, a trailing comma, or
a document that was cut off.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from groundsight.core.claim import Span
from groundsight.core.patterns import lazy_regex
from groundsight.text.fences import outside_code

DEEPEST = 50
_OPENING = lazy_regex(
    r"(?P<fence>(?:```|~~~)(?i:(?:nd)?json[c5l]?|(?:js|javascript|python)(?=\s*+\{))?\s*+)?"
    r"(?P<data>(?:\[\s*+)?\{\s*+[\"'][^\n]{0,200}?[\"']\s*+:|(?(fence)(?:\[|\{\s*+\w++\s*+:)|(?!)))"
)
_TOKEN = lazy_regex(
    r"(?:[\s,]|//[^\n]*+)*+(?:(?P<mark>[\[\]{}])|(?P<value>\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\\n]"
    r"|\\.)*+'"
    r"|-?\d[\d.eE+-]*+|(?i:true|false|null|none)\b|\w++(?=\s*+:))(?P<colon>\s*+:)?)",
    re.S,
)
_CLOSING_FENCE = lazy_regex(r"\s*+(?:```|~~~)")
_NEXT_LINE = lazy_regex(r"[\s,]*+\{")
_NAMING_KEY = lazy_regex(r"name|title|label|item|description|year|date|month|quarter", re.I)


@dataclass(frozen=True, slots=True)
class Atom:
    """A key or a value. Its span leaves out the quotation marks."""

    text: str
    start: int
    end: int
    is_string: bool


@dataclass(frozen=True, slots=True)
class Value:
    atom: Atom
    key: str
    path: tuple[Atom, ...]
    """The keys above it. An object in a list is named by one of its values."""


@dataclass(slots=True)
class Container:
    is_list: bool
    members: list[tuple[Atom | None, "Atom | Container"]] = field(default_factory=list)


def find_json(answer: str) -> Iterator[tuple[Span, list[Value]]]:
    """Each document, with its fence if it has one. JSON within other code is left alone."""
    if "{" not in answer and "```" not in answer and "~~~" not in answer:
        return
    prose, position = outside_code(answer), 0
    while opening := _OPENING.search(answer, position):
        root, end, is_whole = _parse(answer, opening.start("data"))
        while opening["fence"] and is_whole and _NEXT_LINE.match(answer, end):  # JSON Lines
            line, end, is_whole = _parse(answer, end)
            root.members += line.members
            root.is_list = True
        position = max(end, opening.end())
        closing = _CLOSING_FENCE.match(answer, end) if opening["fence"] else None
        is_cut_off = "\n" not in answer[end : end + 1_000].strip() and len(answer) - end < 1_000
        is_code = not opening["fence"] and not any(a <= opening.start() < b for a, b in prose)
        if not is_code and (is_whole or is_cut_off or opening["fence"]):
            position = (
                closing.end()
                if closing
                else position
                if is_whole or not is_cut_off
                else len(answer)
            )
            start = opening.start() if closing or is_cut_off else opening.start("data")
            ticks = answer[start - 1 : start] == answer[position : position + 1] == "`"
            yield (start - ticks, position + ticks), list(values_of(root))


def values_of(root: Container) -> Iterator[Value]:
    return _values(root, "", (), in_list=False)


def _parse(answer: str, position: int) -> tuple[Container, int, bool]:
    """The document that starts at `position`, where it ends, and whether it was closed."""
    root = Container(is_list=False)
    stack, key = [root], None
    while (token := _TOKEN.match(answer, position)) and len(stack) < DEEPEST:
        position = token.end()
        if token["colon"]:
            key = _atom(token)
            continue
        if token["value"]:
            stack[-1].members.append((key, _atom(token)))
        elif token["mark"] in "[{":
            stack[-1].members.append((key, inner := Container(token["mark"] == "[")))
            stack.append(inner)
        else:
            stack.pop()
        key = None
        if len(stack) <= 1:
            return root, position, True
    return root, position, False


def _atom(token: re.Match[str]) -> Atom:
    written, (start, end) = token["value"], token.span("value")
    if written[0] not in "\"'":
        return Atom(written, start, end, is_string=False)
    try:
        text = json.loads(f'"{written[1:-1]}"', strict=False).encode(errors="replace").decode()
    except ValueError:
        text = written[1:-1]
    return Atom(" ".join(text.split()), start + 1, end - 1, is_string=True)


def _values(node: Container, key: str, path: tuple[Atom, ...], in_list: bool) -> Iterator[Value]:
    name = _name(node) if in_list and not node.is_list else None
    for own, member in node.members:
        above = (*path, *filter(None, [name if member is not name else None, own]))
        if isinstance(member, Atom):
            yield Value(member, own.text if own else key, above)
        else:
            yield from _values(member, own.text if own else key, above, node.is_list)


def _name(node: Container) -> Atom | None:
    short = [
        (key, member)
        for key, member in node.members
        if key and isinstance(member, Atom) and 0 < len(member.text) <= 80
    ]
    named = [member for key, member in short if _NAMING_KEY.search(key.text)]
    return next(iter(named or [member for _, member in short if member.is_string]), None)
