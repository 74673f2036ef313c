"""Draws a box around the place where the model looked while it read a claim."""

import math
from collections.abc import Sequence

import numpy as np

from groundsight.core.record import Box
from groundsight.models.local.arrays import Numbers

_ZOOM = 4
_LEVEL = 0.55


def log_shares(gaze: Numbers, heads: int) -> Numbers:
    """A row a head: the logarithm of each cell's share of its attention."""
    rows = gaze.reshape(heads, -1)
    shares: Numbers = np.log(rows / (rows.sum(1, keepdims=True) + 1e-9) + 1e-3)
    return shares


def box_of(gaze: Numbers, weights: Sequence[float], bias: float, size: tuple[int, int]) -> Box:
    """The patch around the likeliest cell. The weights say how much each head's gaze counts."""
    from scipy import ndimage

    cells = np.maximum(np.asarray(weights) @ log_shares(gaze, len(weights)) + bias, 0)
    grid = cells.reshape(math.isqrt(len(cells)), -1)
    heat = ndimage.zoom(grid, _ZOOM, order=1, mode="nearest", grid_mode=True)
    patches, _ = ndimage.label(heat >= _LEVEL * heat.max())
    rows, columns = np.nonzero(patches == patches.flat[heat.argmax()])
    width, height = (length / len(heat) for length in size)
    x, y = round(columns.min() * width), round(rows.min() * height)
    return x, y, round((columns.max() + 1) * width) - x, round((rows.max() + 1) * height) - y
