"""Signs and receipts: text where it is met in the world."""

from random import Random

from PIL import Image, ImageDraw

from groundsight.audit.drawing.canvas import INK, WIDTH, Drawing, numbers, two_of, write
from groundsight.audit.drawing.scenes import colours, landscape
from groundsight.audit.drawing.things import place

_PLACES = (
    *("airport", "bakery", "beach", "bridge", "castle", "cinema", "farm", "harbor", "hospital"),
    *("hotel", "library", "market", "museum", "pharmacy", "school", "stadium", "theater", "zoo"),
)
_BOARDS = ("#14603a", "#17408b", "#5d3a1e", "#33373d")
_BESIDE = ("tree", "house", "car", "flower")
_GOODS = ("Bread", "Milk", "Eggs", "Rice", "Tea", "Soap", "Cheese", "Butter", "Juice", "Honey")
_SHOPS = ("Alder", "Birch", "Corner", "Harbor", "Hilltop", "Maple", "Meadow", "Union", "Willow")


def _roadside(random: Random) -> tuple[Image.Image, int, str]:
    """A landscape with a post in it, the post's place, and the thing that stands by."""
    image, thing = landscape(random), random.choice(_BESIDE)
    post = random.choice((random.randint(145, 165), random.randint(283, 303)))
    place(image, thing, colours(random, 1)[0], (370 if post < WIDTH / 2 else 78, 225), 130)
    image.paste("#777b80", (post - 5, 120, post + 5, 300))
    return image, post, thing


def signpost(random: Random) -> Drawing:
    background, post, thing = _roadside(random)
    board = (post - 135, 50, post + 135, 136)
    ImageDraw.Draw(background).rounded_rectangle(board, 10, random.choice(_BOARDS), "white", 4)

    def paint(word: str | None) -> Image.Image:
        image = background.copy()
        write(image, (post, 93), str(word).upper(), 42, fill="white")
        return image

    wording = random.choice(("What word is written on", "What is the word on", "Read the word on"))
    question = f"{wording} the sign near the {thing} in this picture"
    question += "." if wording.startswith("Read") else "?"
    return Drawing("OCR", question, two_of(_PLACES, random), paint, _PLACES, 'The sign says "{}".')


def speed_limit(random: Random) -> Drawing:
    background, post, thing = _roadside(random)
    ImageDraw.Draw(background).ellipse((post - 80, 24, post + 80, 184), "white", "#d21f1f", 17)

    def paint(limit: str | None) -> Image.Image:
        image = background.copy()
        write(image, (post, 104), str(limit), 72)
        return image

    wording = random.choice(("What speed limit is on", "What number is on", "Which number is on"))
    question = f"{wording} the sign near the {thing} in this picture?"
    limits = numbers(15, 100, 5)
    return Drawing("OCR", question, two_of(limits, random), paint, limits, "The sign says {}.")


def sign(random: Random) -> Drawing:
    return random.choice((signpost, speed_limit))(random)


def receipt(random: Random) -> Drawing:
    """The total follows the price that differs, as it would on paper."""
    shop, goods = f"{random.choice(_SHOPS)} Market", random.sample(_GOODS, 4)
    cents = random.sample(range(105, 995), 8)
    prices, asked = dict(zip(goods, cents, strict=False)), random.choice(goods)
    left, table = random.randint(60, 128), (random.randint(120, 160), random.randint(90, 110), 70)
    right = left + 260

    def paint(price: str | None) -> Image.Image:
        image = Image.new("RGB", (WIDTH, 336), table)
        image.paste("#fdfdf8", (left, 12, right, 324))
        write(image, (left + 130, 46), shop.upper(), 24)
        paid = prices | {asked: round(float(str(price)) * 100)}
        rows = [*paid.items(), ("TOTAL", sum(paid.values()))]
        for (name, amount), y in zip(rows, (104, 142, 180, 218, 282), strict=True):
            write(image, (left + 22, y), name, 24, "lm")
            write(image, (right - 22, y), f"${amount / 100:.2f}", 24, "rm")
        for y in (74, 248):
            image.paste(INK, (left + 18, y, right - 18, y + 2))
        return image

    question = f"What is the price of the {asked.lower()} on this receipt from {shop}?"
    amounts = [f"{amount / 100:.2f}" for amount in cents[4:]]
    statement = f"The {asked.lower()} cost ${{}}."
    return Drawing("Documents", question, two_of(amounts, random), paint, amounts, statement)
