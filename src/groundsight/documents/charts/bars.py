"""Reads bar charts: upright or on their side, plain, grouped or stacked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from groundsight.documents.charts.axes import Axis, axis_beside
from groundsight.documents.charts.bar_values import Values, bar_values
from groundsight.documents.charts.canvas import Canvas, Colour, Region, difference, window
from groundsight.documents.charts.categories import (
    Category,
    categories_below,
    categories_beside,
    number_at,
)
from groundsight.documents.charts.figures import figures_in
from groundsight.documents.charts.legends import Key, coloured_labels, named
from groundsight.documents.charts.series import Reading, plot_of
from groundsight.documents.charts.stacks import Stack, bar_sets
from groundsight.documents.layout.paragraphs import as_one, paragraphs_of
from groundsight.documents.layout.phrases import YEAR, Phrase, rows_of, without
from groundsight.documents.parts import Cell, Row

_SAME_COLOUR = 7


def read_bars(canvas: Canvas, axes: Sequence[Axis], keys: Sequence[Key]) -> Iterator[Reading]:
    """Those whose bars rise on this canvas."""
    for base, stacks in bar_sets(canvas, axes):
        if reading := _read(canvas, base, stacks, axes, keys):
            yield reading


def _read(
    canvas: Canvas, base: float, stacks: list[Stack], axes: Sequence[Axis], keys: Sequence[Key]
) -> Reading | None:
    top, bottom = min(s.whole.top for s in stacks), max(s.whole.bottom for s in stacks)
    edges = (stacks[0].whole.left, top, stacks[-1].whole.right, bottom)
    axis = axis_beside(axes, *edges)
    ticks = [tick.phrase for tick in axis.ticks] if axis else []
    free = without(canvas.phrases, ticks)
    stacks = _recoloured(stacks)
    values = bar_values(canvas, base, stacks, axis, free)
    if not values:
        return None
    upright = canvas.upright or canvas
    words = without(upright.phrases, [*ticks, *values.used])
    plot = plot_of(canvas, edges, ticks)
    keys = [key for key in keys if key.swatch and _is_legend(key.swatch, plot, canvas, stacks)]
    colours = _colours(stacks)
    groups = _groups(stacks, colours)
    is_stacked = 2 * sum(len(stack.segments) > 1 for stack in stacks) >= len(stacks)
    has_series = len(groups) < len(stacks) or (is_stacked and _repeat(stacks, colours))
    names = _names(colours, keys, groups[0], upright, words, canvas) if has_series else [None]
    if len(groups) == len(stacks) and not any(names) and len(values.used) <= len(stacks):
        has_series, names = False, [None]
    if not has_series and any(len(stack.segments) > 1 for stack in stacks):
        stacks = [Stack((stack.whole,)) for stack in stacks]  # shading, or parts without names
        groups = [[stack] for stack in stacks]
        values = bar_values(canvas, base, stacks, axis, free) or Values()
        words = without(upright.phrases, [*ticks, *values.used])
    words = without(words, filter(None, names))
    categories = _categories(canvas, groups, words, bottom, axis, keys)
    labels = [_label(group, groups, categories) for group in groups]
    if 2 * sum(map(bool, labels)) < min(len(groups), 8) or sum(map(bool, labels)) < 1:
        return None
    sums = _sums(values, colours, names) if has_series else {}
    placed = []
    for group, label in zip(groups, labels, strict=True):
        cells = _cells(group, values, colours if has_series else [])
        cells += [
            next((by_stack[s] for s in group if s in by_stack), Cell(""))
            for by_stack in sums.values()
        ]
        placed.append((_middle(group), Row(_headers(label, group, categories), tuple(cells))))
    for category in categories:
        if category not in labels and len(categories) <= 3 * len(groups):
            cell = Cell("") if has_series else _absent(canvas, category, base, axis, values)
            cells = [cell] * len(placed[0][1].cells)
            placed.append((category.place, Row((category.label.text,), tuple(cells))))
    rows = [row for _, row in sorted(placed, key=lambda entry: entry[0])]
    labelled = [p for c in categories for p in (c.label, c.group) if p]
    used = [*values.used, *labelled, *filter(None, names), *ticks]
    margin = len(canvas.pixels) - bottom - min(p.right for p in labelled) if canvas.upright else 0
    strays = [
        p
        for p in without(free, used)
        if p.is_figure
        and edges[0] - p.size / 3 < p.x < edges[2] + p.size / 3
        and p.y < bottom + margin
        and (p.y > top - 2 * p.size or (canvas.upright and not axis))
    ]
    is_sound = (
        len(strays) <= len(values.cells) / 3
        and (not has_series or sum(map(bool, names)) > len(names) / 2)
        and sum(any(cell.text for cell in row.cells) for row in rows) >= 0.65 * len(rows)
        and (not canvas.upright or sum(map(bool, labels)) >= 0.9 * len(groups))
        and (bool(axis) or _are_names(categories))
    )
    if not is_sound and not (has_series and canvas.upright and values.used):
        return None
    return Reading(
        "bar",
        [*(name.text if name else "" for name in names), *sums],
        rows,
        used,
        plot_of(canvas, edges, [*ticks, *labelled, *values.used, *strays]),
        is_sideways=bool(canvas.upright),
        has_axis=bool(axis),
        is_sound=is_sound,
    )


def _are_names(categories: Sequence[Category]) -> bool:
    """Figures name bars only if they run in order, as years and ages do."""
    figures = [figure.value for figure in figures_in(c.label for c in categories)]
    is_ordered = len(figures) > 2 and sorted(set(figures)) in (figures, figures[::-1])
    years = sum(bool(YEAR.match(category.label.text)) for category in categories)
    return is_ordered or 2 * (len(figures) - years) < len(categories)


def _is_legend(swatch: Region, plot: Phrase, canvas: Canvas, stacks: Sequence[Stack]) -> bool:
    """Whether it is near the chart, and not the end of a bar that has words after it."""
    x, y = swatch.x, (swatch.top + swatch.bottom) / 2
    reach = 8 * plot.size + plot.width / 3
    is_near = (
        plot.left - reach < x < plot.right + reach and plot.top - reach < y < plot.bottom + reach
    )
    if canvas.upright:
        x, y = y, len(canvas.pixels) - x
    bars = [stack.whole for stack in stacks]
    return is_near and not any(b.left < x < b.right and b.top < y < b.bottom for b in bars)


def _colours(stacks: Sequence[Stack]) -> list[Colour]:
    """The distinct ones, in the order of the fullest stack. Large segments show theirs best."""
    colours: list[Colour] = []
    for stack in sorted(stacks, key=lambda stack: -len(stack.segments)):
        for segment in stack.segments:
            limit = _SAME_COLOUR * (1 if min(segment.width, segment.height) > 9 else 2.5)
            if all(difference(segment.colour, colour) > limit for colour in colours):
                colours.append(segment.colour)
    return colours


def _recoloured(stacks: list[Stack]) -> list[Stack]:
    """Stacks that all have the same parts may show them paler or darker, for emphasis."""
    count = len(stacks[0].segments)
    if (
        count == 1
        or len(_colours(stacks)) <= count
        or any(len(s.segments) != count for s in stacks)
    ):
        return stacks
    colours = [segment.colour for segment in stacks[0].segments]
    return [
        Stack(tuple(replace(s, colour=c) for s, c in zip(stack.segments, colours, strict=True)))
        for stack in stacks
    ]


def _repeat(stacks: Sequence[Stack], colours: Sequence[Colour]) -> bool:
    """Whether the colours come again from stack to stack, as those of series do."""
    return sum(len(stack.segments) for stack in stacks) >= 1.5 * len(colours) and len(colours) < 12


def _series_of(segment: Region, colours: Sequence[Colour]) -> int:
    return min(range(len(colours)), key=lambda n: difference(segment.colour, colours[n]))


def _groups(stacks: Sequence[Stack], colours: Sequence[Colour]) -> list[list[Stack]]:
    """Bars of different colours that stand together, with wider gaps between the groups."""
    gaps = [b.whole.left - a.whole.right for a, b in pairwise(stacks)]
    kinds = [_series_of(stack.whole, colours) for stack in stacks]
    groups = [[stacks[0]]]
    if max(gaps) > min(gaps) + 3 and sum(kinds.count(kind) > 1 for kind in set(kinds)) > 1:
        seen = [kinds[0]]
        for stack, kind, gap in zip(stacks[1:], kinds[1:], gaps, strict=True):
            if kind in seen or (kind < seen[-1] and gap > min(gaps) + 3):
                groups.append([])
                seen = []
            groups[-1].append(stack)
            seen.append(kind)
        inner = [b.whole.left - a.whole.right for group in groups for a, b in pairwise(group)]
        outer = [b[0].whole.left - a[-1].whole.right for a, b in pairwise(groups)]
        if (
            inner
            and outer
            and median(outer) > median(inner) + 2
            and len(groups) < 0.7 * len(stacks)
        ):
            return groups
    return [[stack] for stack in stacks]


def _middle(group: Sequence[Stack]) -> float:
    return (group[0].whole.left + group[-1].whole.right) / 2


def _names(
    colours: Sequence[Colour],
    keys: Sequence[Key],
    first: Sequence[Stack],
    upright: Canvas,
    words: Sequence[Phrase],
    canvas: Canvas,
) -> list[Phrase | None]:
    """Each series' name: from the legend, from words in its colour, or from words over it."""
    found = named(colours, keys)
    if any(found) and not all(found) and (listed := _listed(found, words)):
        return listed
    if any(found):
        return [key.label if key else None for key in found]
    texts = [as_one(lines) for lines in paragraphs_of(words)]
    found = named(colours, coloured_labels([p for p in texts if len(p.text) < 40], upright))
    if all(found) or not canvas.upright:
        return [key.label if key else None for key in found]
    names: list[Phrase | None] = [None] * len(colours)
    for stack in first:
        for segment in stack.segments:
            width = len(canvas.pixels)
            start, end = width - segment.bottom, width - segment.top
            over = [
                p
                for p in texts
                if start - p.size / 2 < p.x < end + p.size / 2
                and -segment.width < segment.left - p.bottom < 2 * p.size
                and not p.is_figure
            ]
            if over:
                name = min(
                    over, key=lambda p: (abs(p.y - segment.x) > p.size, abs(2 * p.x - start - end))
                )
                names[_series_of(segment, colours)] = name
    return [name if names.count(name) == 1 else None for name in names]


