"""A picture as many tiny views, from which one product tells how it might lie within another.

A *window* is a 3×3 matrix from the square of ±1 into a picture whose sides run from 0 to 1. The
middle of one picture, turned and mirrored in all eight ways, is compared with the other's windows.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundsight.metrics.duplicates.borders import WHOLE, Frame, frames

Floats = NDArray[np.floating]

LIKELY = 0.78
"""The correlation from which two pictures are worth aligning."""
_GRID = 10
_SKETCH_SIDE = 56
_FLAT = 0.25
"""A view whose grey levels spread less than this shows nothing."""
_MIDDLE = 0.35
_CROPS = (
    *((0, 1), (0.05, 0.95), (0, 0.9), (0.1, 1), (0.1, 0.9)),
    *((0, 0.8), (0.2, 1), (0.05, 0.85), (0.15, 0.95), (0.15, 0.85)),
)
_TILTED_MIDDLE = 0.32
_ANGLES = np.radians(np.arange(14) * 90 / 14)
_ZOOMS = 0.9 ** np.arange(7)
_TURNS = [
    np.array(rows, float)
    for x, y in product((1, -1), repeat=2)
    for rows in ([[x, 0, 0], [0, y, 0], [0, 0, 1]], [[0, x, 0], [y, 0, 0], [0, 0, 1]])
]
_HEADER = struct.Struct("<f3BB")
_SAME_COLOUR = 8
_MOST_GUESSES = 3
_NEARLY_AS_LIKELY = 0.08


@dataclass(frozen=True)
class Guess:
    """How one picture, the inner, might lie within the other."""

    swapped: bool
    """Whether the second of the pair is the inner one."""
    mapping: list[list[float]]
    """From the inner picture to the outer one."""
    inner_frame: Frame
    outer_frame: Frame


@dataclass(frozen=True, eq=False)
class Views:
    aspect: float
    colour: Sequence[int]
    """The mean, which is all that tells blank pictures apart."""
    frames: Sequence[Frame]
    upright: Floats
    """For each frame, its middle as each of its crops would show it."""
    tilted: Floats
    """The whole picture's middle at each angle and zoom."""

    @classmethod
    def of(cls, image: Image.Image) -> Self:
        aspect, grey = image.width / image.height, image.convert("L").convert("F")
        found = frames(np.asarray(image))
        square = (_SKETCH_SIDE, _SKETCH_SIDE)
        upright = [_sample(_sketch(grey, frame, square), _crop_windows()) for frame in found]
        width, height = (round(_SKETCH_SIDE * np.clip(it, 1, 8)) for it in (aspect, 1 / aspect))
        tilted = _sample(_sketch(grey, WHOLE, (width, height)), _tilted_windows(aspect))
        colour = np.asarray(image.reduce(image.size)).ravel().tolist()
        return cls(aspect, colour, found, np.stack(upright), tilted[None])

    def to_bytes(self) -> bytes:
        rows = np.concatenate([*self.upright, *self.tilted])
        peaks = np.abs(rows).max(axis=1, keepdims=True).clip(1e-6)
        return b"".join(
            (
                _HEADER.pack(self.aspect, *self.colour, len(self.frames)),
                np.array(self.frames, "<f4").tobytes(),
                (rows * 127 / peaks).round().astype(np.int8).tobytes(),
            )
        )

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        aspect, *colour, count = _HEADER.unpack_from(stored)
        boxes = np.frombuffer(stored, "<f4", count * 4, _HEADER.size)
        rows = np.frombuffer(stored, np.int8, offset=_HEADER.size + boxes.nbytes)
        units = _unit(rows.reshape(-1, _GRID**2).astype(np.float32))
        upright, tilted = np.split(units, [count * len(_CROPS) ** 2])
        found = [tuple(box) for box in boxes.reshape(-1, 4).tolist()]
        return cls(aspect, colour, found, upright.reshape(count, -1, _GRID**2), tilted[None])

    @cached_property
    def _probes(self) -> tuple[Floats, Floats]:
        upright, tilted = (kind[:, 0][:, _turned_cells()] for kind in (self.upright, self.tilted))
        return upright.reshape(-1, _GRID**2).T.copy(), tilted.reshape(-1, _GRID**2).T.copy()

    @cached_property
    def is_flat(self) -> bool:
        return len(self.frames) == 1 and not self.upright[:, 0].any()

    def scores_within(self, outer: "Views") -> tuple[Floats, Floats]:
        """Upright and tilted correlations: by the outer's frame, its window, and our probe."""
        return outer.upright @ self._probes[0], outer.tilted @ self._probes[1]

    def window(self, tilted: bool, frame: int, position: int) -> Floats:
        if tilted:
            return np.asarray(_tilted_windows(self.aspect)[position])
        left, top, right, bottom = self.frames[frame]
        placed = np.array([[right - left, 0, left], [0, bottom - top, top], [0, 0, 1]])
        return np.asarray(placed @ _crop_windows()[position])


