"""Decides whether two aligned pictures show the same thing everywhere that they overlap.

The worst spot decides, not the average: two slides on one template agree on most of their area.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage

from groundsight.metrics.duplicates.alignment import COARSE, FINE, Canvas, Mask, align
from groundsight.metrics.duplicates.borders import WHOLE, Frame, frames
from groundsight.metrics.duplicates.views import Floats, Guess

_QUICK_PIXELS = 80**2
_PLAIN_MISMATCH = 1.8
_MOST_STRETCH = 1.15
_LEAST_OVERLAP, _LEAST_CONTAINED = 0.4, 0.75
_NOISE, _PER_CONTRAST = 12, 0.42
"""A spot may differ by this many grey levels, and by this share of its own contrast."""
_MOST_RETONING, _LITTLE_RETONING = 80, 12
"""How far a grey level may move. The second applies where little else tells two pictures apart."""
_BLURS = (0.7, 1.6, 3.4)
_COLOUR_NOISE, _PER_COLOURFULNESS = 18, 0.35
_STANDING_OUT, _MOST_ALLOWANCE = 12, 2.8
_RETOUCHED = 4
"""Once half of the pixels differ by this much, the whole picture has been worked on."""
_GREY = 4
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
    apart = np.abs(np.asarray(ours, np.int16) - np.asarray(theirs))[shared][::7].max(axis=1)
    retouched = float(np.median(apart)) / _RETOUCHED
    (a, a_colour), (b, b_colour) = _split(ours, shared), _split(theirs, shared)
    if inner.is_flat and outer.is_flat:
        colour, retoning = float(np.abs(a_colour - b_colour).mean()) / _GREY, _LITTLE_RETONING
    else:
        colour, one_is_grey = _colour_mismatch(a_colour, b_colour, retouched)
        retoning = _LITTLE_RETONING if one_is_grey else _MOST_RETONING
    if colour > 1:
        return colour
    return max(colour, _worst(_detail_mismatches(a, b, shared, retoning), retouched))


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


def _split(image: Image.Image, shared: Mask) -> tuple[Floats, Floats]:
    """The grey levels, and the two colour differences of each shared block of 8×8 pixels."""
    converted = image.convert("YCbCr")
    block = max(min(8, min(image.size) // 8), 1)
    whole = np.asarray(Image.fromarray(shared.astype(np.float32)).reduce(block))
    colours = np.asarray(converted.reduce(block), np.float32)[whole >= whole.max(), 1:] - 128
    return np.asarray(converted.getchannel(0), np.float32), colours


def _colour_mismatch(a: Floats, b: Floats, retouched: float) -> tuple[float, bool]:
    """Hues must agree, but saturation may change. Also, whether just one has no colour at all."""
    dull, vivid = sorted((a, b), key=lambda colours: float((colours**2).sum()))
    strength = np.linalg.norm(vivid, axis=1)
    if np.abs(dull).max() <= _GREY:
        return 0.0, bool(strength.max() > _COLOUR_NOISE)
    overall = np.clip((dull * vivid).sum() / (vivid**2).sum(), 0.35, 1)
    scale = ((dull * vivid).sum(axis=1) / (strength**2 + 1)).clip(overall / 1.4, overall * 1.4)
    error = np.linalg.norm(dull - scale[:, None] * vivid, axis=1)
    allowed = _COLOUR_NOISE + _PER_COLOURFULNESS * strength * scale
    return _worst(error / allowed, retouched), False


def _detail_mismatches(a: Floats, b: Floats, shared: Mask, retoning: float) -> Floats:
    b = np.where(shared, b, a)  # so that blurring carries no difference in from outside
    sharp, soft = sorted((a, b), key=lambda it: -_sharpness(it, shared))
    soft = _blurred(soft, _BLURS[0])
    softened = _softened(sharp, soft, shared)
    error = _error_after_retoning(softened, soft, shared, retoning) * shared
    spot = np.sqrt(ndimage.uniform_filter(error**2, 5).clip(0))
    both = (softened + soft) / 2
    variance = ndimage.uniform_filter(both**2, 7) - ndimage.uniform_filter(both, 7) ** 2
    return np.asarray(spot / (_NOISE + _PER_CONTRAST * np.sqrt(variance.clip(0))))[shared]


def _worst(mismatches: Floats, retouched: float) -> float:
    """Retouching or compression leaves traces all over, so a spot must stand out from those."""
    usual = float(np.median(mismatches[::3]))
    return float(mismatches.max()) / min(max(usual * _STANDING_OUT, retouched, 1), _MOST_ALLOWANCE)


def _blurred(levels: Floats, sigma: float) -> Floats:
    return np.asarray(ndimage.gaussian_filter(levels, sigma, truncate=2.5))


def _softened(sharp: Floats, soft: Floats, shared: Mask) -> Floats:
    """The mixture of `sharp`'s blurs that is most like `soft`, which undoes blur and sharpening."""
    least, *others = (_blurred(sharp, sigma) for sigma in _BLURS)
    bands = [blurred - least for blurred in others]
    terms = np.stack([it[shared][::5] for it in (*bands, least, soft)]).astype(float)
    terms -= terms.mean(axis=1, keepdims=True)
    products = np.einsum("in,jn->ij", terms, terms)
    *weights, gain = np.linalg.solve(products[:-1, :-1] + np.eye(len(_BLURS)), products[:-1, -1])
    for weight, band in zip(weights, bands, strict=True):
        least += float(weight / max(gain, 0.5)) * band
    return least.clip(0, 255)


def _sharpness(levels: Floats, shared: Mask) -> float:
    return float((np.diff(levels)[shared[:, 1:]] ** 2).mean() / (levels[shared].var() + 1))


def _error_after_retoning(a: Floats, b: Floats, shared: Mask, most: float) -> Floats:
    """What is left once a smooth curve takes one's grey levels to the other's.

    The curve starts from the less clipped one, since clipping cannot be undone.
    """
    ours, theirs = a[shared][::5], b[shared][::5]
    if _clipped(ours) > _clipped(theirs):
        a, b, ours, theirs = b, a, theirs, ours
    bins = (ours / 16).astype(np.intp)
    counts = np.bincount(bins)
    used = counts >= min(20, counts.max())
    levels = np.bincount(bins, ours)[used] / counts[used]
    shifts = (np.bincount(bins, theirs - ours)[used] / counts[used]).clip(-most, most)
    table = np.interp(np.arange(257), levels, shifts).astype(np.float32)
    return np.asarray(a + table[a.astype(np.intp)] - b)


def _clipped(levels: Floats) -> int:
    return int(((levels < 3) | (levels > 252)).sum())
