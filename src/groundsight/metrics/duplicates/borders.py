"""Finds what lies inside a picture's plain borders and margins."""

import numpy as np
from numpy.typing import NDArray

Frame = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture's width and height."""

WHOLE: Frame = (0.0, 0.0, 1.0, 1.0)
_SAME_COLOUR = 24
_MOST_BORDERS = 3
_FEWEST_PIXELS = 8
_LEAST_BORDER = 0.02


def frames(pixels: NDArray[np.uint8]) -> list[Frame]:
    """The whole picture, then what is left as each border is peeled off.

    All are kept, since a page's white margin may be a border to one copy and content to another.
    """
    height, width = pixels.shape[:2]
    found, (left, top, right, bottom) = [WHOLE], (0, 0, width, height)
    for _ in range(_MOST_BORDERS):
        inner = _inside_border(pixels[top:bottom, left:right])
        if inner is None:
            break
        left, top, right, bottom = left + inner[0], top + inner[1], left + inner[2], top + inner[3]
        frame = (left / width, top / height, right / width, bottom / height)
        if np.abs(np.subtract(frame, found[-1])).max() >= _LEAST_BORDER:
            found.append(frame)
    return found


def _inside_border(pixels: NDArray[np.uint8]) -> tuple[int, int, int, int] | None:
    height, width = pixels.shape[:2]
    for side in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]):
        colour = np.median(side, axis=0).astype(np.int16)
        if np.abs(side - colour).max() > _SAME_COLOUR:
            continue
        off = np.abs(pixels - colour) > _SAME_COLOUR
        content = off[..., 0] | off[..., 1] | off[..., 2]
        rows, columns = np.flatnonzero(content.any(axis=1)), np.flatnonzero(content.any(axis=0))
        if not rows.size or min(np.ptp(rows), np.ptp(columns)) < _FEWEST_PIXELS:
            return None
        # The line next to a border is a blend of the two.
        left, right = _past_blend(columns, width)
        top, bottom = _past_blend(rows, height)
        return left, top, right, bottom
    return None


def _past_blend(lines: NDArray[np.intp], length: int) -> tuple[int, int]:
    start, end = int(lines[0]), int(lines[-1]) + 1
    return start + (start > 0), end - (end < length)