def guesses(first: Views, second: Views) -> list[Guess]:
    """The likeliest ways in which the two show one scene; none for nearly every pair."""
    are_equal = first.colour == second.colour and np.array_equal(first.upright, second.upright)
    if are_equal or (first.is_flat and second.is_flat):
        apart = max(abs(a - b) for a, b in zip(first.colour, second.colour, strict=True))
        return [Guess(False, np.eye(3).tolist(), WHOLE, WHOLE)] if apart <= _SAME_COLOUR else []
    scores = (*first.scores_within(second), *second.scores_within(first))
    best = max(kind.max() for kind in scores)
    if best < LIKELY:
        return []
    floor = max(LIKELY, best - _NEARLY_AS_LIKELY)
    distinct: list[tuple[Floats, Guess]] = []
    for _, guess in sorted(_scored(first, second, scores, floor), key=lambda it: -it[0]):
        forward = np.linalg.inv(guess.mapping) if guess.swapped else np.array(guess.mapping)
        if all(np.abs(forward - known).max() > 0.05 for known, _ in distinct):
            distinct.append((forward, guess))
        if len(distinct) == _MOST_GUESSES:
            break
    return [guess for _, guess in distinct]


def _scored(
    first: Views, second: Views, scores: Sequence[Floats], floor: float
) -> Iterator[tuple[float, Guess]]:
    for (swapped, tilted), kind in zip(product((False, True), repeat=2), scores, strict=True):
        inner, outer = (second, first) if swapped else (first, second)
        for outer_frame, probe in np.argwhere(kind.max(axis=1) >= floor):
            inner_frame, turn = divmod(probe, len(_TURNS))
            position = int(kind[outer_frame, :, probe].argmax())
            probed = inner.window(tilted, inner_frame, 0) @ _TURNS[turn]
            mapping = outer.window(tilted, outer_frame, position) @ np.linalg.inv(probed)
            yield (
                float(kind[outer_frame, position, probe]),
                Guess(
                    swapped, mapping.tolist(), inner.frames[inner_frame], outer.frames[outer_frame]
                ),
            )


@cache
def _crop_windows() -> Floats:
    spans = [(_MIDDLE * (end - start), (start + end) / 2) for start, end in _CROPS]
    return np.array(
        [[[w, 0, x], [0, h, y], [0, 0, 1]] for (w, x), (h, y) in product(spans, repeat=2)]
    )


def _tilted_windows(aspect: float) -> Floats:
    """Squares in the picture's true proportions, which is what a rotation keeps square."""
    turned = (_TILTED_MIDDLE * _ZOOMS[:, None] * np.exp(1j * _ANGLES)).ravel()
    windows = np.tile(np.array([[0, 0, 0.5], [0, 0, 0.5], [0, 0, 1]]), (len(turned), 1, 1))
    windows[:, 0, :2] = np.stack([turned.real, -turned.imag], axis=1) / max(aspect, 1)
    windows[:, 1, :2] = np.stack([turned.imag, turned.real], axis=1) * min(aspect, 1)
    return windows


@cache
def _cells() -> Floats:
    steps = (np.arange(_GRID) * 2 + 1) / _GRID - 1
    return np.array([(x, y, 1) for y in steps for x in steps]).T


@cache
def _turned_cells() -> NDArray[np.intp]:
    """For each turn, the cell that each cell goes to."""
    moved = (((np.stack(_TURNS) @ _cells())[:, :2] + 1) * _GRID / 2).astype(np.intp)
    return np.asarray(moved[:, 1] * _GRID + moved[:, 0])


@cache
def _detail_filter() -> Floats:
    """Damps the broad shading that unrelated pictures have in common."""
    x, y, _ = _cells() * _GRID / 2
    near = np.exp(-((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2) / (2 * 1.5**2))
    return np.asarray(np.eye(_GRID**2) - near / near.sum(axis=0), np.float32)


def _sketch(grey: Image.Image, frame: Frame, size: tuple[int, int]) -> Floats:
    left, top, right, bottom = np.multiply(frame, grey.size * 2).tolist()
    small = grey.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom))
    return np.asarray(_blur(size[1]) @ np.asarray(small) @ _blur(size[0]).T)


@cache
def _blur(length: int) -> Floats:
    near = np.exp(-((np.arange(length) - np.arange(length)[:, None]) ** 2) / (2 * 1.6**2))
    near[near < 1e-4] = 0
    return np.asarray(near / near.sum(axis=1, keepdims=True), np.float32)


def _sample(sketch: Floats, windows: Floats) -> Floats:
    height, width = sketch.shape
    points = (windows @ _cells()).astype(np.float32)
    x = (points[:, 0] * width - 0.5).clip(0, width - 1.001)
    y = (points[:, 1] * height - 0.5).clip(0, height - 1.001)
    at, flat = y.astype(np.intp) * width + x.astype(np.intp), sketch.ravel()
    across, down = x - np.floor(x), y - np.floor(y)
    upper = flat[at] + (flat[at + 1] - flat[at]) * across
    lower = flat[at + width] + (flat[at + width + 1] - flat[at + width]) * across
    levels = upper + (lower - upper) * down
    # A stack of small products, since one large one would wake BLAS's threads for nothing.
    detail = (levels[:, None] @ _detail_filter())[:, 0]
    return _unit(detail * (levels.std(axis=1, keepdims=True) >= _FLAT))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6))
