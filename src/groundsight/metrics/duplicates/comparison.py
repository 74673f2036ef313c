"""Decides whether two pictures are copies: aligns them, finds what both show, and compares that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage

from groundsight.metrics.duplicates.alignment import COARSE, FINE, Canvas, Mask, align
from groundsight.metrics.duplicates.borders import WHOLE, Frame, frames
from groundsight.metrics.duplicates.differences import worst_difference
from groundsight.metrics.duplicates.views import Floats, Guess

_QUICK_PIXELS = 80**2
_PLAIN_MISMATCH = 1.8
_MOST_STRETCH = 1.15
_LEAST_OVERLAP, _LEAST_CONTAINED = 0.4, 0.75
_FILL_TOLERANCE = 20
_UNMOVED = np.eye(3)


@dataclass(frozen=True)
class Scene:
    """A picture at the size at which it is compared."""

    image: Image.Image

    @cached_property
    def grey(self) -> Image.Image:
        return self.image.convert("L")

    @cached_property
    def frames(self) -> list[Frame]:
        return frames(np.asarray(self.image))

    @cached_property
    def is_flat(self) -> bool:
        return float(np.asarray(self.grey).std()) < 3


def are_copies(first: Scene, second: Scene, guesses: Sequence[Guess]) -> bool:
    if guesses and first.image == second.image:
        return True
    return any(mismatch(first, second, guess) <= 1 for guess in guesses)


def mismatch(first: Scene, second: Scene, guess: Guess) -> float:
    """The worst difference under this guess, as a multiple of what a copy may show."""
    inner, outer = (second, first) if guess.swapped else (first, second)
    mapping, worst = np.array(guess.mapping), np.inf
    both_frames = _agreeing_frames(guess, inner, outer)
    # A quick look at a small size turns most suspects away.
    for levels, most_pixels in ((COARSE, _QUICK_PIXELS), (FINE, np.inf)):
        if not (inner.is_flat and outer.is_flat):
            refined = align(inner.grey, outer.grey, mapping, both_frames, levels)
            if refined is None or not _could_be_an_edit(refined, inner, outer):
                return np.inf
            mapping = refined
        if (worst := _compare(inner, outer, mapping, most_pixels)) > _PLAIN_MISMATCH:
            break
    return worst


def _agreeing_frames(guess: Guess, inner: Scene, outer: Scene) -> tuple[Frame, Frame]:
    """A border that only one picture has would throw the alignment off."""
    if len(inner.frames) == len(outer.frames):
        return guess.inner_frame, guess.outer_frame
    surplus = len(inner.frames) - len(outer.frames)
    if surplus > 0:
        return min(guess.inner_frame, inner.frames[surplus], key=_area), guess.outer_frame
    return guess.inner_frame, min(guess.outer_frame, outer.frames[-surplus], key=_area)


def _area(frame: Frame) -> float:
    return (frame[2] - frame[0]) * (frame[3] - frame[1])


def _could_be_an_edit(mapping: Floats, inner: Scene, outer: Scene) -> bool:
    """Any two shapes on a plain ground can be stretched and moved to agree; edits do less."""
    in_pixels = np.diag(outer.image.size) @ mapping[:2, :2] / inner.image.size
    if min(np.linalg.cond(in_pixels), np.linalg.cond(mapping[:2, :2])) > _MOST_STRETCH:
        return False
    back = np.linalg.inv(mapping)

    def shown(frame: Frame, placed: Floats, within: Frame = WHOLE) -> float:
        return float(Canvas(frame, (32, 32)).within(placed, within).mean())

    if min(shown(inner.frames[-1], mapping), shown(outer.frames[-1], back)) < _LEAST_OVERLAP:
        return False
    with_margins = [
        sorted((shown(ours, mapping, theirs), shown(theirs, back, ours)))
        for ours, theirs in product(inner.frames[:-1], outer.frames[:-1])
    ]
    return not with_margins or any(
        less >= _LEAST_OVERLAP and more >= _LEAST_CONTAINED for less, more in with_margins
    )


def _compare(inner: Scene, outer: Scene, mapping: Floats, most_pixels: float) -> float:
    outer_pixels = abs(np.linalg.det(mapping)) * outer.image.width * outer.image.height
    fewer, more = sorted((inner.image.width * inner.image.height, outer_pixels))
    if more > 1.05 * fewer:
        fewer /= 2  # one was resized, perhaps crudely, so its finest detail proves nothing
    canvas = Canvas.over(inner.image, WHOLE, min(fewer, most_pixels) ** 0.5)
    ours = canvas.of_inner(inner.image)
    theirs = canvas.of_outer(canvas.matched(outer.image, mapping), mapping)
    shared = _shared(canvas, mapping, (inner, outer), (np.asarray(ours), np.asarray(theirs)))
    if not shared[:, 1:].any():
        return np.inf
    return worst_difference(ours, theirs, shared, are_flat=inner.is_flat and outer.is_flat)


def _shared(
    canvas: Canvas, mapping: Floats, scenes: tuple[Scene, Scene], laid: tuple[Floats, Floats]
) -> Mask:
    """Where both have pixels, less a border or a filled corner that only one of them has.

    A margin that the other mostly has too stays in, so that a line added there is a difference.
    """
    shared = canvas.within(mapping, margin=2) & canvas.within(_UNMOVED, margin=2)
    off = np.abs(laid[0].astype(np.int16) - laid[1]) > _FILL_TOLERANCE
    differs = off[..., 0] | off[..., 1] | off[..., 2]
    surrounds = [
        ~canvas.within(placed, frame, margin=2)
        for scene, placed in zip(scenes, (_UNMOVED, mapping), strict=True)
        for frame in scene.frames[1:]
    ]
    if np.abs(mapping[:2, :2]).min(axis=1).max() > 0.01:
        surrounds += [
            _corners(pixels, shared, scene) for pixels, scene in zip(laid, scenes, strict=True)
        ]
    for surround in surrounds:
        if (area := shared & surround).any() and differs[area].mean() > 0.4:
            shared &= ~surround
    return shared


def _corners(laid: Floats, shared: Mask, scene: Scene) -> Mask:
    """What a rotation filled in: the colour of all four corners, where it reaches the rim."""
    corners = np.asarray(scene.image)[[0, 0, -1, -1], [0, -1, 0, -1]].astype(np.int16)
    if np.ptp(corners, axis=0).max() > _FILL_TOLERANCE:
        return np.zeros_like(shared)
    areas, _ = ndimage.label((np.abs(laid - corners[0]).max(axis=2) <= _FILL_TOLERANCE) | ~shared)
    return np.asarray(ndimage.maximum_filter(areas == areas[0, 0], 7))
