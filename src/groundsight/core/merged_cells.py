"""Lays an HTML table out as a grid, with each merged cell in every place that it covers."""

from collections.abc import Callable, Sequence
from typing import Any

_WIDEST_SPAN = 100


def grid_of(rows: Sequence[Sequence[Any]], text_of: Callable[[Any], str]) -> list[list[str]]:
    """`rows` holds each row's `td` and `th` elements."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for y, elements in enumerate(rows):
        x = 0
        for element in elements:
            while x in grid[y]:
                x += 1
            cells = dict.fromkeys(range(x, x + _span(element, "colspan")), text_of(element))
            for row in grid[y : y + _span(element, "rowspan")]:
                row.update(cells)
    return [[row.get(x, "") for x in range(max(row, default=0) + 1)] for row in grid]


def _span(element: Any, name: str) -> int:
    given = element.get(name, "").strip()
    return min(int(given[:4]), _WIDEST_SPAN) or 1 if given.isdecimal() else 1
