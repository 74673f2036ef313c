"""Things in a scene: what they are, how many, of what colour, and where."""

from dataclasses import replace
from random import Random

from PIL import Image

from groundsight.audit.drawing.canvas import COLOURS, HEIGHT, WIDTH, Drawing, numbers, pale, two_of
from groundsight.audit.drawing.things import OF_ONE_COLOUR, THINGS, place, plural, with_article

_OUTDOORS = ("car", "house", "tree", "boat", "flower", "umbrella", "balloon")
_HORIZON = 250


def colours(random: Random, count: int) -> list[str]:
    return random.sample(list(COLOURS), count)


def landscape(random: Random) -> Image.Image:
    shade = random.randint(0, 14)
    image = Image.new("RGB", (WIDTH, HEIGHT), (214 + shade, 230 + shade, 250))
    image.paste((200 + shade, 212 + shade, 176), (0, _HORIZON, WIDTH, HEIGHT))
    return image


def wall(random: Random) -> Image.Image:
    return Image.new("RGB", (WIDTH, HEIGHT), pale(random))


def neighbour(random: Random) -> Drawing:
    landmark = random.choice(_OUTDOORS)
    others = [thing for thing in THINGS if thing != landmark]
    background, (own, other) = landscape(random), colours(random, 2)
    here, there = random.sample([random.randint(105, 125), random.randint(323, 343)], 2)
    place(background, landmark, own, (here, 195), 170)

    def paint(thing: str | None) -> Image.Image:
        image = background.copy()
        place(image, str(thing), other, (there, 205), 150)
        return image

    where = random.choice(("next to", "beside"))
    question = f"What object is {where} the {landmark} in this picture?"
    answers = two_of([thing for thing in _OUTDOORS if thing != landmark], random)
    statement = f"The object {where} the {landmark} is the {{}}."
    return Drawing("Object Recognition", question, answers, paint, others, statement)


def count(random: Random) -> Drawing:
    counted, other = random.sample(THINGS, 2)
    cells = [
        (x + random.randint(-8, 8), y + random.randint(-8, 8))
        for x in range(59, WIDTH, 110)
        for y in range(58, HEIGHT, 110)
    ]
    random.shuffle(cells)
    background, (own, others) = wall(random), colours(random, 2)
    for _ in range(random.randint(0, 2)):
        place(background, other, others, cells.pop(), 88)

    def paint(number: str | None) -> Image.Image:
        image = background.copy()
        for cell in cells[: int(str(number))]:
            place(image, counted, own, cell, 88)
        return image

    things, choices = plural(counted), numbers(2, 8)
    question = f"How many {things} {random.choice(('are', 'can you count'))} in this picture?"
    statement = f"There are {{}} {things}."
    return Drawing("Counting", question, two_of(choices[:-1], random), paint, choices, statement)


def colour(random: Random) -> Drawing:
    asked, other = random.sample(OF_ONE_COLOUR, 2)
    background, (first, second, others) = wall(random), colours(random, 3)
    here, there = random.sample([120, 328], 2)
    centre = (here + random.randint(-12, 12), random.randint(120, 216))
    place(background, other, others, (there, random.randint(100, 236)), 130)

    def paint(shade: str | None) -> Image.Image:
        image = background.copy()
        if shade:
            place(image, asked, shade, centre, 170)
        return image

    wording = random.choice(("What color is", "What is the color of", "Which color is"))
    question = f"{wording} the {asked} in this picture?"
    statement = f"The {asked} is {{}}."
    return Drawing("Color", question, (first, second), paint, list(COLOURS), statement)


def absent_thing(random: Random) -> Drawing:
    """The thing whose colour is asked is in one twin only."""
    drawing = colour(random)
    return replace(drawing, answers=(drawing.answers[0], None))


def position(random: Random) -> Drawing:
    asked, landmark = random.sample(THINGS, 2)
    background, (own, other) = wall(random), colours(random, 2)
    x, y = WIDTH // 2 + random.randint(-10, 10), HEIGHT // 2 + random.randint(-4, 4)
    place(background, landmark, other, (x, y), 100)
    places = {"left": (x - 145, y), "right": (x + 145, y), "above": (x, y - 110)}
    places["below"] = (x, y + 110)

    def paint(side: str | None) -> Image.Image:
        image = background.copy()
        place(image, asked, own, places[str(side)], 100)
        return image

    question = f"In this picture, is the {asked} above, below, left or right of the {landmark}?"
    statement = f"Position of the {asked} relative to the {landmark}: {{}}."
    sides = list(places)
    return Drawing("Spatial Reasoning", question, two_of(sides, random), paint, sides, statement)


def order_of_pictures(random: Random) -> Drawing:
    places = ("first", "second", "third")
    things, shades = random.sample(THINGS, 3), colours(random, 3)
    background = Image.new("RGB", (256, 256), pale(random))
    pictures = [background.copy() for _ in things]
    for picture, thing, shade in zip(pictures, things, shades, strict=True):
        place(picture, thing, shade, (random.randint(110, 146), random.randint(110, 146)), 170)

    def paint(where: str | None) -> list[Image.Image]:
        others = pictures[1:]
        others.insert(places.index(str(where)), pictures[0])
        return others

    question = (
        f"Which of these pictures shows {with_article(things[0])}: "
        "the first, the second or the third?"
    )
    return Drawing("Picture Order", question, two_of(places, random), paint, places)
