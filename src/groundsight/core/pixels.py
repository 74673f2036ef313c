"""Decodes a picture file into what every judge and report sees: upright 8-bit RGB on white."""

import hashlib
import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from groundsight.core import pdf
from groundsight.core.errors import RecordError, describe
from groundsight.core.limits import MAX_PICTURE_BYTES, MAX_PIXELS

_ORIENTATION = 0x0112
# Pillow hands EPS to Ghostscript, which must not run on users' files.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "PPM", "JPEG2000")


def decode(
    source: Path | bytes | Image.Image, name: str, page: int | None = None
) -> tuple[Image.Image, bool]:
    """The normalised pixels, and whether a plain `Image.open` would have given the same."""
    try:
        if isinstance(source, Image.Image):
            return _normalise(source, name)
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size > MAX_PICTURE_BYTES:
            raise RecordError(f"{name} is over the limit of {MAX_PICTURE_BYTES // 2**20} MB")
        if pdf.is_pdf(source):
            _check_page(page, pdf.page_count(source), name)
            return _normalise(pdf.render_page(source, page or 1), name)[0], False
        with _open(source) as image:
            if page:
                _check_page(page, getattr(image, "n_frames", 1), name)
                image.seek(page - 1)
            pixels, as_stored = _normalise(image, name)
            return pixels, as_stored and not page and image.format in _FORMATS
    except RecordError:
        raise
    except UnidentifiedImageError as error:
        raise RecordError(f"{name} is corrupt or not in a known picture format") from error
    except Image.DecompressionBombError as error:
        raise RecordError(f"{name} is over the limit of {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # decoders raise many kinds on damaged files
        raise RecordError(f"{name} could not be read: {describe(error)}") from error


def stated_size(source: Path | bytes) -> tuple[int, int] | None:
    """The size in its header, which costs no decoding; None if it is in no known format."""
    try:
        with _open(source) as image:
            return image.size
    except Exception:  # as in `decode`
        return None


def pixel_digest(image: Image.Image) -> str:
    content = hashlib.sha256(b"%dx%d" % image.size)
    content.update(image.tobytes())
    return content.hexdigest()[:32]


def _open(source: Path | bytes) -> Image.Image:
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    try:
        # We have a limit of our own, and say more clearly when it is passed.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        from pi_heif import register_heif_opener

        register_heif_opener()
        return Image.open(file, formats=("HEIF",))


def _check_page(page: int | None, count: int, name: str) -> None:
    if page is None and count > 1:
        raise RecordError(f"{name} has {count} pages; name one, as in FILE#page=2")
    if page is not None and page > count:
        raise RecordError(f"{name} has no page {page}, only {count}")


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
