"""Tries each kind of chart on a picture."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from groundsight.documents.charts.axes import value_axes
from groundsight.documents.charts.bars import read_bars
from groundsight.documents.charts.canvas import Canvas
from groundsight.documents.charts.legends import legend_keys
from groundsight.documents.charts.lines import read_lines
from groundsight.documents.charts.pies import read_pies
from groundsight.documents.charts.series import Reading
from groundsight.documents.layout.phrases import Phrase, joined, rows_of, without
from groundsight.documents.parts import Chart


@dataclass(frozen=True, slots=True)
class Found:
    charts: list[Chart]
    """From the top down."""
    used: list[Phrase]
    """What went into the charts, and into `loose`."""
    loose: list[Phrase]
    """Each bar's label with its figures, from charts that could be read no further."""
    ticks: list[Phrase]
    """Of the axes of charts that were not read."""


def find_charts(
    pixels: np.ndarray, phrases: Sequence[Phrase], prose: set[Phrase], scale: float
) -> Found:
    labels = [
        p for p in phrases if (p not in prose or _has_gaps(p)) and re.search(r"[0-~]|\w\w", p.text)
    ]
    size = median(phrase.size for phrase in phrases)
    labels = [p for p in labels if p.size < 1.5 * size or p.text.strip("1Il|_")]  # bars, misread
    if not labels:
        return Found([], [], [], [])
    canvas = Canvas.of(pixels, labels, scale)
    turned = canvas.turned()
    keys, axes, level_axes = legend_keys(canvas), value_axes(canvas), value_axes(turned)
    bars = [*read_bars(canvas, axes, keys), *read_bars(turned, level_axes, keys)]
    solid = [*bars, *read_pies(canvas, keys)]
    readings: list[Reading] = []
    # The tops of bars may pass for a line, so a line must explain far more to take their place.
    found = [*solid, *read_lines(canvas, axes, keys)]
    for reading in sorted(found, key=lambda r: -_worth(r) * (3 if r in solid else 1)):
        if _worth(reading) >= 2 and not any(_overlap(reading, other) for other in readings):
            readings.append(reading)
    sound = sorted((r for r in readings if r.is_sound), key=lambda reading: reading.plot.top)
    loose = [row for r in readings if not r.is_sound for row in _as_text(r, labels)]
    ticks = [tick.phrase for axis in (*axes, *level_axes) for tick in axis.ticks]
    used = [*loose, *(p for it in sound for p in it.used if it.kind != "pie" or it.has(p))]
    rest = without(phrases, used)
    unread = without(rest, without(rest, ticks))
    return Found([reading.chart(rest) for reading in sound], used, loose, unread)


def _has_gaps(line: Phrase) -> bool:
    """Whether it may be several wrapped labels side by side, which read like running text."""
    return any(b.left - a.right > 0.55 * line.size for a, b in pairwise(line.words))


def _as_text(reading: Reading, phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    plot = reading.plot
    within = [p for p in phrases if plot.top < p.y < plot.bottom and plot.left < p.x < plot.right]
    for row in rows_of(within):
        if len(row) > 1 and row[-1].is_figure:
            label = [] if row[0].is_figure else [row[0].text]
            figures = ", ".join(phrase.text for phrase in row[len(label) :])
            yield joined(row, ": ".join([*label, figures]))


def _worth(reading: Reading) -> int:
    return sum(bool(cell.text) for row in reading.rows if row.headers for cell in row.cells)


def _overlap(one: Reading, other: Reading) -> bool:
    a, b = one.plot, other.plot
    shared = max(0, a.overlap(b)) * max(0, min(a.bottom, b.bottom) - max(a.top, b.top))
    return shared > 0.5 * min(p.width * (p.bottom - p.top) for p in (a, b))
