"""Draws a box around the place where the model looked while it read a claim."""

import math

import numpy as np

from groundsight.core.record import Box
from groundsight.judges.local.arrays import Numbers

_ZOOM = 4


def box_of(gaze: Numbers, level: float, size: tuple[int, int]) -> Box:
    """The patch around the peak that is at least `level` as strong. `gaze` has a row a head."""
    from scipy import ndimage

    side = math.isqrt(gaze.shape[1])
    heat = (gaze / (gaze.sum(1, keepdims=True) + 1e-9)).mean(0).reshape(side, side)
    heat = ndimage.zoom(heat, _ZOOM, order=1, mode="nearest", grid_mode=True)
    patches, _ = ndimage.label(heat >= level * heat.max())
    rows, columns = np.nonzero(patches == patches.flat[heat.argmax()])
    width, height = (length / len(heat) for length in size)
    x, y = round(columns.min() * width), round(rows.min() * height)
    return x, y, round((columns.max() + 1) * width) - x, round((rows.max() + 1) * height) - y
