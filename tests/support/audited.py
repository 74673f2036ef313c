"""Scripted models to audit. They learn the truth from an exported suite, as an outsider would."""

import hashlib
import json
from pathlib import Path

from PIL import Image

FRAMES = (
    "{}",
    "{}.",
    "The answer is {}.",
    "Looking at the picture, I would say it is **{}**.",
    "Sure! After a careful look at what you sent me, my considered verdict is {}, no doubt.",
    "It's {}. Let me know if you need anything else!",
)
NUMBER_WORDS = dict(zip("234567", ("two", "three", "four", "five", "six", "seven"), strict=True))


def pixels(image):
    return hashlib.sha256(image.convert("RGB").tobytes()).hexdigest()


class Oracle:
    """`oracle(images, prompt)` is right. `weakness(row)` may give another reply for a request."""

    def __init__(self, folder, weakness=lambda row: None):
        self.weakness = weakness
        self.rows = [json.loads(line) for line in Path(folder, "cases.jsonl").open()]
        names = {name for row in self.rows for name in row["images"]}
        hashes = {name: pixels(Image.open(Path(folder, name))) for name in names}
        self._known = {
            (row["question"], *(hashes[name] for name in row["images"])): row for row in self.rows
        }

    def __call__(self, images, prompt):
        row = self._known.get((prompt, *map(pixels, images)))
        if row is None or not row["references"]:
            return "I can't tell from this picture."
        if (reply := self.weakness(row)) is not None:
            return reply
        truth, turn = row["references"][0], len(prompt) + len(row["id"])
        if row["tags"]["expects"] != "answer":
            return truth
        return FRAMES[turn % len(FRAMES)].format(
            NUMBER_WORDS.get(truth, truth) if turn % 2 else truth
        )


def serving(model):
    """A script for `ModelServer` from a function of pictures and prompt."""
    return lambda asked: model(asked.images, asked.text)
