"""Checks a model's quote against the passages, and turns its box into pixels."""

import re
from collections.abc import Sequence

from groundsight.core.check import Ground, Piece
from groundsight.core.record import Box

BoxOrder = tuple[str, str, str, str]
ACROSS_FIRST: BoxOrder = ("left", "top", "right", "bottom")
DOWN_FIRST: BoxOrder = ("top", "left", "bottom", "right")
"""The order that Gemini is trained to give."""

_SCALE = 1000
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
_PLAIN_MARKS = str.maketrans("‘’“”–—−", "''\"\"---")


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """Where `quote` stands in `text`, whatever the case, spacing and style of quotation marks."""
    words = quote.translate(_PLAIN_MARKS).strip().strip("\"'").rstrip(".").split()
    if not words:
        return None
    # "5 m" is not found in "15 m". Scripts without spaces have no such edges to respect.
    opening = "(?<![a-z0-9])" if re.match("[a-zA-Z0-9]", words[0]) else ""
    closing = "(?![a-z0-9])" if re.match("[a-zA-Z0-9]", words[-1][-1]) else ""
    pattern = opening + r"\s+".join(map(re.escape, words)) + closing
    found = re.search(pattern, text.translate(_PLAIN_MARKS), re.IGNORECASE)
    return found.span() if found else None


def at_fault(stretches: Sequence[str], claim: str) -> tuple[tuple[int, int], ...]:
    """Where these words stand in the claim. Any that it lacks, or all of it, say nothing."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(filter(None, (locate(stretch, claim) for stretch in stretches))):
        if spans and start <= spans[-1][1]:
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return () if spans == [locate(claim, claim)] else tuple(spans)


def quoted(quote: str, evidence: Sequence[Piece], named: int | None) -> list[Ground]:
    """The passages' own words for each stretch of the quote; nothing if any was made up."""
    order = sorted(range(len(evidence)), key=lambda position: position != named)

    def find(stretch: str) -> Ground | None:
        for position in order:
            for text in (evidence[position].text, evidence[position].title):
                if text and (span := locate(stretch, text)):
                    return Ground(position, text[span[0] : span[1]])
        return None

    if whole := find(quote):
        return [whole]
    stretches = [find(stretch) for stretch in _ELLIPSIS.split(quote) if stretch.strip()]
    return [ground for ground in stretches if ground] if all(stretches) else []


def region(box: object, order: BoxOrder, size: tuple[int, int]) -> Box | None:
    """Reads `box` in the one convention that the prompt declared, or not at all."""
    if not isinstance(box, list) or len(box) != len(order):
        return None
    if not all(type(value) in (int, float) and 0 <= value <= _SCALE for value in box):
        return None
    if max(box) <= 1:  # fractions of the picture, which is another convention
        return None
    edges = dict(zip(order, box, strict=True))
    left, right = (edges[name] * size[0] / _SCALE for name in ("left", "right"))
    top, bottom = (edges[name] * size[1] / _SCALE for name in ("top", "bottom"))
    if left >= right or top >= bottom:
        return None
    return round(left, 1), round(top, 1), round(right - left, 1), round(bottom - top, 1)
