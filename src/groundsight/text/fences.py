"""Where an answer's fenced code is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from groundsight.core.patterns import lazy_regex
from groundsight.text.sentences import Span

_FENCE = lazy_regex(
    r"^[ \t>]*+(?P<mark>`{3,}+|~{3,}+)(?P<language>[^`\n]*+)$|(?<=[^`\s])(?P<close>```)[ \t\r]*+$",
    re.M,
)
_PROSE = ("markdown", "md")
_UNNAMED = ("", "text", "txt", "plain", "plaintext")
_STATES = lazy_regex(
    r"(?:[-*] )?\w[^:=;{}<>\"]{0,40}+:(?: [^=;{}<>]++)?|\|.*\|"
    r"|[-−]?[$€£]?\d[\d,.]*+ ?(?:%|\w{1,12})?"
    r"|[A-Z][^=;{}<>_]*\."
)
"""A line that is a field, a row of a table, an amount or a sentence."""


@dataclass(frozen=True, slots=True)
class Fence:
    language: str
    span: Span
    body: Span


def fences(answer: str) -> Iterator[Fence]:
    """One that was cut off runs to the end."""
    if "```" not in answer and "~~~" not in answer:
        return
    opening: re.Match[str] | None = None
    for mark in _FENCE.finditer(answer):
        if opening is None:
            opening = mark if mark["mark"] else None
        elif (mark["mark"] or mark["close"]).startswith(opening["mark"]):
            yield _fence(opening, *mark.span())
            opening = None
    if opening:
        yield _fence(opening, len(answer), len(answer))


def outside_code(answer: str) -> list[Span]:
    """Of a fence that holds prose, only the fence's own lines are left out."""
    edges = [0]
    for fence in fences(answer):
        start, end = fence.span
        edges += [start, *fence.body, end] if _is_prose(answer, fence) else [start, end]
    edges.append(len(answer))
    return list(zip(edges[::2], edges[1::2], strict=True))


def _fence(opening: re.Match[str], closing: int, end: int) -> Fence:
    language = opening["language"].strip().lower()
    return Fence(language, (opening.start(), end), (opening.end(), closing))


def _is_prose(answer: str, fence: Fence) -> bool:
    if fence.language not in _UNNAMED:
        return fence.language in _PROSE
    lines = [line.strip() for line in answer[slice(*fence.body)].splitlines() if line.strip()]
    return all(map(_STATES.fullmatch, lines)) and not all(it.endswith(":") for it in lines)
