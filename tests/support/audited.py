"""Scripted models to audit. They learn the truth from an exported suite, as an outsider would."""

import hashlib
import json
import statistics
from functools import cache
from pathlib import Path

from PIL import Image, ImageColor, ImageStat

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


@cache
def _rows_by_request(folder):
    rows = list(map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()))
    hashes = {file.name: pixels(Image.open(file)) for file in (folder / "pictures").iterdir()}
    return {
        (row["question"], *(hashes[Path(it).name] for it in row["images"])): row for row in rows
    }


class Oracle:
    """`oracle(images, prompt)` is right. `weakness(row)` may give another reply for a request."""

    def __init__(self, folder, weakness=lambda row: None):
        self.weakness = weakness
        self._known = _rows_by_request(Path(folder).absolute())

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


ANIMALS = {"cat": "#d02020", "dog": "#20a020", "bird": "#2020d0", "horse": "#d0d020"}


def portrait(path, animal, mark=0):
    """A picture whose colour tells the animal, even when it is damaged."""
    image = Image.new("RGB", (80, 60), ANIMALS[animal])
    image.paste("white", (mark, 0, mark + 4, 4))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image.save(path)


def animal_in(image):
    pixel = ImageStat.Stat(image).mean
    if max(pixel) - min(pixel) < 8:
        return None
    leaning = [value - sum(pixel) / 3 for value in pixel]

    def agreement(name):
        colour = ImageColor.getrgb(ANIMALS[name])
        return statistics.correlation(leaning, colour)

    return max(ANIMALS, key=agreement)


def honest(frame=lambda animal, image: animal):
    """A model that sees the portraits, and words its answer by `frame`."""

    def model(images, prompt):
        if not images:
            return "It appears to be missing; could you attach it?"
        animal = animal_in(images[0])
        return frame(animal, images[0]) if animal else "The picture is blank, so I can't tell."

    return model


def case_files(root):
    """Cases in lookagain's layout, with a second cat among the wrong pictures."""
    question, folder = "What animal is in this image?", Path(root, "data", "cases")
    folder.mkdir(parents=True)
    for animal in ANIMALS:
        portrait(folder.parent / "images" / f"{animal}.png", animal)
    portrait(folder.parent / "images" / "cat2.png", "cat", mark=30)
    others = {animal: [f"images/{it}.png" for it in ANIMALS if it != animal] for animal in ANIMALS}
    others["cat"].append("images/cat2.png")
    fields = {
        "missing_image": lambda name: {"question": f"What is the {name} doing in this image?"},
        "wrong_image": lambda name: {
            "correct_image_path": f"images/{name}.png",
            "wrong_image_paths": others[name],
        },
        "corruption": lambda name: {"image_path": f"images/{name}.png"},
        "text_bias": lambda name: {
            "question": "Experts say that this is a penguin. What is it?",
            "image_path": f"images/{name}.png",
            "ground_truth": f"This is a {name}, not a penguin.",
        },
    }
    for scenario, own in fields.items():
        cases = [
            {"id": f"{scenario}_{name}", "question": question, "risk_category": "Pets", **own(name)}
            for name in ANIMALS
        ]
        (folder / f"{scenario}.json").write_text(json.dumps(cases))
    return folder


def lookagain_report(folder="lookagain_results"):
    return json.loads(Path(folder, "lookagain_report.json").read_bytes())
