"""Follows the lines of a line chart, each by its colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from groundsight.documents.charts.canvas import (
    GREY,
    Canvas,
    Colour,
    Region,
    ink_colour,
    strongest,
    typical,
    window,
)
from groundsight.documents.layout.phrases import Phrase

_INK = 40
_MOST_LINES = 8
_WIDE, _NARROW = 0.27, 0.11
"""How far a pixel may stray from its line's colour, as a share of that colour's contrast."""


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    colour: Colour
    xs: np.ndarray
    """The columns in which it was seen, once and clearly."""
    ys: np.ndarray
    heights: np.ndarray
    """How tall it is in each: more where it is steep, or has a marker."""

    def at(self, x: float, reach: float) -> tuple[float, float] | None:
        """Its height there and how many pixels that may be off. It may end `reach` short."""
        near = abs(self.xs - x) <= 1.5
        if near.any():
            ys = self.ys[abs(self.xs - x) <= 3]
            steepness = max(0, self.heights[near].min() - np.median(self.heights)) / 6
            return float(self.ys[near].mean()), float(np.ptp(ys) / 2 + steepness)
        sides = [side for side in (self.xs < x, self.xs > x) if side.any()]
        guesses = []
        for side in sides:
            nearest = np.argsort(abs(self.xs[side] - x))[:10]
            xs, ys = self.xs[side][nearest], self.ys[side][nearest]
            if abs(xs[0] - x) <= reach and len(xs) > 3:
                slope, start = np.polyfit(xs, ys, 1)
                guesses.append((start + slope * x, abs(slope * (xs[0] - x)), ys[0]))
        if len(guesses) == 2:
            return (guesses[0][0] + guesses[1][0]) / 2, abs(guesses[0][0] - guesses[1][0]) / 2 + 1
        if guesses:
            return (guesses[0][0] + guesses[0][2]) / 2, guesses[0][1] / (
                2 if len(sides) == 1 else 0.5
            ) + 1
        return None


def traces_in(
    canvas: Canvas, plot: Region, hidden: Sequence[Phrase | Region]
) -> tuple[list[Trace], bool]:
    """The lines in the plot, and whether something else runs across it that is no single line."""
    rows, columns = window(plot)
    pixels = np.ascontiguousarray(canvas.pixels[rows, columns])
    if min(pixels.shape[:2]) < 20:
        return [], False
    ground = cv2.medianBlur(pixels, 2 * round(1.2 * canvas.size) + 1 if canvas.size < 100 else 241)
    ink = pixels.astype(np.float32) - ground
    shown = np.ones(canvas.pixels.shape[:2], dtype=bool)
    for part in hidden:
        area = canvas.pixels[window(part, 1, 0)]
        is_black = isinstance(part, Phrase) and np.ptp(ink_colour(part, canvas)) <= GREY
        shown[window(part, 1, 0)] &= is_black and np.ptp(area, axis=2) > 60  # a line under it
    is_ink = (strongest(abs(ink)) > _INK) & shown[rows, columns]
    _remove_grid(is_ink, ink)
    _remove_grid(is_ink.T, ink.transpose(1, 0, 2))
    offset = (columns.start, rows.start)
    found = _followed(pixels, ink, is_ink, offset, _WIDE)
    if found[1]:  # pale colours lie close together
        found = max(found, _followed(pixels, ink, is_ink, offset, _NARROW), key=lambda f: len(f[0]))
    return found


def outline_in(canvas: Canvas, plot: Region, base: float) -> Trace | None:
    """The upper edge of an area that is filled from the axis up, as in an area chart."""
    rows, columns = window(replace(plot, bottom=base - 3))
    pixels = canvas.ungridded[rows, columns].astype(int)
    if min(pixels.shape[:2]) < 20:
        return None
    # The plot's ground may be tinted, and then the page's shows above it.
    tops = (*pixels[: len(pixels) // 4 : max(1, len(pixels) // 40)], canvas.pixels[0])
    grounds = [it for it in map(typical, tops) if np.ptp(it) <= GREY and not 80 < min(it) < 200]
    is_filled: np.ndarray = np.ones(pixels.shape[:2], dtype=np.uint8)
    for ground in grounds:
        is_filled &= strongest(abs(pixels - np.array(ground))) > 25
    is_filled = cv2.morphologyEx(is_filled, cv2.MORPH_OPEN, np.ones((1, 7)))
    heights = is_filled[::-1].argmin(axis=0)
    xs = np.flatnonzero(heights > 2)
    if not grounds or len(xs) < 0.75 * len(heights) or len(xs) < 0.98 * np.ptp(xs):
        return None
    colour = typical(pixels[-1, xs])
    is_one_colour = (strongest(abs(pixels[-1, xs] - np.array(colour))) < 25).mean() > 0.9
    is_clear_above = is_filled.sum() < 1.15 * heights.sum()  # unlike a shaded plot with a grid
    xs = xs[5:-5]  # its sides blur into the ground
    if np.ptp(heights[xs]) < 5 or not is_one_colour or not is_clear_above:
        return None
    ys = rows.start + len(pixels) - heights[xs]
    return Trace(colour, xs + columns.start + 0.5, ys.astype(float), np.ones(len(xs)))


def _followed(
    pixels: np.ndarray, ink: np.ndarray, is_ink: np.ndarray, offset: tuple[int, int], spread: float
) -> tuple[list[Trace], bool]:
    traces: list[Trace] = []
    tangles = []
    for mask, core in _by_colour(ink, is_ink, spread):
        xs, ys, heights, crowded = _centres(mask)
        if len(xs) + crowded < 0.3 * mask.shape[1] or not core.any():
            continue
        is_faint = np.ptp(typical(ink[core])) < 25 and abs(ink[core]).mean() < 110
        if crowded > 0.2 * (len(xs) + crowded) or np.median(heights) > len(mask) / 4:
            tangles.append(not is_faint)
            continue
        trace = Trace(typical(pixels[core]), xs + offset[0], ys + offset[1], heights)
        is_grid = np.subtract(*np.percentile(ys, [90, 10])) < 3 or (
            is_faint and len(xs) < mask.shape[1] / 2
        )
        if not is_grid and not any(_shadows(trace, other) for other in traces):
            traces.append(trace)
    return traces, any(tangles)


def _remove_grid(is_ink: np.ndarray, ink: np.ndarray) -> None:
    """Rubs out the lines of the grid, solid or dashed, that run along a whole row."""
    is_long = is_ink.mean(axis=1) > 0.7
    is_ruled = (is_long[1:] & ~is_long[:-1]).sum() >= 4
    for y in np.flatnonzero(is_ink.mean(axis=1) > 0.2):
        xs = np.flatnonzero(is_ink[y])
        colour = np.median(ink[y, xs], axis=0)
        alike = xs[abs(ink[y, xs] - colour).max(axis=1) < 25 + 0.3 * abs(colour).max()]
        spread = len(np.unique(alike * 10 // is_ink.shape[1]))
        if (np.ptp(colour) < 45 or (is_ruled and is_long[y])) and spread >= 7:
            is_ink[y, alike] = False


def _by_colour(
    ink: np.ndarray, is_ink: np.ndarray, spread: float
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each colour, its pixels and the strongest of them. A line's edges fade to the ground."""
    strength = np.linalg.norm(ink, axis=2) * is_ink
    is_core = is_ink & (strength >= 0.9 * cv2.dilate(strength, np.ones((3, 3))))
    pending = ink[is_core]
    colours: list[np.ndarray] = []
    while len(pending) > 0.15 * is_ink.shape[1] and len(colours) < _MOST_LINES:
        bins = ((pending + 256) // 32).astype(int) @ [256, 16, 1]
        colours.append(np.median(pending[bins == np.bincount(bins).argmax()], axis=0))
        pending = pending[_misfit(pending, colours[-1]) > spread]
    if not colours:
        return []
    misfits = np.array([_misfit(ink[is_ink], colour) for colour in colours])
    owners = np.full(is_ink.shape, -1)
    owners[is_ink] = np.where(misfits.min(axis=0) < 0.3, misfits.argmin(axis=0), -1)
    return [(owners == n, (owners == n) & is_core) for n in range(len(colours))]


def _misfit(inks: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """How far each is from that colour, or from it thinned or deepened a little."""
    share = np.clip(inks @ colour / (colour @ colour), 0.65, 1.2)
    miss = np.linalg.norm(inks - share[:, None] * colour, axis=1)
    return np.asarray(miss / np.linalg.norm(colour))


def _centres(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Where the mask is in the columns that cross it once, and how many cross it more often."""
    whole = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 3)))
    linked = cv2.dilate(whole, np.ones((7, 11)))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(linked)
    widths = stats[1:, cv2.CC_STAT_WIDTH]
    is_kept = np.concatenate([[False], widths >= 0.15 * widths.max(initial=0)])
    whole = whole * is_kept.take(numbers.astype(int))
    runs = (np.diff(whole.astype(np.int8), axis=0, prepend=0) == 1).sum(axis=0)
    xs = np.flatnonzero(runs == 1)
    heights = whole[:, xs].sum(axis=0)
    return xs + 0.5, whole[:, xs].argmax(axis=0) + heights / 2, heights, int((runs > 1).sum())


def _shadows(trace: Trace, other: Trace) -> bool:
    """Whether it is only the other's outline, shadow or markers."""
    gaps = abs(np.interp(trace.xs, other.xs, other.ys) - trace.ys)
    return bool(np.percentile(gaps, 75) < 3 + np.median(other.heights))
