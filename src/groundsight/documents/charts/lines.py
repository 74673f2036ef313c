"""Reads line charts: each line's value at each label of the axis below."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from groundsight.documents.charts.axes import Axis, axis_beside
from groundsight.documents.charts.canvas import Canvas, Region
from groundsight.documents.charts.categories import Category, categories_below, number_at
from groundsight.documents.charts.figures import Figure, figures_in
from groundsight.documents.charts.legends import Key, coloured_labels, named
from groundsight.documents.charts.series import Reading, plot_of
from groundsight.documents.charts.traces import Trace, outline_in, traces_in
from groundsight.documents.layout.paragraphs import as_one, paragraphs_of
from groundsight.documents.layout.phrases import YEAR, Phrase, joined, rows_of, without
from groundsight.documents.parts import Cell, Row

Point = tuple[float, float, float]
"""x, y, and how many pixels y may be off."""

_MOST_YEARS = 70
_MONTH = re.compile(r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Q[1-4])")


def read_lines(canvas: Canvas, axes: Sequence[Axis], keys: Sequence[Key]) -> Iterator[Reading]:
    taken: list[Phrase] = []
    for axis in axes:
        if frame := _frame(canvas, axis, axes):
            plot, categories = frame
            taken += [category.label for category in categories]
            middle = (categories[0].place, axis.area.y, categories[-1].place, axis.area.y)
            is_own = axis_beside(axes, *middle) is axis
            if reading := _read(canvas, plot, categories, axis if is_own else None, keys):
                yield reading
    for plot, categories in _bare_frames(canvas, without(canvas.phrases, taken)):
        if reading := _read(canvas, plot, categories, None, keys):
            yield reading


def _frame(
    canvas: Canvas, axis: Axis, axes: Sequence[Axis]
) -> tuple[Region, list[Category]] | None:
    """The plot to the right of an axis, and the labels under it."""
    area = axis.area
    others = [a.area for a in axes if a.area.left > area.right and a.spans(area.y, area.y)]
    right = min((other.left for other in others), default=canvas.pixels.shape[1])
    words = without(canvas.phrases, [tick.phrase for a in axes for tick in a.ticks])
    words = [
        p for p in words if area.x < p.right and p.x < right and abs(p.size / area.size - 1) < 1
    ]
    lowest = axis.ticks[-1].phrase.y
    for foot in np.arange(lowest, axis.foot + 1.3 * axis.step, 1.5 * area.size):
        categories = _in_step(categories_below(words, foot, [area.right, right]))
        if len(categories) >= 3 and categories[0].place < area.right + (right - area.right) / 3:
            pitch = (categories[-1].place - categories[0].place) / (len(categories) - 1)
            top = axis.ticks[0].phrase.y - 0.6 * axis.step
            bottom = min(category.label.top for category in categories)
            end = min(right, categories[-1].place + pitch)
            return Region(area.right + 2, top, end, bottom, ()), categories
    return None


def _in_step(categories: Sequence[Category]) -> list[Category]:
    """Up to the first gap that is far wider than the others."""
    gaps = np.diff([category.place for category in categories])
    ends = (n for n, gap in enumerate(gaps, 1) if gap > 3.3 * np.median(gaps))
    return list(categories[: next(ends, None)])


def _bare_frames(
    canvas: Canvas, words: Sequence[Phrase]
) -> Iterator[tuple[Region, list[Category]]]:
    """Plots without an axis of values: a row of dates with figures over it."""
    for row in rows_of(p for p in words if YEAR.fullmatch(p.text) or _MONTH.match(p.text)):
        dates = joined(row)
        over = [
            p
            for p in words
            if p.is_figure and 0 < dates.y - p.y < dates.width and p.overlap(dates) > -2 * p.size
        ]
        if len(row) >= 2 and len(over) >= 3:
            top = min(phrase.top for phrase in over) - dates.size
            plot = Region(dates.left - dates.size, top, dates.right + dates.size, dates.top, ())
            yield plot, categories_below(words, dates.top, [row[0].x, row[-1].x])


def _read(
    canvas: Canvas,
    plot: Region,
    categories: Sequence[Category],
    axis: Axis | None,
    keys: Sequence[Key],
) -> Reading | None:
    ticks = [tick.phrase for tick in axis.ticks] if axis else []
    labels = [category.label for category in categories]
    reach = 6 * canvas.size + plot.width / 3
    near = [
        p
        for p in without(canvas.phrases, [*ticks, *labels])
        if plot.left - reach < p.x < plot.right + reach
        and plot.top - 6 * p.size < p.y < plot.bottom + 8 * p.size
    ]
    keys = [key for key in keys if len(without(near, [key.label])) < len(near)]
    legend = [key.swatch for key in keys if key.swatch and key.swatch.width > key.label.size / 4]
    outline = axis and outline_in(canvas, plot, axis.foot)
    traces, names = ([outline], [None]) if outline else _lines(canvas, plot, legend, keys, near)
    if not traces or len(categories) < 2:
        return None
    if not any(label.is_level for label in labels):
        categories = _aligned(categories, traces)
    if not categories:
        return None
    stops = _stops(categories, traces)
    pitch = float(np.median(np.diff([category.place for category in categories])))
    slack = min(pitch / 2, 1.5 * canvas.size)
    points = {
        (n, m): (x, *found)
        for n, (x, _) in enumerate(stops)
        for m, trace in enumerate(traces)
        if (found := trace.at(x, slack))
    }
    printed = _printed(points, figures_in(near), axis)
    if len(points) < 2 or not (axis or printed):
        return None
    cells = {place: figure.cell for place, figure in printed.items()}
    for place, (x, y, error) in points.items():
        if axis and place not in cells:
            box = canvas.box(x - 5, y - 5, x + 5, y + 5)
            cells[place] = axis.unit.measured(axis.value(y), axis.tolerance(y, error), box)
    rows = [
        Row(headers, tuple(cells.get((n, m), Cell("")) for m in range(len(traces))))
        for n, (_, headers) in enumerate(stops)
    ]
    used = [*ticks, *labels, *(f.phrase for f in printed.values()), *(k.label for k in names if k)]
    edges = (plot.left, plot.top + canvas.size, plot.right, plot.bottom)
    series = [key.label.text if key else "" for key in names]
    return Reading("line", series, rows, used, plot_of(canvas, edges, [*ticks, *labels]))


def _lines(
    canvas: Canvas,
    plot: Region,
    legend: Sequence[Region],
    keys: Sequence[Key],
    near: Sequence[Phrase],
) -> tuple[list[Trace], list[Key | None]]:
    traces, is_tangled = traces_in(canvas, plot, [*canvas.phrases, *legend])
    # What is thick or full of gaps is bars or their tops.
    lines = [
        it
        for it in traces
        if np.percentile(it.heights, 25) < 0.6 * canvas.size and len(it.xs) > 0.4 * np.ptp(it.xs)
    ]
    traces, is_tangled = lines, is_tangled or len(lines) < len(traces)
    names = _names(traces, keys, near, canvas)
    if len(traces) > 1 or is_tangled:  # a line that nothing names could be taken for another
        traces = [trace for trace, name in zip(traces, names, strict=True) if name]
        names = [name for name in names if name]
    return traces, names


def _names(
    traces: Sequence[Trace], keys: Sequence[Key], near: Sequence[Phrase], canvas: Canvas
) -> list[Key | None]:
    """From the legend; else from words in the line's colour, or from those at its right end."""
    colours = [trace.colour for trace in traces]
    names = named(colours, keys)
    if any(names):
        return names
    texts = [as_one(lines) for lines in paragraphs_of(near)]
    names = named(colours, coloured_labels(texts, canvas)) if len(traces) > 1 else names
    for n, trace in enumerate(traces):
        x, y = trace.xs[-1], trace.ys[-1]
        ends = [p for p in near if -p.size < p.left - x < 2 * p.size and abs(p.y - y) < p.size]
        ends = [p for p in ends if p.is_level]
        is_alone = all(
            abs(other.ys[-1] - y) > canvas.size for other in traces if other is not trace
        )
        if not names[n] and is_alone and len(ends) == 1 and ends[0].text[0].isalpha():
            names[n] = Key(ends[0], trace.colour)
    return names


