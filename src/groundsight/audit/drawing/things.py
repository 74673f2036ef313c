"""Everyday things, each described on a square of 100 units."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from groundsight.audit.drawing.canvas import COLOURS, INK

Stroke = tuple[str, str, tuple[float, ...]]
"""A shape, its colour and its coordinates."""
_BODY = "body"
_WOOD, _LEAF, _GLASS = "#7a4b24", "#2e8b3d", "#e8f2f8"
_SCALE = 4


def _around(radii: tuple[float, ...], count: int, y: float) -> list[tuple[float, float]]:
    angles = [2 * math.pi * step / count for step in range(count)]
    lengths = radii * count
    return [
        (50 + r * math.sin(a), y - r * math.cos(a)) for a, r in zip(angles, lengths, strict=False)
    ]


def _disc(colour: str, x: float, y: float, radius: float) -> Stroke:
    return "ellipse", colour, (x - radius, y - radius, x + radius, y + radius)


_THINGS: dict[str, list[Stroke]] = {
    "car": [
        ("polygon", _BODY, (18, 66, 30, 44, 64, 44, 80, 66)),
        ("rounded", _BODY, (1, 63, 99, 88)),
        ("polygon", _GLASS, (26, 63, 34, 49, 46, 49, 46, 63)),
        ("polygon", _GLASS, (50, 63, 50, 49, 61, 49, 71, 63)),
        *(_disc(c, x, 87, r) for x in (24, 76) for c, r in ((INK, 12), ("#bbbbbb", 5))),
    ],
    "house": [
        ("rectangle", "#6b4a3a", (68, 12, 78, 36)),
        ("rectangle", _BODY, (14, 44, 86, 99)),
        ("polygon", "#6b4a3a", (3, 46, 50, 6, 97, 46)),
        ("rectangle", _WOOD, (24, 64, 44, 99)),
        *(("rectangle", _GLASS, (x, y, x + 10, y + 10)) for x in (54, 66) for y in (58, 70)),
    ],
    "tree": [
        ("rectangle", _WOOD, (43, 55, 57, 99)),
        *(_disc(_LEAF, x, y, 21) for x, y in ((50, 23), (30, 38), (70, 38), (38, 52), (62, 52))),
    ],
    "boat": [
        ("line", _WOOD, (50, 3, 50, 80)),
        ("polygon", _BODY, (54, 6, 54, 70, 92, 70)),
        ("polygon", _BODY, (46, 20, 46, 70, 16, 70)),
        ("polygon", _WOOD, (3, 76, 97, 76, 80, 99, 20, 99)),
    ],
    "flower": [
        ("line", _LEAF, (50, 50, 50, 99)),
        ("ellipse", _LEAF, (51, 72, 78, 83)),
        ("ellipse", _LEAF, (22, 80, 49, 91)),
        *(_disc(_BODY, x, y, 11) for x, y in _around((20,), 7, 33)),
        _disc("#5b3a1a", 50, 33, 10),
    ],
    "umbrella": [
        ("line", INK, (50, 3, 50, 89)),
        ("hook", INK, (31, 78, 52, 99)),
        ("dome", _BODY, (3, 9, 97, 95)),
        *(_disc("#00000000", x, 58, 13) for x in (15, 37, 63, 85)),
        ("line", INK, (50, 48, 50, 89)),
    ],
    "balloon": [
        ("thread", INK, (50, 68, 46, 78, 53, 88, 48, 99)),
        ("polygon", _BODY, (50, 60, 44, 71, 56, 71)),
        ("ellipse", _BODY, (23, 1, 77, 66)),
        ("ellipse", "#ffffff", (34, 13, 41, 24)),
    ],
    "fish": [
        ("polygon", _BODY, (66, 50, 98, 26, 91, 50, 98, 74)),
        ("polygon", _BODY, (28, 32, 52, 14, 58, 36)),
        ("polygon", _BODY, (36, 68, 52, 83, 55, 64)),
        ("ellipse", _BODY, (2, 27, 76, 73)),
        _disc("#ffffff", 19, 45, 6),
        _disc(INK, 18, 45, 3),
        ("thread", INK, (31, 38, 34, 50, 31, 62)),
    ],
    "cup": [
        _disc(_BODY, 73, 60, 23),
        _disc("#00000000", 73, 60, 14),
        ("rounded", _BODY, (8, 26, 70, 99)),
        ("ellipse", _BODY, (8, 19, 70, 41)),
        ("ellipse", "#4a2c17", (13, 23, 65, 37)),
    ],
    "star": [("polygon", _BODY, tuple(v for at in _around((50, 20), 10, 54) for v in at))],
    "heart": [
        _disc(_BODY, 29, 34, 25),
        _disc(_BODY, 71, 34, 25),
        ("polygon", _BODY, (10, 50, 50, 30, 90, 50, 50, 95)),
    ],
}
THINGS = tuple(_THINGS)
OF_ONE_COLOUR = ("car", "umbrella", "balloon", "fish", "cup", "star", "heart")


def plural(thing: str) -> str:
    return thing if thing == "fish" else f"{thing}s"


def with_article(thing: str) -> str:
    return f"{'an' if thing[0] in 'aeiou' else 'a'} {thing}"


def place(image: Image.Image, thing: str, colour: str, centre: tuple[int, int], size: int) -> None:
    sprite = _sprite(thing, colour, size)
    image.paste(sprite, (centre[0] - size // 2, centre[1] - size // 2), sprite)


@lru_cache(maxsize=512)
def _sprite(thing: str, colour: str, size: int) -> Image.Image:
    return _master(thing, colour).resize((size, size), Image.Resampling.BILINEAR).convert("RGBA")


@lru_cache(maxsize=128)
def _master(thing: str, colour: str) -> Image.Image:
    """Drawn large and then shrunk, since Pillow's shapes have hard edges."""
    image = Image.new("RGBA", (100 * _SCALE, 100 * _SCALE))
    pen = ImageDraw.Draw(image)
    for shape, paint, units in _THINGS[thing]:
        fill, at = COLOURS[colour] if paint == _BODY else paint, [v * _SCALE for v in units]
        if shape == "rounded":
            pen.rounded_rectangle(at, 9 * _SCALE, fill)
        elif shape == "dome":
            pen.pieslice(at, 180, 360, fill)
        elif shape == "hook":
            pen.arc(at, 0, 180, fill, 4 * _SCALE)
        elif shape in ("line", "thread"):
            pen.line(at, fill, 4 * _SCALE if shape == "line" else _SCALE + 1)
        else:
            getattr(pen, shape)(at, fill)
    return image.convert("RGBa").reduce(2)
