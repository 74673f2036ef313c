"""A picture as the chart readers see it: its phrases, and its pixels with the writing erased."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np
from scipy.ndimage import median_filter

from groundsight.core.record import Box
from groundsight.documents.layout.phrases import Phrase

Colour = tuple[float, ...]
"""Red, green and blue."""

GREY = 25
"""The most that red, green and blue differ in what is black, grey or white."""
_EDGE = 11
"""The least step between neighbouring pixels that is an edge and not shading or noise."""


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """An area of one colour, which may be shaded."""

    left: float
    top: float
    right: float
    bottom: float
    colour: Colour
    fill: float = 1.0
    """The share of its box that it covers."""

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True, eq=False)
class Canvas:
    pixels: np.ndarray
    erased: np.ndarray
    phrases: Sequence[Phrase]
    scale: float = 1.0
    """Its size against the picture's."""
    upright: "Canvas | None" = None
    """What it was turned from, if it was."""

    @classmethod
    def of(cls, pixels: np.ndarray, phrases: Sequence[Phrase], scale: float) -> "Canvas":
        erased = pixels.copy()
        for phrase in phrases:
            inner, outer = (window(phrase, m * phrase.size, 0) for m in (0.2, 1.2))
            # The top and bottom of its box hold no ink, but may hold the gap between two bars.
            inked = window(phrase, 0.2 * phrase.size, -0.13 * phrase.size)
            if phrase.is_level and pixels[inked].size:
                plain = pixels[outer[0]].copy()
                plain[:, outer[1]] = _erased(
                    pixels[outer], _has_dark_ink(pixels[inner]), phrase.size
                )
                erased[inked] = plain[inked[0].start - outer[0].start :, inked[1]][
                    : len(erased[inked])
                ]
        return cls(pixels, erased, phrases, scale)

    @cached_property
    def size(self) -> float:
        """The height of its usual line of type."""
        return median(phrase.size for phrase in self.phrases)

    def turned(self) -> "Canvas":
        """A quarter turn anticlockwise, after which bars that ran to the right rise."""
        width = self.pixels.shape[1]

        def turn(p: Phrase) -> Phrase:
            edges = {"left": p.top, "right": p.bottom, "top": width - p.right}
            return replace(p, **edges, bottom=width - p.left, words=tuple(map(turn, p.words)))

        pixels, erased = (np.rot90(image).copy() for image in (self.pixels, self.erased))
        return Canvas(pixels, erased, [turn(p) for p in self.phrases], self.scale, self)

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """Where this lies on the picture."""
        if self.upright:
            width = self.pixels.shape[0]
            return self.upright.box(width - bottom, left, width - top, right)
        x, y, across, down = (v / self.scale for v in (left, top, right - left, bottom - top))
        return max(0, round(x)), max(0, round(y)), max(1, round(across)), max(1, round(down))

    @cached_property
    def ungridded(self) -> np.ndarray:
        """Without thin level lines: the median of each five pixels in a column."""
        padded = cv2.copyMakeBorder(self.erased, 2, 2, 0, 0, cv2.BORDER_REPLICATE)
        a, b, c, d, e = (padded[n : n + len(self.erased)] for n in range(5))
        low = np.maximum(np.minimum(a, b), np.minimum(c, d))
        high = np.minimum(np.maximum(a, b), np.maximum(c, d))
        return np.asarray(np.clip(e, np.minimum(low, high), np.maximum(low, high)))

    @cached_property
    def segments(self) -> tuple[np.ndarray, dict[int, Region]]:
        """The number of each pixel's region, and the regions that are more than specks."""
        step = strongest(cv2.morphologyEx(self.ungridded, cv2.MORPH_GRADIENT, np.ones((2, 2))))
        _, numbers, stats, _ = cv2.connectedComponentsWithStats(
            (step < _EDGE).astype(np.uint8), connectivity=4
        )
        regions = {}
        for n in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= 10) + 1:
            x, y, width, height, area = stats[n].tolist()
            every = max(1, min(width, height) // 12)
            sample = np.s_[y : y + height : every, x : x + width : every]
            if len(colours := self.ungridded[sample][numbers[sample] == n]):
                if area > 0.6 * width * height:  # a rectangle's ends, without what sticks out
                    widths = (numbers[y : y + height, x : x + width] == n).sum(axis=1)
                    full = np.flatnonzero(widths >= 0.45 * width).tolist()
                    y, height = y + full[0], full[-1] - full[0] + 1
                edges = (x - 1.5, y - 1.5, x + width + 0.5, y + height + 0.5)
                regions[int(n)] = Region(*edges, typical(colours), area / (width * height))
        return numbers, regions


def _has_dark_ink(pixels: np.ndarray) -> bool:
    """Against the ground just before and after the writing, or else most of its box."""
    grey = pixels.sum(axis=2)
    middle = grey[len(grey) // 3 : len(grey) - len(grey) // 3]
    before, after = np.median(middle[:, 0]), np.median(middle[:, -1])
    return bool(middle.mean() <= (before if abs(before - after) < 60 else np.median(grey)))


def _erased(pixels: np.ndarray, is_dark_ink: bool, size: float) -> np.ndarray:
    """Without strokes of ink, but with the edges of the bars that they are written on."""
    kernel = np.ones((round(0.22 * size) | 1, round(0.35 * size) | 1))
    plain = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE if is_dark_ink else cv2.MORPH_OPEN, kernel)
    rows = median_filter(plain.transpose(2, 0, 1).ravel(), round(0.8 * size) | 1)  # fast in 1-D
    return np.asarray(rows.reshape(3, *pixels.shape[:2]).transpose(1, 2, 0))


def window(part: Phrase | Region, across: float = 0, down: float = 0) -> tuple[slice, slice]:
    """The rows and columns that it covers, with these margins."""
    return (
        slice(max(0, round(part.top - down)), max(0, round(part.bottom + down))),
        slice(max(0, round(part.left - across)), max(0, round(part.right + across))),
    )


def ink_colour(phrase: Phrase, canvas: Canvas) -> Colour:
    pixels = canvas.pixels[window(phrase)].reshape(-1, 3).astype(int)
    if not len(pixels):
        return (0, 0, 0)
    contrast = abs(pixels - typical(pixels)).sum(axis=1)
    return typical(pixels[contrast >= np.percentile(contrast, 95)])


def strongest(channels: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def typical(pixels: np.ndarray) -> Colour:
    return tuple(np.median(pixels.reshape(-1, 3), axis=0).tolist())


def difference(one: Colour, other: Colour) -> float:
    """As the eye sees it: 2 is barely seen, and a chart's colours mostly differ by 20 or more."""
    pair = cv2.cvtColor(np.array([[one, other]], dtype=np.float32) / 255, cv2.COLOR_RGB2Lab)
    return float(np.linalg.norm(pair[0, 0] - pair[0, 1]))