def _aligned(categories: Sequence[Category], traces: Sequence[Trace]) -> Sequence[Category]:
    """Where a slanting label points is unsure, unless the lines run from the first to the last."""
    first, last = categories[0].place, categories[-1].place
    pitch = (last - first) / (len(categories) - 1)
    left, right = min(t.xs[0] for t in traces) - first, max(t.xs[-1] for t in traces) - last
    if abs(left - right) > pitch / 4 or abs(left + right) > 1.2 * pitch:
        is_slanting = any(abs(it.label.angle) < 75 for it in categories)
        return (
            []
            if is_slanting and not any(re.search(r"\d", it.label.text) for it in categories)
            else categories
        )
    return [replace(it, place=it.place + float(left + right) / 2) for it in categories]


def _stops(
    categories: Sequence[Category], traces: Sequence[Trace]
) -> list[tuple[float, tuple[str, ...]]]:
    """Where to read: at each label or each year, and wherever a line ends, peaks or bottoms."""
    stops: list[tuple[float, tuple[str, ...]]] = [(c.place, (c.label.text,)) for c in categories]
    left, right = min(t.xs[0] for t in traces), max(t.xs[-1] for t in traces)
    first, last = number_at(left, categories), number_at(right, categories)
    is_yearly = first and last and first > 1500 and 1 < last - first < _MOST_YEARS
    # An axis that skips years, as 1978, 1984, 1989, 1990 does, must be read by its labels.
    skips = sum(
        0.6 < abs((number_at(it.place, categories) or 0) - int(it.label.text)) < 12
        for it in categories[:2]
        if it.label.text.isdecimal()
    )
    if first and last and is_yearly and not skips:
        years = range(int(np.ceil(first - 0.3)), int(last + 0.3) + 1)
        places = left + (np.array(years) - first) * (right - left) / (last - first)
        stops = [(x, (str(year),)) for x, year in zip(places.tolist(), years, strict=True)]
    size = categories[0].label.size
    for trace in traces:
        for n, sign in ((trace.ys.argmin(), -1), (trace.ys.argmax(), 1), (0, 0), (-1, 0)):
            x, y = float(trace.xs[n]), trace.ys[n]
            seen = [found[0] for place, _ in stops if (found := trace.at(place, size))]
            is_new = not sign or all(sign * (y - other) > 4 for other in seen)
            if is_new and all(abs(x - place) > (size / 2 if sign else size) for place, _ in stops):
                stops.append((x, ()))
    return sorted(stops)


