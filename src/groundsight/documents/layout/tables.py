"""Finds where a page's tables are: around columns of figures, or between rules of one length."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from groundsight.documents.layout.cells import is_value, read_table
from groundsight.documents.layout.phrases import Phrase, joined, rows_of, without
from groundsight.documents.layout.rules import Rule
from groundsight.documents.parts import Table


def find_tables(
    phrases: Sequence[Phrase], prose: set[Phrase], rules: Sequence[Rule]
) -> tuple[list[Table], list[Phrase]]:
    """The tables from the top down, and the phrases that are in none of them."""
    tables: list[Table] = []
    free = [phrase for phrase in phrases if phrase.is_level]

    def read(body: Sequence[Phrase], is_ruled: bool) -> None:
        nonlocal free
        if body and set(body) <= set(free):
            found, taken = read_table(body, without(free, body), prose, rules, is_ruled)
            tables.extend(found)
            free = without(free, taken)

    for values in sorted(_figure_groups(free, prose), key=len, reverse=True):
        if len(values := [value for value in values if value in free]) > 1:
            read(_widened(values, [p for p in free if p not in prose], rules), is_ruled=False)
    for body in list(_ruled_areas(free, rules)):
        read(body, is_ruled=True)
    tables.sort(key=lambda table: table.box[1] if table.box else 0)
    return tables, free + [phrase for phrase in phrases if not phrase.is_level]


def _stacks(phrases: Sequence[Phrase], prose: set[Phrase]) -> list[list[Phrase]]:
    """Values that stand one under another, with no words between them."""
    ordered = sorted(phrases, key=lambda phrase: phrase.y)
    stacks: dict[Phrase, list[Phrase]] = {}
    for n, value in enumerate(ordered):
        if value in prose or not is_value(value):
            continue
        above = next((p for p in reversed(ordered[:n]) if p.overlap(value) > 0), None)
        fits = (
            above in stacks
            and above is not None
            and value.y - above.y < 7 * value.size
            and above.misalignment(value) < 0.8 * value.size
            and max(above.size, value.size) < 1.7 * min(above.size, value.size)
        )
        stacks[value] = [*stacks.pop(above), value] if above and fits else [value]
    return list(stacks.values())


def _figure_groups(phrases: Sequence[Phrase], prose: set[Phrase]) -> list[list[Phrase]]:
    """The values of the stacks that share their rows."""
    stacks = _stacks(phrases, prose)
    place = {value: n for n, stack in enumerate(stacks) for value in stack}
    shared: dict[tuple[int, int], list[bool]] = {}
    for row in rows_of(phrases):
        values = [n for n, phrase in enumerate(row) if phrase in place]
        for a, b in pairwise(values):
            if not prose.intersection(row[a:b]):
                shared.setdefault((place[row[a]], place[row[b]]), []).append(b == a + 1)
    groups = [[n] for n in range(len(stacks))]
    for (a, b), adjacent in shared.items():
        fewer, more = sorted((len(stacks[a]), len(stacks[b])))
        # With words between them, they may be of two tables that stand side by side.
        needed = min(2, fewer) if all(adjacent) else max(2, 0.7 * more)
        if len(adjacent) >= needed and more > 1 and groups[a] is not groups[b]:
            merged = groups[a] + groups[b]
            for n in merged:
                groups[n] = merged
    distinct = {id(group): group for group in groups}.values()
    return [[value for n in group for value in stacks[n]] for group in distinct]


def _widened(
    values: Sequence[Phrase], phrases: Sequence[Phrase], rules: Sequence[Rule]
) -> list[Phrase]:
    """The values, with the columns of words beside and between them."""
    area, rows = joined(values), [row[0] for row in rows_of(values)]
    band = [p for p in phrases if area.top - area.size / 4 < p.y < area.bottom + area.size / 4]
    left, right = area.left, area.right
    across = [
        rule
        for rule in rules
        if area.top - 3 * area.size < rule.y < area.bottom + area.size
        and rule.left < left + area.size
        and rule.right > right - area.size
    ]
    for is_left in (True, False):
        while column := _next_column(band, rows, left, right, is_left):
            found = joined(column)
            gap = left - found.right if is_left else found.left - right
            is_label = is_left and left == area.left and not _has_labels(rows, band, area)
            within = [p for p in band if found.left <= p.x <= found.right]
            aligned = sum(any(p.is_beside(row) for row in rows) for p in within) / len(within)
            is_near = gap < max(4 * area.size, (right - left) / 2)
            is_full = len(column) >= (0.25 if is_left else 0.6) * len(rows) and len(column) > 1
            if len(across) > 1:
                belongs = sum(rule.left < found.x < rule.right for rule in across) > 1 and is_full
            else:
                belongs = is_near and is_full and (aligned >= 0.6 or gap < 2 * area.size)
            if not (is_label or belongs):
                break
            left, right = min(left, found.left), max(right, found.right)
    body = [p for p in band if left <= p.x <= right]
    # The last row's label may wrap below its figures.
    last = [p for p in body if p.bottom > area.bottom - area.size and not is_value(p)]
    return body + [
        p
        for p in without(phrases, body)
        if re.match(r"[a-z(](?!\w{0,3}\) )", p.text)
        and any(0 < p.y - q.y < 1.2 * p.size and p.misalignment(q) < p.size for q in last)
        and p.width < area.width + 6 * p.size
    ]


def _has_labels(rows: Sequence[Phrase], band: Sequence[Phrase], area: Phrase) -> bool:
    """Whether the first column is of dates or ranges, or a column of names lies within."""
    inner = [p for p in band if area.left < p.x < area.right and not is_value(p)]
    is_wide = area.width > 2 * median(row.width for row in rows) + area.size
    return is_wide and (
        len(inner) >= len(rows) or 2 * sum(not row.is_figure for row in rows) > 1.5 * len(rows)
    )


def _next_column(
    band: Sequence[Phrase], rows: Sequence[Phrase], left: float, right: float, is_left: bool
) -> list[Phrase]:
    """The phrase that comes next in each row, without those that lie beyond the others."""
    outside = [p for p in band if (p.x < left if is_left else p.x > right)]
    nearest = []
    for row in rows:
        if beside := [p for p in outside if abs(p.y - row.y) < 0.7 * row.size]:
            nearest.append(min(beside, key=lambda p: -p.right if is_left else p.left))
    if not nearest:
        return []
    typical = max(nearest, key=lambda p: sum(p.overlap(other) > 0 for other in nearest))
    return [p for p in nearest if p.overlap(typical) > 0]


def _ruled_areas(phrases: Sequence[Phrase], rules: Sequence[Rule]) -> Iterator[list[Phrase]]:
    """What stands in columns between three or more rules of one length."""
    pending = list(rules)
    while pending:
        first = pending[0]
        alike = [r for r in pending if abs(r.left - first.left) + abs(r.right - first.right) < 12]
        pending = [rule for rule in pending if rule not in alike]
        bands: list[list[Phrase]] = []
        for top, bottom in pairwise([*alike, None]):
            assert top
            band = [
                p
                for p in phrases
                if bottom and top.y < p.y < bottom.y and top.left < p.x < top.right
            ]
            rows = rows_of(band)
            if band and 3 * sum(len(row) > 1 for row in rows) >= len(rows):
                bands.append(band)
            elif band or not bottom:
                if len(bands) > 1:
                    yield [phrase for band in bands for phrase in band]
                bands = []
