"""A judge that needs no model, and pictures and files for it to work on."""

import json
from pathlib import Path

from PIL import Image

COLOURS = {"red": (220, 20, 20), "green": (20, 160, 20), "blue": (20, 20, 220)}
COLOUR_JUDGE = "python:tests.support.scripted:by_colour"
calls = []
"""Each `(image_path, text)` that `by_colour` was asked in this process."""


def by_colour(image_path, text):
    """0.9 if the text names the colour of the picture's corner, else 0.1."""
    calls.append((image_path, text))
    with Image.open(image_path) as image:
        corner = image.getpixel((0, 0))
    seen = min(
        COLOURS,
        key=lambda name: sum(abs(a - b) for a, b in zip(COLOURS[name], corner, strict=True)),
    )
    return 0.9 if seen in text.lower() else 0.1


def square(colour, path=None, size=(32, 32)):
    """Saves a picture of one colour, as `<colour>.png` by default, and gives its path."""
    path = str(path or f"{colour}.png")
    Image.new("RGB", size, COLOURS[colour]).save(path)
    return path


def write_records(records, path="records.jsonl"):
    lines = [
        line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in records
    ]
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def as_written(image_path, text):
    """The probability that the claim itself names, as in "Square 1 scores 0.25 here."."""
    return float(text.split()[3])