def _listed(found: Sequence[Key | None], words: Sequence[Phrase]) -> list[Phrase | None]:
    """A legend in one line lists the series in order, also those whose swatches were missed."""
    known = next(key.label for key in found if key)
    for row in rows_of(p for p in words if p.is_beside(known) and p.is_level):
        for start in range(len(row) - len(found) + 1):
            part = row[start : start + len(found)]
            if all(p.overlap(k.label) > 0 for p, k in zip(part, found, strict=True) if k):
                return [k.label if k else p for p, k in zip(part, found, strict=True)]
    return []


def _categories(
    canvas: Canvas,
    groups: Sequence[Sequence[Stack]],
    words: Sequence[Phrase],
    bottom: float,
    axis: Axis | None,
    keys: Sequence[Key],
) -> list[Category]:
    """The labels at the foot of the bars; else those on them or at their ends; else the legend."""
    places = [_middle(group) for group in groups]
    if canvas.upright:
        reach = min(b - a for a, b in pairwise(places)) / 2 if len(places) > 1 else canvas.size
        found = categories_beside(words, len(canvas.pixels) - bottom, places, reach)
    else:
        foot = max(bottom, axis.ticks[-1].phrase.y) if axis else bottom
        found = categories_below(words, foot, places) or categories_below(words, bottom, places)
    if 2 * len(found) >= min(len(groups), 8):
        return found
    bars = [group[0].whole for group in groups]
    by_legend = named([bar.colour for bar in bars], keys)
    if 2 * sum(map(bool, by_legend)) > len(bars):
        return [Category(key.label, x) for key, x in zip(by_legend, places, strict=True) if key]
    found = []
    for bar in bars:
        lines = [
            p
            for p in without(canvas.phrases, without(canvas.phrases, words))
            if bar.left < p.x < bar.right and p.bottom > bar.top - 2 * p.size and p.y < bar.bottom
        ]
        if lines := [line for line in lines if not line.is_figure]:
            found.append(Category(as_one(sorted(lines, key=lambda p: p.box[1])), bar.x))
    return found


