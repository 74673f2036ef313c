"""Lays one picture over another, refining a guess by Lucas and Kanade's method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundsight.metrics.duplicates.borders import WHOLE, Frame
from groundsight.metrics.duplicates.views import Floats

Mask = NDArray[np.bool_]

Level = tuple[int, int, float]
"""The side in pixels, the most steps, and the correlation needed to go on."""
COARSE: Sequence[Level] = ((28, 6, 0.75), (64, 4, 0.8))
FINE: Sequence[Level] = ((144, 3, 0.7),)
_FEWEST_PIXELS = 24


@dataclass(frozen=True)
class Canvas:
    """A grid of pixels over a frame of the inner picture."""

    frame: Frame
    size: tuple[int, int]

    @classmethod
    def over(cls, image: Image.Image, frame: Frame, side: float) -> Self:
        """With about `side` squared pixels, in the frame's proportions."""
        width, height = (frame[2] - frame[0]) * image.width, (frame[3] - frame[1]) * image.height
        scale = side / (width * height) ** 0.5
        return cls(frame, (max(round(width * scale), 8), max(round(height * scale), 8)))

    @property
    def placement(self) -> Floats:
        """From its pixels to the inner picture's sides of 0 to 1."""
        (left, top, right, bottom), (width, height) = self.frame, self.size
        return np.array(
            [[(right - left) / width, 0, left], [0, (bottom - top) / height, top], [0, 0, 1]]
        )

    def of_inner(self, image: Image.Image) -> Image.Image:
        left, top, right, bottom = np.multiply(self.frame, image.size * 2).tolist()
        return image.resize(self.size, Image.Resampling.BICUBIC, (left, top, right, bottom))

    def matched(self, outer: Image.Image, mapping: Floats) -> Image.Image:
        """The outer picture, shrunk so that its pixels are about the size of these."""
        per_side = np.linalg.norm(np.linalg.inv(mapping @ self.placement)[:2, :2], axis=0)
        width, height = np.clip(per_side.round(), 1, outer.size).astype(int).tolist()
        return outer.resize((width, height), Image.Resampling.BICUBIC)

    def of_outer(self, image: Image.Image, mapping: Floats) -> Image.Image:
        to_pixels = np.diag([*image.size, 1]) @ mapping @ self.placement
        return image.transform(
            self.size,
            Image.Transform.AFFINE,
            to_pixels[:2].ravel().tolist(),
            Image.Resampling.BICUBIC,
        )

    def within(self, mapping: Floats, frame: Frame = WHOLE, margin: float = 0) -> Mask:
        """The pixels that `mapping` takes at least `margin` of them inside `frame`."""
        x = np.arange(self.size[0], dtype=np.float32) + 0.5
        y = np.arange(self.size[1], dtype=np.float32)[:, None] + 0.5
        inside = np.ones(self.size[::-1], bool)
        for axis, (a, b, c) in enumerate((mapping @ self.placement)[:2].tolist()):
            place, gap = a * x + (b * y + c), margin * (a * a + b * b) ** 0.5
            inside &= (place >= frame[axis] + gap) & (place <= frame[axis + 2] - gap)
        return inside


def align(
    inner: Image.Image,
    outer: Image.Image,
    mapping: Floats,
    frames: tuple[Frame, Frame],
    levels: Sequence[Level],
) -> Floats | None:
    """The mapping under which the grey pictures agree best, or None if they never do."""
    for side, steps, needed in levels:
        canvas = Canvas.over(inner, frames[0], side)
        target = np.asarray(canvas.of_inner(inner), np.float32)
        source = canvas.matched(outer, mapping)
        for _ in range(steps):
            mask = canvas.within(mapping, frames[1], margin=1.5)
            if mask.sum() < max(mask.size / 4, _FEWEST_PIXELS):
                return None
            laid = np.asarray(canvas.of_outer(source, mapping), np.float32)
            step, moved, agreement = _step(target, laid, mask)
            mapping = mapping @ canvas.placement @ step @ np.linalg.inv(canvas.placement)
            if not _is_plausible(mapping):
                return None
            if moved < 0.1:
                break
        if agreement < needed:
            return None
    return mapping


def _step(target: Floats, laid: Floats, mask: Mask) -> tuple[Floats, float, float]:
    """A change of the canvas's pixels, how far it moves them, and the correlation before it."""
    height, width = target.shape
    wanted, seen = target[mask] - target[mask].mean(), laid[mask] - laid[mask].mean()
    gain = max(float(wanted.std()), 1e-3) / max(float(seen.std()), 1e-3)
    agreement = float((wanted * seen).mean()) * gain / max(float(wanted.var()), 1e-6)
    down, across = np.array(np.gradient((target + gain * laid) / 2))[:, mask]
    rows, columns = np.nonzero(mask)
    x, y = (columns + 0.5) / width - 0.5, (rows + 0.5) / height - 0.5
    slopes = np.stack([across * x, across * y, across, down * x, down * y, down])
    error = wanted - gain * seen
    # Cauchy's weights, so that a filled corner or a changed line does not drag the rest along.
    weighted = slopes / (1 + error**2 / (4 * (error**2).mean() + 1e-6))
    normal = np.einsum("in,jn->ij", weighted, slopes)
    normal += np.eye(6) * (1e-4 * normal.trace() + 1e-6)
    change = np.linalg.solve(normal, np.einsum("in,n->i", weighted, error)).reshape(2, 3)
    step = np.eye(3)
    step[:2] += change @ np.array([[1 / width, 0, -0.5], [0, 1 / height, -0.5], [0, 0, 1]])
    return step, float((np.abs(change) @ [0.5, 0.5, 1]).max()), agreement


def _is_plausible(mapping: Floats) -> bool:
    return bool(1e-3 < abs(np.linalg.det(mapping)) < 1e3)
