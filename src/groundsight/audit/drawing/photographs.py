"""The shipped photographs, each cropped anew so that no file can be recognised."""

from functools import cache
from importlib.resources import files
from random import Random

from PIL import Image, ImageOps

from groundsight.audit.drawing.canvas import WIDTH, Drawing, two_of
from groundsight.core.picture import Picture

_SUBJECTS = ("astronaut", "cat", "coffee", "rocket")
# A photograph, a thing in it, a landmark, and the side of the landmark that the thing is on.
_SIDES = (
    ("astronaut", "flag", "astronaut", "left"),
    ("astronaut", "model shuttle", "astronaut", "right"),
    ("astronaut", "black helmet", "flag", "right"),
    ("coffee", "spoon", "cup", "right"),
)
_OPPOSITE = {"left": "right", "right": "left"}
_PHOTOGRAPH = ("photo", "photograph", "picture", "image")
_ASKING_SUBJECT = ("What is the main subject of", "What is shown in", "Name the main thing in")


def subject(random: Random) -> Drawing:
    margins, wording = _margins(random), random.choice(_ASKING_SUBJECT)
    question = f"{wording} this {random.choice(_PHOTOGRAPH)}{'?' if 'What' in wording else '.'}"
    return Drawing(
        "Photographs",
        question,
        two_of(_SUBJECTS, random),
        lambda name: _cropped(str(name), margins),
        _SUBJECTS,
        "The main subject is the {}.",
    )


def side(random: Random) -> Drawing:
    """The twin is the mirror image."""
    name, thing, landmark, true_side = random.choice(_SIDES)
    margins, sides = _margins(random), list(_OPPOSITE)

    def paint(answer: str | None) -> Image.Image:
        image = _cropped(name, margins)
        return image if answer == true_side else ImageOps.mirror(image)

    question = (
        f"As you look at this {random.choice(_PHOTOGRAPH)}, "
        f"is the {thing} to the left or to the right of the {landmark}?"
    )
    statement = f"The {thing} is to the {{}} of the {landmark}."
    return Drawing("Photographs", question, two_of(sides, random), paint, sides, statement)


def photograph(random: Random) -> Drawing:
    return random.choice((subject, subject, side))(random)


def _margins(random: Random) -> list[int]:
    return [random.randint(0, 16) for _ in range(4)]


def _cropped(name: str, margins: list[int]) -> Image.Image:
    image, (left, top, right, bottom) = _original(name), margins
    return image.crop((left, top, image.width - right, image.height - bottom))


@cache
def _original(name: str) -> Image.Image:
    image = Picture((files("groundsight") / "samples" / f"{name}.jpg").read_bytes()).open()
    image.thumbnail((WIDTH, WIDTH - 64))
    return image