def _label(
    group: Sequence[Stack], groups: Sequence[Sequence[Stack]], categories: Sequence[Category]
) -> Category | None:
    if len(categories) == len(groups):
        offsets = [c.place - _middle(g) for c, g in zip(categories, groups, strict=True)]
        if max(offsets) - min(offsets) < categories[0].label.size:
            return categories[groups.index(group)]
    place = _middle(group)
    nearest = min(categories, key=lambda category: abs(category.place - place), default=None)
    if not nearest or group is not min(groups, key=lambda g: abs(_middle(g) - nearest.place)):
        return None
    reach = (group[-1].whole.right - group[0].whole.left) / 2 + 0.3 * nearest.label.size
    return nearest if abs(nearest.place - place) < reach else None


def _headers(
    label: Category | None, group: Sequence[Stack], categories: Sequence[Category]
) -> tuple[str, ...]:
    if label:
        return tuple(phrase.text for phrase in (label.group, label.label) if phrase)
    number = number_at(_middle(group), categories)
    return (str(round(number)),) if number and abs(number - round(number)) < 0.25 else ()


def _cells(group: Sequence[Stack], values: Values, colours: Sequence[Colour]) -> list[Cell]:
    segments = [segment for stack in group for segment in stack.segments]
    kinds = [_series_of(segment, colours) if colours else 0 for segment in segments]
    return [
        values.cells.get(segments[kinds.index(n)], Cell("")) if kinds.count(n) == 1 else Cell("")
        for n in range(len(colours) or 1)
    ]