def _printed(
    points: dict[tuple[int, int], Point], figures: Sequence[Figure], axis: Axis | None
) -> dict[tuple[int, int], Figure]:
    """Each point's figure, which must be near it and agree with its height."""
    pairs = sorted(
        (
            (gap, place, figure)
            for figure in figures
            for place, (x, y, _) in points.items()
            if (gap := _gap(figure.phrase, x, y)) < 1.5 * figure.phrase.size
        ),
        key=lambda pair: pair[0],
    )
    if axis:
        pairs = [
            (gap, place, figure)
            for gap, place, figure in pairs
            if abs(figure.value - axis.value(points[place][1]))
            <= 1.5 * axis.tolerance(*points[place][1:]) + figure.step / 2
        ]
    else:
        pairs = _on_one_scale(pairs, points, len(figures))
    printed: dict[tuple[int, int], Figure] = {}
    for _, place, figure in pairs:
        if figure not in printed.values():
            printed.setdefault(place, figure)
    return printed


def _on_one_scale(
    pairs: list[tuple[float, tuple[int, int], Figure]],
    points: dict[tuple[int, int], Point],
    count: int,
) -> list[tuple[float, tuple[int, int], Figure]]:
    """The largest set of pairs in which the figures follow the heights."""
    ys, errors = (np.array([points[place][n] for _, place, _ in pairs]) for n in (1, 2))
    values = np.array([figure.value for _, _, figure in pairs])
    steps = np.array([figure.step for _, _, figure in pairs])
    best = np.zeros(len(pairs), dtype=bool)
    for a, b in np.argwhere((ys[:40, None] > ys[:40] + 8) & (values[:40, None] < values[:40])):
        rate = (values[b] - values[a]) / (ys[a] - ys[b])
        fits = abs(values[a] + (ys[a] - ys) * rate - values) <= (2 + errors) * rate + steps / 2
        best = max(best, fits, key=np.sum)
    found = [pair for pair, fits in zip(pairs, best, strict=True) if fits]
    near = len({figure for _, _, figure in pairs})
    return found if len({f for _, _, f in found}) >= max(3, 0.7 * near, 0.4 * count) else []


def _gap(phrase: Phrase, x: float, y: float) -> float:
    """Counts a step sideways more than one up, since figures mostly stand over their points."""
    across = max(0, phrase.left - x, x - phrase.right) + abs(phrase.x - x) / 8
    return float(np.hypot(1.2 * across, max(0, phrase.top - y, y - phrase.bottom)))
