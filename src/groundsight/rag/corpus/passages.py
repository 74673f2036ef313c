"""Cuts long text into passages."""

import math
import re

_BREAKS = tuple(map(re.compile, (r"\n\s*\n", r"[.!?]\s+|[。！？]", r"\n", r"\s+")))
"""Where a text is cut, best first."""


def cut(text: str, longest: int) -> list[str]:
    """All of `text`, in parts of similar length, none over `longest` characters."""
    text, parts, start = text.strip(), [], 0
    while (left := len(text) - start) > longest:
        even = left // math.ceil(left / longest)
        end = _best_break(text, start + even // 2, start + even, start + longest)
        parts.append(text[start:end].strip())
        start = end
    return [part for part in (*parts, text[start:].strip()) if part]


def _best_break(text: str, earliest: int, ideal: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, earliest, latest)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return latest
