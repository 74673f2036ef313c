"""What every maker of pictures uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 448, 336
INK = "#22252a"
COLOURS = {
    "red": "#dc2626",
    "orange": "#f97f10",
    "yellow": "#fadc14",
    "green": "#22a040",
    "blue": "#1f5fe0",
    "purple": "#8628c8",
    "pink": "#ff8fc4",
}


@dataclass(frozen=True)
class Drawing:
    """A question, and how to paint the pictures that give it each of two answers."""

    category: str
    question: str
    answers: tuple[str | None, str | None]
    """None where the thing asked about is left out of the picture."""
    paint: Callable[[str | None], Image.Image | Sequence[Image.Image]]
    """Given an answer. It draws nothing at random, so twins differ in the answer alone."""
    choices: Sequence[str]
    """The answers that such a picture could have."""
    statement: str = "The answer is {}."
    """An answer as a sentence, for misleading text."""


Maker = Callable[[Random], Drawing]


def two_of(choices: Sequence[str], random: Random) -> tuple[str, str]:
    first, second = random.sample(choices, 2)
    return first, second


def numbers(*bounds: int) -> list[str]:
    return [str(number) for number in range(*bounds)]


def pale(random: Random) -> tuple[int, int, int]:
    grey = random.randint(228, 244)
    return grey + random.randint(0, 8), grey + random.randint(0, 6), grey + random.randint(0, 8)


def write(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: int,
    anchor: str = "mm",
    fill: str = INK,
) -> None:
    mask, (left, top) = _lettering(text, size, anchor)
    image.paste(fill, (round(at[0]) + left, round(at[1]) + top), mask)


@lru_cache(maxsize=64)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, so that the pictures do not depend on the fonts of the machine."""
    return ImageFont.load_default(size)


@lru_cache(maxsize=2048)
def _lettering(text: str, size: int, anchor: str) -> tuple[Image.Image, tuple[int, int]]:
    left, top, right, bottom = map(round, font(size).getbbox(text, anchor=anchor))
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font(size), anchor)
    return mask, (left, top)
