"""Fits pictures to a provider's limits and encodes them."""

import base64
import io
import math
from dataclasses import dataclass, field
from functools import lru_cache

from PIL import Image

from groundsight.core.picture import Picture

# Above this a PNG is a photograph, which loses nothing that matters as a JPEG.
_LARGEST_PNG = 1_500_000
THINNEST = 28
"""Qwen's models refuse a side under this, or one over 200 times as long as the other."""
_MOST_ELONGATED = 200


@dataclass(frozen=True)
class PictureLimits:
    count: int
    side: int
    bytes_each: int
    """Of base64, which is what providers measure."""
    bytes_in_all: int


@dataclass(frozen=True)
class Encoded:
    data: bytes
    media_type: str
    size: tuple[int, int]

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()


@dataclass(frozen=True)
class _SamePixels:
    digest: str
    picture: Picture = field(compare=False)


def fitted_size(size: tuple[int, int], side: int, enlarge: bool = False) -> tuple[int, int]:
    """A side that would end too thin is stretched. Unlike padding, that keeps boxes in place."""
    scale = min(max(1.0, THINNEST / min(size)) if enlarge else 1.0, side / max(size))
    least = min(side, max(THINNEST, math.ceil(max(size) * scale / _MOST_ELONGATED)))
    width, height = (max(round(it * scale), least if enlarge else min(it, least)) for it in size)
    return width, height


def shrink(image: Image.Image, side: int, enlarge: bool = False) -> Image.Image:
    size = fitted_size(image.size, side, enlarge)
    return image if size == image.size else image.resize(size, Image.Resampling.LANCZOS)


def encode(picture: Picture, side: int, base64_bytes: int, enlarge: bool = False) -> Encoded:
    """Lossless where that is small, else JPEG, shrunk until it fits. No metadata goes along."""
    return _encode(_SamePixels(picture.digest, picture), side, base64_bytes // 4 * 3, enlarge)


@lru_cache(maxsize=32)
def _encode(source: _SamePixels, side: int, limit: int, enlarge: bool) -> Encoded:
    image = shrink(source.picture.open(), side, enlarge)
    data = _save(image, "PNG", compress_level=1)
    if len(data) <= min(limit, _LARGEST_PNG):
        return Encoded(data, "image/png", image.size)
    while len(data := _save(image, "JPEG", quality=92, subsampling=0)) > limit:
        if max(image.size) <= 16:
            break
        image = shrink(image, int(max(image.size) * 0.8))
    return Encoded(data, "image/jpeg", image.size)


def _save(image: Image.Image, format: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()
