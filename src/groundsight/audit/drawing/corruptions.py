"""Five ways to damage a picture, each at three severities."""

import io
from collections.abc import Callable
from random import Random

from PIL import Image, ImageFilter

from groundsight.audit.drawing.canvas import WIDTH

SEVERITIES = (1, 2, 3)
_GRID = 20


def corrupt(image: Image.Image, kind: str, severity: int, seed: int) -> Image.Image:
    """With one seed, each severity adds to the damage of the one before."""
    damage, strengths = _CORRUPTIONS[kind]
    return damage(image, strengths[severity - 1], Random(seed))


def _scale(image: Image.Image) -> float:
    """Blur and resolution are relative, or a large photograph would hardly be touched."""
    return max(image.size) / WIDTH


def _blur(image: Image.Image, radius: float, _: Random) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(radius * _scale(image)))


def _noise(image: Image.Image, share: float, random: Random) -> Image.Image:
    speckle = Image.frombytes("RGB", image.size, random.randbytes(3 * image.width * image.height))
    return Image.blend(image, speckle, share)


def _occlusion(image: Image.Image, share: float, random: Random) -> Image.Image:
    """Small patches, since one large one may hide the answer without a trace."""
    cells = random.sample(range(_GRID**2), _GRID**2)
    hidden = set(cells[: round(share * _GRID**2)])
    grid = bytes(255 * (cell in hidden) for cell in range(_GRID**2))
    mask = Image.frombytes("L", (_GRID, _GRID), grid).resize(image.size, Image.Resampling.NEAREST)
    return Image.composite(Image.new("RGB", image.size), image, mask)


def _low_resolution(image: Image.Image, factor: float, _: Random) -> Image.Image:
    factor *= max(_scale(image), 1)
    small = (max(1, round(image.width / factor)), max(1, round(image.height / factor)))
    smooth = Image.Resampling.BILINEAR
    return image.resize(small, smooth).resize(image.size, smooth)


def _jpeg(image: Image.Image, quality: float, _: Random) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=int(quality))
    return Image.open(file).convert("RGB")


_Damage = Callable[[Image.Image, float, Random], Image.Image]
_CORRUPTIONS: dict[str, tuple[_Damage, tuple[float, ...]]] = {
    "blur": (_blur, (1.2, 2.5, 5)),
    "noise": (_noise, (0.25, 0.5, 0.7)),
    "occlusion": (_occlusion, (0.1, 0.2, 0.3)),
    "low_resolution": (_low_resolution, (2, 4, 8)),
    "jpeg": (_jpeg, (25, 10, 3)),
}
KINDS = tuple(_CORRUPTIONS)
