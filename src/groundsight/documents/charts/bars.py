"""Reads bar charts: upright or on their side, plain, grouped or stacked."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from groundsight.documents.charts.axes import Axis, axis_beside
from groundsight.documents.charts.bar_labels import (
    are_names,
    categories_of,
    category_of,
    headers_of,
    middle,
)
from groundsight.documents.charts.bar_series import (
    colours_of,
    colours_repeat,
    grouped,
    is_legend,
    recoloured,
    series_names,
    series_of,
    sparse_groups,
)
from groundsight.documents.charts.bar_values import Values, bar_values
from groundsight.documents.charts.canvas import Canvas, Colour, Region, difference, window
from groundsight.documents.charts.figures import figures_in
from groundsight.documents.charts.legends import Key, named
from groundsight.documents.charts.series import Reading, plot_of
from groundsight.documents.charts.stacks import Stack, bar_sets
from groundsight.documents.layout.phrases import YEAR, Phrase, without
from groundsight.documents.parts import Cell, Row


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
    stacks = recoloured(stacks)
    values = bar_values(canvas, base, stacks, axis, free)
    if not values or (axis and _hang(base, axis)):
        return None
    upright = canvas.upright or canvas
    words = without(upright.phrases, [*ticks, *values.used])
    plot = plot_of(canvas, edges, ticks)
    keys = [key for key in keys if key.swatch and is_legend(key.swatch, plot, canvas, stacks)]
    colours = colours_of(stacks)
    groups = grouped(stacks, colours)
    if axis and len(groups) == len(stacks) and all(named(colours, keys)):
        groups = sparse_groups(stacks, colours) or groups
    is_stacked = 2 * sum(len(stack.segments) > 1 for stack in stacks) >= len(stacks)
    has_series = any(len(group) > 1 for group in groups) or (
        is_stacked and colours_repeat(stacks, colours)
    )
    names = series_names(colours, keys, groups[0], upright, words, canvas) if has_series else [None]
    has_unnamed_series = has_series and max(difference(colours[0], it) for it in colours) > 30
    if len(groups) == len(stacks) and not any(names) and len(values.used) <= len(stacks):
        has_series, names = False, [None]
    if not has_series and any(len(stack.segments) > 1 for stack in stacks):
        stacks = [Stack((stack.whole,)) for stack in stacks]  # shading, or parts without names
        groups = [[stack] for stack in stacks]
        values = bar_values(canvas, base, stacks, axis, free) or Values()
        words = without(upright.phrases, [*ticks, *values.used])
    words = without(words, filter(None, names))
    categories = categories_of(canvas, groups, words, bottom, axis, keys)
    labels = [category_of(group, groups, categories) for group in groups]
    if 2 * sum(map(bool, labels)) < min(len(groups), 8) or sum(map(bool, labels)) < 1:
        return None
    sums = _sums(values, colours, names) if has_series else {}
    labelled = [p for c in categories for p in (c.label, c.group) if p]
    absent = partial(_absent, canvas, labelled, base, axis, values)
    unseen = [it.segments[0] for group in groups for it in group if not it.whole.height]
    values.cells |= {bar: absent(bar.x) for bar in unseen}
    placed = []
    for group, label in zip(groups, labels, strict=True):
        cells = _cells(group, values, colours if has_series else [])
        if not axis and not all(cell.text for cell in cells):  # the stack was found only in part
            cells = [Cell("") if cell.tolerance else cell for cell in cells]
        cells += [
            next((by_stack[s] for s in group if s in by_stack), Cell(""))
            for by_stack in sums.values()
        ]
        placed.append((middle(group), Row(headers_of(label, group, categories), tuple(cells))))
    for category in (
        c for c in categories if c not in labels and len(categories) <= 3 * len(groups)
    ):
        cell = Cell("") if has_series and not unseen else absent(category.place)
        cells = [cell] * len(placed[0][1].cells)
        placed.append((category.place, Row((category.label.text,), tuple(cells))))
    rows = [row for _, row in sorted(placed, key=lambda entry: entry[0])]
    used = [*values.used, *labelled, *filter(None, names), *ticks]
    margin = len(canvas.pixels) - bottom - min(p.right for p in labelled) if canvas.upright else 0
    strays = [
        p
        for p in without(free, used)
        if p.is_figure
        and not YEAR.fullmatch(p.text.strip("()"))
        and edges[0] - p.size / 3 < p.x < edges[2] + p.size / 3
        and p.y < bottom + margin
        and (p.y > top - 2 * p.size or (canvas.upright and not axis))
    ]
    is_sound = (
        len(strays) <= len(values.cells) / 3
        and (not has_series or sum(map(bool, names)) > len(names) / 2)
        and sum(any(cell.text for cell in row.cells) for row in rows)
        >= (0.85 if has_series else 0.65) * len(rows) - 0.5 * (len(rows) > 4)
        and (not canvas.upright or sum(map(bool, labels)) >= 0.9 * len(groups))
        and (bool(axis) or are_names(categories))
        and (has_series or not has_unnamed_series)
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


def _hang(base: float, axis: Axis) -> bool:
    """Whether they stand neither at the axis's foot nor at zero, as the cells of a grid do."""
    return base < axis.foot - axis.step and abs(axis.value(base)) > axis.tolerance(base, 4)


def _cells(group: Sequence[Stack], values: Values, colours: Sequence[Colour]) -> list[Cell]:
    segments = [segment for stack in group for segment in stack.segments]
    kinds = [series_of(segment, colours) if colours else 0 for segment in segments]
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
        parts = [names[n] for n in sorted(series_of(segment, colours) for segment in run)]
        if len(run) == len(stack.segments):
            sums.setdefault("Total", {})[stack] = figure.cell
        elif all(parts):
            sums.setdefault(" or ".join(p.text for p in parts if p), {})[stack] = figure.cell
    return sums


def _absent(
    canvas: Canvas,
    labels: Sequence[Phrase],
    base: float,
    axis: Axis | None,
    values: Values,
    x: float,
) -> Cell:
    """The value of a bar too short to be seen: its printed figure, or about zero."""
    y = base
    at_foot = [
        p
        for p in without(canvas.phrases, [*labels, *values.used])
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
