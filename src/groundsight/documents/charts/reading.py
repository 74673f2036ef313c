"""Tries each kind of chart on a picture."""

from collections.abc import Sequence

import numpy as np

from groundsight.documents.charts.axes import value_axes
from groundsight.documents.charts.bars import read_bars
from groundsight.documents.charts.canvas import Canvas
from groundsight.documents.charts.legends import legend_keys
from groundsight.documents.charts.lines import read_lines
from groundsight.documents.charts.pies import read_pies
from groundsight.documents.charts.series import Reading
from groundsight.documents.layout.phrases import Phrase, without
from groundsight.documents.parts import Chart


def find_charts(
    pixels: np.ndarray, phrases: Sequence[Phrase], scale: float
) -> tuple[list[Chart], list[Phrase], list[Phrase]]:
    """The charts from the top down, the phrases that went into them, and any ticks left over."""
    canvas = Canvas.of(pixels, phrases, scale)
    turned = canvas.turned()
    keys, axes = legend_keys(canvas), value_axes(canvas)
    readings: list[Reading] = []
    bars = [*read_bars(canvas, axes, keys), *read_bars(turned, value_axes(turned), keys)]
    found = [*sorted(bars, key=_worth, reverse=True), *read_pies(canvas, keys)]
    for reading in [*found, *read_lines(canvas, axes, keys)]:
        if _worth(reading) >= 2 and not any(_overlap(reading, other) for other in readings):
            readings.append(reading)
    readings.sort(key=lambda reading: reading.plot.top)
    used = [phrase for reading in readings for phrase in reading.used]
    ticks = without((tick.phrase for axis in axes for tick in axis.ticks), used)
    return [reading.chart(without(phrases, used)) for reading in readings], used, ticks


def _worth(reading: Reading) -> int:
    return sum(bool(cell.text) for row in reading.rows if row.headers for cell in row.cells)


def _overlap(one: Reading, other: Reading) -> bool:
    a, b = one.plot, other.plot
    shared = max(0, a.overlap(b)) * max(0, min(a.bottom, b.bottom) - max(a.top, b.top))
    return shared > 0.5 * min(p.width * (p.bottom - p.top) for p in (a, b))
