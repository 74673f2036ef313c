"""Cuts long text into passages."""

import math
import re

_BREAKS = tuple(map(re.compile, (r"\n\s*\n", r"[.!?]\s+|[。！？]", r"\n", r"\s+")))
"""Where a text is cut, best first."""
_TABLE = re.compile(r"^(\|.*\n\|[-:| ]+\n)(?:\|.*\n?)+", re.M)


def cut(text: str, longest: int) -> list[str]:
    """All of `text`, in parts of similar length, none over `longest` characters."""
    text, parts, start = text.strip(), [], 0
    while (left := len(text) - start) > longest:
        even = left // math.ceil(left / longest)
        end = _best_break(text, start + even // 2, start + even, start + longest)
        parts.append(text[start:end].strip())
        start = end
    return [part for part in (*parts, text[start:].strip()) if part]


def cut_between_rows(text: str, longest: int) -> list[str]:
    """As `cut`, but a Markdown table stays whole. One that cannot repeats its header."""
    if len(text) <= longest:
        return cut(text, longest)
    parts: list[str] = []
    at = 0
    for table in _TABLE.finditer(text):
        _append(parts, cut(text[at : table.start()], longest), longest)
        header, rows = table[1], [""]
        for row in table[0][len(header) :].splitlines(keepends=True):
            if rows[-1] and len(header + rows[-1] + row) > longest:
                rows.append("")
            rows[-1] += row
        _append(parts, [(header + it).strip() for it in rows], longest)
        at = table.end()
    _append(parts, cut(text[at:], longest), longest)
    return parts


def _append(parts: list[str], more: list[str], longest: int) -> None:
    """The first joins the last part if there is room, or if that is only a heading."""
    if parts and more and (len(parts[-1] + more[0]) < longest or len(parts[-1]) < longest // 10):
        parts[-1] += f"\n\n{more.pop(0)}"
    parts += more


def _best_break(text: str, earliest: int, ideal: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, earliest, latest)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return latest
