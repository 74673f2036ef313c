"""Finds the discs of pie and ring charts, and the angles of their slices."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from groundsight.documents.charts.canvas import Canvas, Colour, difference, typical

_STEPS = 1080
_BOUNDARY = 5
"""The least difference of colour between two slices."""


@dataclass(frozen=True, slots=True, eq=False)
class Slice:
    start: float
    """In turns, clockwise from the top."""
    share: float
    colour: Colour

    def distance(self, turn: float) -> float:
        """How many turns that direction lies outside it."""
        return max(0, abs((turn - self.start - self.share / 2 + 0.5) % 1 - 0.5) - self.share / 2)


@dataclass(frozen=True, slots=True)
class Disc:
    x: float
    y: float
    across: float
    """Its radius from left to right."""
    down: float
    is_true: bool
    """Whether it is a whole, flat disc, so that its angles are its shares."""
    slices: tuple[Slice, ...] = ()

    @property
    def is_tilted(self) -> bool:
        return not self.is_true and self.across > 1.15 * self.down

    def polar(self, x: float, y: float) -> tuple[float, float]:
        """The direction in turns, and the distance in radii."""
        u, v = (x - self.x) / self.across, (self.y - y) / self.down
        return math.atan2(u, v) / math.tau % 1, math.hypot(u, v)

    def point(self, turn: float, radius: float) -> tuple[float, float]:
        return (
            self.x + radius * self.across * math.sin(turn * math.tau),
            self.y - radius * self.down * math.cos(turn * math.tau),
        )


@dataclass
class _Arc:
    start: int
    end: int
    colour: Colour


def discs_on(canvas: Canvas) -> Iterator[Disc]:
    numbers, regions = canvas.segments
    is_ground = np.zeros(numbers.max() + 1, dtype=bool)
    paper = max(regions.values(), key=lambda it: it.width * it.height * it.fill, default=None)
    for n, region in regions.items():
        is_frame = paper and region.colour == paper.colour  # as a legend's is
        if min(region.width, region.height) > (1.5 if is_frame else 5) * canvas.size:
            xs = np.clip([region.left + 6, region.right - 6], 0, numbers.shape[1] - 1).astype(int)
            ys = np.clip([region.top + 6, region.bottom - 6], 0, len(numbers) - 1).astype(int)
            is_large = region.width * region.height > numbers.size / 2  # a quarter slice has three
            is_ground[n] = (numbers[np.ix_(ys, xs)] == n).sum() >= 4 - is_large
    # A disc that fills a shaded square cuts it into four corners.
    corners = {n: it for n, it in regions.items() if it.fill < 0.4 and it.height > 3 * canvas.size}
    for n, corner in corners.items():
        is_ground[n] |= sum(it.colour == corner.colour for it in corners.values()) == 4
    marks = (~is_ground[numbers]).astype(np.uint8)
    thickness = max(7, round(0.6 * canvas.size)) | 1
    solid = cv2.morphologyEx(marks, cv2.MORPH_OPEN, _round(thickness), borderValue=0)
    seen: list[Disc] = []
    for gap in (thickness, 3 * thickness):  # slices may be drawn apart
        whole = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((gap, gap)))
        for outline in cv2.findContours(whole, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            disc = _disc(outline, canvas.size)
            is_new = disc and all(other.polar(disc.x, disc.y)[1] > 1 for other in seen)
            if disc and is_new and (slices := _slices(canvas, disc, solid)):
                seen.append(disc)
                yield replace(disc, slices=slices)


def _round(side: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))


def _disc(outline: np.ndarray, size: float) -> Disc | None:
    x, y, width, height = cv2.boundingRect(outline)
    if height < 3 * size or not 0.85 < width / height < 3.5 or cv2.contourArea(outline, True) > 0:
        return None
    if not 0.62 < cv2.contourArea(outline) / (width * height) < 0.87:
        return None
    points = outline[:, 0].astype(float) + 0.5
    if width < 1.25 * height:
        kept = points
        for _ in range(4):  # labels and notches fall out of the fit
            a, b, c = np.linalg.lstsq(np.c_[2 * kept, np.ones(len(kept))], (kept**2).sum(1))[0]
            radius = math.sqrt(max(1, c + a * a + b * b))
            misses = abs(np.hypot(points[:, 0] - a, points[:, 1] - b) - radius)
            kept = points[misses <= np.percentile(misses, 75)]
        if np.percentile(misses, 80) < 1 + radius / 100:
            return Disc(a - 0.5, b - 0.5, radius - 1, radius - 1, is_true=True)
    disc = Disc(x + width / 2, y + height / 2, width / 2, height / 2, is_true=False)
    radii = np.array([disc.polar(*point)[1] for point in points[::5]])
    if np.percentile(abs(radii - 1), 85) < 0.006 + 1.2 / disc.down:
        return replace(disc, is_true=True)  # stretching a circle keeps its slices' shares
    if np.percentile(abs(radii - 1), 70) > 0.11:
        return None
    # In perspective, the top face is centred where the outline first reaches its full width.
    widest = points[abs(points[:, 0] - disc.x) > 0.985 * disc.across - 1, 1]
    depth = min(max(0, np.ptp(widest) - 0.35 * disc.down), 0.6 * disc.down)
    depth = depth if width > 1.15 * height else 0
    return Disc(disc.x, disc.y - depth / 2, disc.across, disc.down - depth / 2, is_true=False)


def _slices(canvas: Canvas, disc: Disc, solid: np.ndarray) -> tuple[Slice, ...]:
    """None unless the colours change by direction and not by distance, as no logo's do."""
    turns = np.arange(_STEPS) * math.tau / _STEPS
    radii = np.linspace(0.5, 0.95, 13) if disc.is_true else np.linspace(0.45, 0.8, 13)
    xs = (disc.x + np.outer(radii, np.sin(turns)) * disc.across).astype(int)
    ys = (disc.y - np.outer(radii, np.cos(turns)) * disc.down).astype(int)
    at = (np.clip(ys, 0, len(solid) - 1), np.clip(xs, 0, solid.shape[1] - 1))
    is_filled = solid[at].mean(axis=1) > 0.7
    rings = canvas.erased[at][is_filled]
    if len(rings) < 3:
        return ()
    is_written = (rings != canvas.pixels[at][is_filled]).any(axis=2)
    is_written &= ~is_written.all(axis=0)
    unwritten = np.where(is_written[..., None], np.nan, rings)
    ring = np.nanmedian(unwritten, axis=0).astype(np.float32)
    if np.median(abs(rings - ring).max(axis=2)) > 16:
        return ()
    lab = cv2.cvtColor(ring[None] / 255, cv2.COLOR_RGB2Lab)[0]
    change = np.linalg.norm(np.roll(lab, -2, axis=0) - np.roll(lab, 2, axis=0), axis=1)
    is_flat = change < _BOUNDARY
    starts = np.flatnonzero(is_flat & ~np.roll(is_flat, 1)).tolist()
    runs = []
    for start in starts:
        steps = (start + np.arange(np.argmin(np.roll(is_flat, -start)))) % _STEPS
        is_gap = not disc.is_true and solid[at][:, steps].mean() < 0.5
        if len(steps) >= 3 and not is_gap:
            runs.append(_Arc(start, start + len(steps), typical(ring[steps])))
    merged = runs[:1]
    for run in runs[1:]:
        if _is_smudge(merged[-1], run, change):
            merged[-1].end = run.end
        else:
            merged.append(run)
    if len(merged) > 1 and _is_smudge(merged[-1], merged[0], change):
        merged[0].start = merged.pop().start - _STEPS
    if not 2 <= len(merged) <= 40:
        return ()
    ends = [merged[-1].end - _STEPS, *(run.end for run in merged)]
    cuts = [(end + run.start) / 2 for end, run in zip(ends, merged, strict=False)]
    return tuple(
        Slice(start / _STEPS % 1, (end - start) / _STEPS, run.colour)
        for (start, end), run in zip(pairwise([*cuts, cuts[0] + _STEPS]), merged, strict=True)
    )


def _is_smudge(before: _Arc, after: _Arc, change: np.ndarray) -> bool:
    """Whether only writing or noise parts two runs of one colour."""
    between = np.arange(before.end, before.end + (after.start - before.end) % _STEPS) % _STEPS
    step = change[between].max(initial=0)
    apart = difference(before.colour, after.colour)
    return bool((apart < _BOUNDARY and step < 25) or (step < 7 and apart < 14))
