"""Finds the axes of values, and calibrates each from its ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from groundsight.documents.charts.canvas import Canvas, strongest
from groundsight.documents.charts.figures import Figure, figures_in
from groundsight.documents.layout.phrases import Phrase, joined

_MOST_TICKS = 60


@dataclass(frozen=True, slots=True)
class Axis:
    ticks: tuple[Figure, ...]
    """From the top down."""
    slope: float
    intercept: float
    is_logarithmic: bool
    error: float
    """How many pixels a height that is read against it may be off."""

    @property
    def area(self) -> Phrase:
        return joined([tick.phrase for tick in self.ticks])

    @property
    def step(self) -> float:
        """The pixels between two ticks."""
        return float(np.median(np.diff([tick.phrase.y for tick in self.ticks])))

    @property
    def unit(self) -> Figure:
        """The tick that shows the unit, which may be the first alone."""
        suffixes = [tick.suffix for tick in self.ticks]
        marked = [t for t in self.ticks if t.prefix or "%" in t.suffix]
        return (marked or [max(self.ticks, key=lambda t: suffixes.count(t.suffix))])[0]

    @property
    def foot(self) -> float:
        """How low it may reach. OCR often misses the lone digits 1 and 0."""
        lowest, zero = self.ticks[-1].phrase.y, -self.intercept / self.slope
        return zero if not self.is_logarithmic and 0 < zero - lowest < 3.2 * self.step else lowest

    def value(self, y: float) -> float:
        height = self.slope * y + self.intercept
        return 10 ** min(height, 300) if self.is_logarithmic else height

    def tolerance(self, y: float, pixels: float = 0) -> float:
        return self.value(y - self.error - pixels) - self.value(y)

    def spans(self, top: float, bottom: float) -> bool:
        reach = 1.2 * self.step + self.area.size / 2
        return self.ticks[0].phrase.y - reach - self.step < top and bottom < self.foot + reach


def value_axes(canvas: Canvas) -> list[Axis]:
    """Three or more figures in a column that grow upwards by even steps."""
    pending = [figure.phrase for figure in figures_in(canvas.phrases)]
    axes = []
    for seed in sorted(pending, key=lambda phrase: phrase.y):
        if seed in pending:
            column = [p for p in pending if p.misalignment(seed) < 0.45 * seed.size]
            figures = sorted(figures_in(column), key=lambda f: f.phrase.y)[:_MOST_TICKS]
            fits = [axis for log in (False, True) if (axis := _fitted(figures, log))]
            if fits:
                axis = max(fits, key=lambda axis: len(axis.ticks))
                axes.append(_snapped(axis, canvas))
                pending = [p for p in pending if all(p is not t.phrase for t in axis.ticks)]
    return axes


def axis_beside(
    axes: Sequence[Axis], left: float, top: float, right: float, bottom: float
) -> Axis | None:
    """The axis for marks that lie here. None if there are two, since either might be theirs."""
    near = [axis for axis in axes if axis.spans(top, bottom)]
    reach = max(right - left, bottom - top)
    before = [axis for axis in near if 0 < left - axis.area.x < reach + axis.area.width]
    after = [axis for axis in near if 0 < axis.area.x - right < reach + axis.area.width]
    sides = [
        *sorted(before, key=lambda a: -a.area.x)[:1],
        *sorted(after, key=lambda a: a.area.x)[:1],
    ]
    if len(sides) == 2 and any(
        abs(sides[0].value(y) - sides[1].value(y)) > 3 * sides[0].tolerance(y)
        for y in (top, bottom)
    ):
        return None
    return sides[0] if sides else None


def _fitted(figures: Sequence[Figure], is_logarithmic: bool) -> Axis | None:
    """The largest set that lies on one scale, so that a misread tick does no harm."""
    figures = [figure for figure in figures if figure.value > 0 or not is_logarithmic]
    ys = np.array([figure.phrase.y for figure in figures])
    values = np.array([math.log10(f.value) if is_logarithmic else f.value for f in figures])
    best: list[int] = []
    for a, b in combinations(range(len(figures)), 2):
        size = figures[a].phrase.size
        if values[a] > values[b] and ys[b] - ys[a] > size / 2:
            expected = ys[a] + (values - values[a]) * (ys[b] - ys[a]) / (values[b] - values[a])
            fitting = np.flatnonzero(abs(expected - ys) < max(2, 0.2 * size)).tolist()
            if len(fitting) > max(2, len(best)) and _is_even(values[fitting], is_logarithmic):
                best = fitting
    if not best or len(best) < 0.6 * (best[-1] - best[0] + 1):
        return None
    if 2 * sum(20 < abs(figures[n].phrase.angle) < 70 for n in best) > len(best):
        return None  # where a slanting label points is too unsure
    slope, intercept = np.polyfit(ys[best], values[best], 1)
    error = max(1.5 + 0.08 * figures[best[0]].phrase.size, np.ptp(ys[best]) / 150)
    return Axis(tuple(figures[n] for n in best), slope, intercept, is_logarithmic, error)


def _is_even(values: np.ndarray, is_logarithmic: bool) -> bool:
    """Whether they go by one step, though a few ticks may have been missed."""
    steps = -np.diff(values)
    if steps.min() <= 0:
        return False
    counts = steps / steps.min()
    if is_logarithmic:
        return bool(values[0] - values[-1] >= 1 and counts.max() < 2.1)
    # Three printed values may be evenly apart by chance, but are then seldom round.
    places = values / steps.min() if len(values) == 3 else counts
    is_round = abs(2 * places - (2 * places).round()).max() < 0.12
    return bool(is_round and abs(counts - counts.round()).max() < 0.06 and counts.mean() < 1.7)


def _snapped(axis: Axis, canvas: Canvas) -> Axis:
    """Calibrated on the grid or the tick marks, which are more exact than the labels' middles."""
    area = axis.area
    thin = strongest(cv2.absdiff(canvas.erased, canvas.ungridded))
    reach = round(3 * area.size)
    for start in (round(area.right) + 1, round(area.left) - 1 - reach):
        strength = np.minimum(thin[:, max(0, start) : max(0, start + reach)], 60).sum(axis=1)
        points = []
        for tick in axis.ticks:
            first = max(0, round(tick.phrase.y - 0.3 * area.size))
            part = strength[first : round(tick.phrase.y + 0.3 * area.size) + 1].astype(float)
            if len(part) and part.max() > 120 + 3 * np.median(part):
                weights = np.where(part > part.max() / 2, part, 0)
                y = first + 0.5 + np.average(np.arange(len(part)), weights=weights)
                points.append((y, math.log10(tick.value) if axis.is_logarithmic else tick.value))
        if len(points) >= max(3, 0.6 * len(axis.ticks)):
            ys, values = np.array(points).T
            slope, intercept = np.polyfit(ys, values, 1)
            shift = (
                abs(slope * area.y + intercept - axis.slope * area.y - axis.intercept) / -axis.slope
            )
            if abs((values - intercept) / slope - ys).max() < 1.1 and shift < 0.7 + area.size / 8:
                return replace(
                    axis, slope=slope, intercept=intercept, error=max(2.2, np.ptp(ys) / 170)
                )
    return axis
