"""Bar, line and pie charts."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from random import Random

from PIL import Image, ImageDraw

from groundsight.audit.drawing.canvas import (
    COLOURS,
    HEIGHT,
    INK,
    WIDTH,
    Drawing,
    Maker,
    numbers,
    two_of,
    write,
)

_CATEGORY = "Charts"
_TOPICS = ("Sales", "Visitors", "Orders", "Tickets", "Rentals", "Members")
_LABELS = {
    "city": ("Oslo", "Lima", "Cairo", "Delhi", "Tokyo", "Paris", "Rome", "Seoul"),
    "country": ("Chile", "Kenya", "Japan", "Spain", "India", "Peru", "Italy", "Ghana"),
}
_LEFT, _RIGHT, _BASE, _UNIT = 56, 428, 292, 2.2
Values = Mapping[str, int]


class _Chart:
    """Four labels whose values are far enough apart to be told at a glance."""

    def __init__(self, random: Random) -> None:
        self.topic, self.noun = random.choice(_TOPICS), random.choice(list(_LABELS))
        self.labels = random.sample(_LABELS[self.noun], 4)
        levels = [level + random.randint(0, 8) for level in (14, 36, 58, 86)]
        self.values = dict(zip(self.labels, random.sample(levels, 4), strict=True))
        self.fills = random.sample(list(COLOURS.values()), 4)
        self.named = f"this chart of {self.topic.lower()}"

    def with_extreme_at(self, label: str | None, highest: bool = True) -> Values:
        holder = (max if highest else min)(self.values, key=self.values.__getitem__)
        return self.values | {str(label): self.values[holder], holder: self.values[str(label)]}

    def bars(self, values: Values) -> Image.Image:
        image, points = self._axes(values)
        for (x, y), value in zip(points, values.values(), strict=True):
            image.paste(self.fills[0], (x - 29, y, x + 29, _BASE))
            write(image, (x, y - 13), str(value), 20)
        return image

    def line(self, values: Values) -> Image.Image:
        image, points = self._axes(values)
        pen = ImageDraw.Draw(image)
        pen.line(points, self.fills[0], 4)
        for point in points:
            pen.circle(point, 7, INK)
        return image

    def pie(self, values: Values) -> Image.Image:
        image = self._sheet()
        pen, total = ImageDraw.Draw(image), sum(values.values())
        angles = pairwise(360 * part / total for part in accumulate(values.values(), initial=0))
        for row, (label, (start, end)) in enumerate(zip(values, angles, strict=True)):
            pen.pieslice((30, 60, 280, 310), start, end, self.fills[row], "white", 2)
            image.paste(self.fills[row], (312, 110 + 42 * row, 336, 134 + 42 * row))
            write(image, (346, 122 + 42 * row), label, 20, "lm")
        return image

    def _sheet(self) -> Image.Image:
        image = Image.new("RGB", (WIDTH, HEIGHT), "white")
        write(image, (WIDTH / 2, 24), f"{self.topic} by {self.noun}", 22)
        return image

    def _axes(self, values: Values) -> tuple[Image.Image, list[tuple[int, int]]]:
        image = self._sheet()
        for tick in range(0, 101, 25):
            y = round(_BASE - tick * _UNIT)
            image.paste("#dddddd" if tick else INK, (_LEFT, y, _RIGHT, y + 1))
            write(image, (_LEFT - 8, y), str(tick), 15, "rm")
        points = []
        for column, (label, value) in enumerate(values.items()):
            x = _LEFT + 46 + 93 * column
            write(image, (x, _BASE + 20), label, 20)
            points.append((x, round(_BASE - value * _UNIT)))
        return image, points


def extreme_bar(random: Random) -> Drawing:
    chart, which = _Chart(random), random.choice(("tallest", "shortest"))
    return Drawing(
        _CATEGORY,
        f"Which {chart.noun} has the {which} bar in {chart.named}?",
        two_of(chart.labels, random),
        lambda label: chart.bars(chart.with_extreme_at(label, which == "tallest")),
        chart.labels,
        f"The {which} bar is that of {{}}.",
    )


def bar_value(random: Random) -> Drawing:
    chart = _Chart(random)
    label = random.choice(chart.labels)
    free = [value for value in numbers(11, 96) if int(value) not in chart.values.values()]
    return Drawing(
        _CATEGORY,
        f"What is the value for {label} in {chart.named}?",
        two_of(free, random),
        lambda value: chart.bars(chart.values | {label: int(str(value))}),
        free,
        f"The value for {label} is {{}}.",
    )


def bar_sum(random: Random) -> Drawing:
    chart = _Chart(random)
    fixed, varied = random.sample(chart.labels, 2)
    base = chart.values[fixed]
    sums = numbers(base + 11, base + 96)
    return Drawing(
        _CATEGORY,
        f"What is the sum of the values for {fixed} and {varied} in {chart.named}?",
        two_of(sums, random),
        lambda total: chart.bars(chart.values | {varied: int(str(total)) - base}),
        sums,
    )


def line_peak(random: Random) -> Drawing:
    chart, start = _Chart(random), random.randint(2008, 2021)
    years = numbers(start, start + 4)
    chart.noun, chart.values = "year", dict(zip(years, chart.values.values(), strict=True))
    return Drawing(
        _CATEGORY,
        f"In which year is the line highest in {chart.named}?",
        two_of(years, random),
        lambda year: chart.line(chart.with_extreme_at(year)),
        years,
        "The line is highest in {}.",
    )


def largest_slice(random: Random) -> Drawing:
    chart = _Chart(random)
    return Drawing(
        _CATEGORY,
        f"Which {chart.noun} has the largest slice in {chart.named}?",
        two_of(chart.labels, random),
        lambda label: chart.pie(chart.with_extreme_at(label)),
        chart.labels,
        "The largest slice is that of {}.",
    )


def bar_chart(random: Random) -> Drawing:
    return random.choice((extreme_bar, bar_value))(random)


CHARTS: tuple[Maker, ...] = (extreme_bar, line_peak, largest_slice, bar_sum, bar_value)
