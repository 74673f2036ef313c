"""Pictures that are drawn for the tests of near-duplicates."""

import random

from PIL import Image, ImageDraw, ImageFilter, ImageFont


def scene(seed, size=(240, 180)):
    """Overlapping shapes that stand in for a photograph."""
    rng, (width, height) = random.Random(seed), size
    image = Image.frombytes("RGB", (8, 6), rng.randbytes(144)).resize(
        size, Image.Resampling.BICUBIC
    )
    draw = ImageDraw.Draw(image)
    for _ in range(40):
        x, y, side = rng.randrange(width), rng.randrange(height), rng.randint(8, 50)
        shape = rng.choice([draw.ellipse, draw.rectangle])
        shape((x - side / 2, y - side / 3, x + side / 2, y + side / 3), tuple(rng.randbytes(3)))
    return image.filter(ImageFilter.GaussianBlur(0.6))


def shape(colour, kind="ellipse", box=(50, 50, 150, 150), ground="white"):
    image = Image.new("RGBA", (200, 200), ground)
    getattr(ImageDraw.Draw(image), kind)(box, fill=colour)
    return image


def slide(title, *lines, size=26):
    image = Image.new("RGB", (960, 540), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 960, 90), "navy")
    draw.ellipse((840, 440, 920, 520), "orange")
    draw.text((40, 24), title, "white", ImageFont.load_default(36))
    for row, line in enumerate(lines):
        draw.text((60, 140 + 55 * row), line, "black", ImageFont.load_default(size))
    return image
