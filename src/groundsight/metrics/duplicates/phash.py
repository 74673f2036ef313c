"""The perceptual hash on which mmrag-eval's rule rests."""

import numpy as np
from PIL import Image

_SIDE, _KEPT = 32, 8
_COSINES = 2 * np.cos(np.pi / _SIDE * np.outer(np.arange(_KEPT), np.arange(_SIDE) + 0.5))


def phash(image: Image.Image) -> int:
    """The 64 bits of `imagehash.phash`, as a number."""
    small = np.asarray(image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.LANCZOS))
    broad = _COSINES @ small @ _COSINES.T
    below, above = np.sort(broad, axis=None)[_KEPT**2 // 2 - 1 :][:2]
    if above - below > 1e-6:
        bits = broad >= above
    else:
        # In a plain or symmetric picture rounding decides, so round as imagehash does.
        from scipy.fft import dct

        broad = dct(dct(small, axis=0), axis=1)[:_KEPT, :_KEPT]
        bits = broad > np.median(broad)
    return int.from_bytes(np.packbits(bits).tobytes())
