"""Decodes a picture file into what every judge and report sees: upright 8-bit RGB on white."""

import hashlib
import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from groundsight.core.errors import RecordError, describe
from groundsight.core.limits import MAX_PICTURE_BYTES, MAX_PIXELS

_ORIENTATION = 0x0112
# Pillow hands EPS to Ghostscript, which must not run on users' files.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "PPM", "JPEG2000")


def decode(source: Path | bytes | Image.Image, name: str) -> tuple[Image.Image, bool]:
    """The normalised pixels, and whether a plain `Image.open` would have given the same."""
    try:
        if isinstance(source, Image.Image):
            return _normalise(source, name)
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size > MAX_PICTURE_BYTES:
            raise RecordError(f"{name} is over the limit of {MAX_PICTURE_BYTES // 2**20} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own size warning, and odd metadata
            file = io.BytesIO(source) if isinstance(source, bytes) else source
            with Image.open(file, formats=_FORMATS) as image:
                return _normalise(image, name)
    except RecordError:
        raise
    except UnidentifiedImageError as error:
        raise RecordError(f"{name} is corrupt or not in a known picture format") from error
    except Image.DecompressionBombError as error:
        raise RecordError(f"{name} is over the limit of {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # decoders raise many kinds on damaged files
        raise RecordError(f"{name} could not be read: {describe(error)}") from error


def pixel_digest(image: Image.Image) -> str:
    content = hashlib.sha256(b"%dx%d" % image.size)
    content.update(image.tobytes())
    return content.hexdigest()[:32]


def _normalise(image: Image.Image, name: str) -> tuple[Image.Image, bool]:
    if image.width * image.height > MAX_PIXELS:
        raise RecordError(f"{name} is over the limit of {MAX_PIXELS:,} pixels")
    if not image.width or not image.height:
        raise RecordError(f"{name} has no pixels")
    as_stored = (
        image.mode == "RGB"
        and not image.has_transparency_data
        and image.getexif().get(_ORIENTATION, 1) == 1
    )
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image if image.mode == "RGB" else image.convert("RGB")
    image.info = {}
    return image, as_stored


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scales deep grey, which `convert` would clip to white."""
    import numpy as np

    values = np.nan_to_num(np.asarray(image, dtype=np.float32)).clip(0)
    peak = float(values.max())
    if image.mode.startswith("I;16"):
        white = 65535.0
    else:
        depths = (1.0, 255.0, 65535.0) if image.mode == "F" else (255.0, 65535.0)
        white = next((depth for depth in depths if peak <= depth), peak)
    return Image.fromarray((values * (255 / white)).round().astype(np.uint8))