def _sums(
    values: Values, colours: Sequence[Colour], names: Sequence[Phrase | None]
) -> dict[str, dict[Stack, Cell]]:
    """A further series for each kind of printed sum: the total, or that of one end."""
    sums: dict[str, dict[Stack, Cell]] = {}
    for stack, run, figure in values.sums:
        parts = [names[n] for n in sorted(_series_of(segment, colours) for segment in run)]
        if len(run) == len(stack.segments):
            sums.setdefault("Total", {})[stack] = figure.cell
        elif all(parts):
            sums.setdefault(" or ".join(p.text for p in parts if p), {})[stack] = figure.cell
    return sums


def _absent(
    canvas: Canvas, category: Category, base: float, axis: Axis | None, values: Values
) -> Cell:
    """The value of a bar too short to be seen: its printed figure, or about zero."""
    x, y = category.place, base
    at_foot = [
        p
        for p in without(canvas.phrases, [category.label, *values.used])
        if abs(p.x - x) < 0.4 * p.size and y - p.y > 0 and y - p.bottom < p.size
    ]
    for figure in figures_in(at_foot):
        if not axis or abs(figure.value - axis.value(base)) < axis.tolerance(base, 6):
            values.used.append(figure.phrase)
            return figure.cell
    numbers, regions = canvas.segments
    over = numbers[window(Region(x - 4, y - 12, x + 4, y - 4, ()))]
    grounds = [n for n, region in regions.items() if region.width > 6 * canvas.size]
    is_bare = over.size and np.isin(over, grounds).mean() > 0.5
    if not axis or not is_bare or abs(axis.value(base)) > axis.tolerance(base):
        return Cell("")
    return axis.unit.measured(0, axis.tolerance(base, 5), canvas.box(x - 4, y - 6, x + 4, y))
