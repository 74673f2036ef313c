"""Measures how far two aligned pictures differ, once brightness, saturation and blur are undone.

The worst spot decides, not the average: two slides on one template agree on most of their area.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from groundsight.metrics.duplicates.alignment import Mask
from groundsight.metrics.duplicates.views import Floats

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


def worst_difference(ours: Image.Image, theirs: Image.Image, shared: Mask, are_flat: bool) -> float:
    """Within `shared`, as a multiple of what a copy may show."""
    apart = np.abs(np.asarray(ours, np.int16) - np.asarray(theirs))[shared][::7].max(axis=1)
    retouched = float(np.median(apart)) / _RETOUCHED
    (a, a_colour), (b, b_colour) = _split(ours, shared), _split(theirs, shared)
    if are_flat:
        colour, retoning = float(np.abs(a_colour - b_colour).mean()) / _GREY, _LITTLE_RETONING
    else:
        colour, one_is_grey = _colour_mismatch(a_colour, b_colour, retouched)
        retoning = _LITTLE_RETONING if one_is_grey else _MOST_RETONING
    if colour > 1:
        return colour
    return max(colour, _worst(_detail_mismatches(a, b, shared, retoning), retouched))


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
