"""Names the slices of a pie from its legend, where their colours alone leave doubt."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from groundsight.documents.charts.canvas import Canvas, Colour, difference, typical, window
from groundsight.documents.charts.legends import Key
from groundsight.documents.layout.phrases import Phrase

_UNLIKE = 30
"""The difference of colour from which a slice is not a key's."""
_SHADED = 22
"""The same for a pixel, with its lightness counted by half, since slices are often shaded."""


def nearest_legend(
    keys: Sequence[Key], x: float, y: float, others: Sequence[tuple[float, float]]
) -> list[Key]:
    """Pies on one page may use the same colours, each with a legend of its own."""
    own = [
        key
        for key in keys
        if all(
            np.hypot(key.label.x - x, key.label.y - y) < np.hypot(key.label.x - u, key.label.y - v)
            for u, v in others
        )
    ]
    is_repeated = any(difference(a.colour, b.colour) < 6 for a in own for b in keys if b not in own)
    return own if is_repeated else list(keys)


def in_order(colours: Sequence[Colour], keys: Sequence[Key]) -> list[Key | None]:
    """The keys of slices that go round from the top, as most programs draw them, either way."""
    ways = [_aligned(colours, keys), _aligned(colours[::-1], keys)]
    (_, found), is_reversed = max(zip(ways, (False, True), strict=True), key=lambda it: it[0][0])
    return found[::-1] if is_reversed else found


def _aligned(colours: Sequence[Colour], keys: Sequence[Key]) -> tuple[float, list[Key | None]]:
    """The pairs of like colours that keep both in order, and their likeness in all."""

    @cache
    def best(n: int, k: int) -> tuple[float, list[Key | None]]:
        if n == len(colours) or k == len(keys):
            return 0, [None] * (len(colours) - n)
        likeness = _UNLIKE - difference(colours[n], keys[k].colour)
        (paired, after), (unnamed, rest) = best(n + 1, k + 1), best(n + 1, k)
        ways = [(paired + likeness, [keys[k], *after]), (unnamed, [None, *rest]), best(n, k + 1)]
        return max(ways, key=lambda way: way[0])

    return best(0, 0)


def keys_of_shares(
    canvas: Canvas, labels: Sequence[Phrase], shares: Sequence[float], keys: Sequence[Key]
) -> list[Key | None]:
    """For each printed share, the key whose colour lies by it and covers about that much.

    This needs no disc, so it serves for a pie that is shaded, tilted or drawn apart.
    """
    patches = _patches(canvas, keys)
    areas = patches.sum(axis=(1, 2)) / max(1, patches.sum())
    costs = np.zeros((len(labels), len(keys)))
    for k, patch in enumerate(patches):
        gaps = cv2.distanceTransform((~patch).astype(np.uint8), cv2.DIST_L2, 3)
        for n, (label, share) in enumerate(zip(labels, shares, strict=True)):
            gap = np.median(gaps[window(label)].clip(max=1e4)) / canvas.size
            costs[n, k] = min(1.0, gap / 6 + 3 * max(0, abs(areas[k] - share) - share / 4))
    found: list[Key | None] = [None] * len(labels)
    for n, k in zip(*linear_sum_assignment(costs), strict=True):
        found[n] = keys[k] if costs[n, k] < 0.6 else None
    return found


def _patches(canvas: Canvas, keys: Sequence[Key]) -> np.ndarray:
    """For each key, where its colour covers more than a stroke or its own swatch."""
    colours = np.array([[*(key.colour for key in keys), typical(canvas.erased[:, :3])]])
    pixels, wanted = (
        cv2.cvtColor(it.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) * np.array([0.5, 1, 1], "f4")
        for it in (canvas.erased, colours)
    )
    misses = np.array([np.linalg.norm(pixels - it, axis=2) for it in wanted[0]])
    owners = np.where(misses.min(axis=0) < _SHADED, misses.argmin(axis=0), -1)
    for swatch in filter(None, (key.swatch for key in keys)):
        owners[window(swatch, 3, 3)] = -1
    masks = ((owners == k).astype(np.uint8) for k in range(len(keys)))
    return np.array([cv2.morphologyEx(it, cv2.MORPH_OPEN, np.ones((4, 4))) for it in masks], bool)
