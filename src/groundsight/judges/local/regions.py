"""Draws a box around the place where the model looked while it read a claim."""

import math
from collections.abc import Sequence

import numpy as np

from groundsight.core.record import Box
from groundsight.judges.local.fitted import shipped
from groundsight.models.local.arrays import Numbers

_ZOOM = 4
_LEVEL = 0.55
_SHARPNESS = 8


def log_shares(gaze: Numbers, heads: int) -> Numbers:
    """A row a head: the logarithm of each cell's share of its attention."""
    rows = gaze.reshape(heads, -1)
    shares: Numbers = np.log(rows / (rows.sum(1, keepdims=True) + 1e-9) + 1e-3)
    return shares


def box_of(gaze: Numbers, weights: Sequence[float], bias: float, size: tuple[int, int]) -> Box:
    """The patch around the likeliest cell. The weights say how much each head's gaze counts."""
    from scipy import ndimage

    grid = np.maximum(_cells(gaze, weights) + bias, 0)
    heat = ndimage.zoom(grid, _ZOOM, order=1, mode="nearest", grid_mode=True)
    patches, _ = ndimage.label(heat >= _LEVEL * heat.max())
    rows, columns = np.nonzero(patches == patches.flat[heat.argmax()])
    width, height = (length / len(heat) for length in size)
    x, y = round(columns.min() * width), round(rows.min() * height)
    return x, y, round((columns.max() + 1) * width) - x, round((rows.max() + 1) * height) - y


def region_of(attention: Numbers, size: tuple[int, int]) -> Box | None:
    """The box by the shipped weights. None from a model whose attention is not kept."""
    gaze = shipped("gaze")
    return box_of(attention, gaze["weights"], gaze["bias"], size) if attention.size else None


def rightness(attention: Numbers) -> float:
    """Where the model looked, from -1 at the picture's left edge to 1 at its right."""
    cells = _cells(attention, shipped("gaze")["weights"])
    columns = np.exp(_SHARPNESS * (cells - cells.max())).sum(0)
    return float(columns @ np.linspace(-1, 1, len(columns)) / columns.sum())


def _cells(gaze: Numbers, weights: Sequence[float]) -> Numbers:
    cells: Numbers = np.asarray(weights) @ log_shares(gaze, len(weights))
    return cells.reshape(math.isqrt(len(cells)), -1)
