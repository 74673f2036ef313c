"""Fits pictures to a provider's limits and encodes them."""

import base64
import io
from dataclasses import dataclass, field
from functools import lru_cache

from PIL import Image

from groundsight.core.picture import Picture

# Above this a PNG is a photograph, which loses nothing that matters as a JPEG.
_LARGEST_PNG = 1_500_000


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


def fitted_size(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1.0, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def shrink(image: Image.Image, side: int) -> Image.Image:
    size = fitted_size(image.size, side)
    return image if size == image.size else image.resize(size, Image.Resampling.LANCZOS)


def encode(picture: Picture, side: int, base64_bytes: int) -> Encoded:
    """Lossless where that is small, else JPEG, shrunk until it fits. No metadata goes along."""
    return _encode(_SamePixels(picture.digest, picture), side, base64_bytes // 4 * 3)


@lru_cache(maxsize=32)
def _encode(source: _SamePixels, side: int, limit: int) -> Encoded:
    image = shrink(source.picture.open(), side)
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
