"""Gives each bar, or group of bars, its category."""

from collections.abc import Sequence
from itertools import pairwise

from groundsight.documents.charts.axes import Axis
from groundsight.documents.charts.canvas import Canvas
from groundsight.documents.charts.categories import (
    Category,
    categories_below,
    categories_beside,
    number_at,
)
from groundsight.documents.charts.figures import figures_in
from groundsight.documents.charts.legends import Key, named
from groundsight.documents.charts.stacks import Stack
from groundsight.documents.layout.paragraphs import as_one
from groundsight.documents.layout.phrases import YEAR, Phrase, without


def middle(group: Sequence[Stack]) -> float:
    return (group[0].whole.left + group[-1].whole.right) / 2


def categories_of(
    canvas: Canvas,
    groups: Sequence[Sequence[Stack]],
    words: Sequence[Phrase],
    bottom: float,
    axis: Axis | None,
    keys: Sequence[Key],
) -> list[Category]:
    """The labels at the foot of the bars; else those on them or at their ends; else the legend."""
    places = [middle(group) for group in groups]
    if canvas.upright:
        reach = min(b - a for a, b in pairwise(places)) / 2 if len(places) > 1 else canvas.size
        found = categories_beside(words, len(canvas.pixels) - bottom, places, reach)
    else:
        foot = max(bottom, axis.ticks[-1].phrase.y) if axis else bottom
        found = categories_below(words, foot, places) or categories_below(words, bottom, places)
    if 2 * len(found) >= min(len(groups), 8):
        return found
    bars = [group[0].whole for group in groups]
    by_legend = named([bar.colour for bar in bars], keys)
    if 2 * sum(map(bool, by_legend)) > len(bars):
        return [Category(key.label, x) for key, x in zip(by_legend, places, strict=True) if key]
    found = []
    for bar in bars:
        lines = [
            p
            for p in without(canvas.phrases, without(canvas.phrases, words))
            if bar.left < p.x < bar.right and p.bottom > bar.top - 2 * p.size and p.y < bar.bottom
        ]
        if lines := [line for line in lines if not line.is_figure]:
            found.append(Category(as_one(sorted(lines, key=lambda p: p.box[1])), bar.x))
    return found


def category_of(
    group: Sequence[Stack], groups: Sequence[Sequence[Stack]], categories: Sequence[Category]
) -> Category | None:
    if len(categories) == len(groups):
        offsets = [c.place - middle(g) for c, g in zip(categories, groups, strict=True)]
        if max(offsets) - min(offsets) < categories[0].label.size:
            return categories[groups.index(group)]
    place = middle(group)
    nearest = min(categories, key=lambda category: abs(category.place - place), default=None)
    if not nearest or group is not min(groups, key=lambda g: abs(middle(g) - nearest.place)):
        return None
    reach = (group[-1].whole.right - group[0].whole.left) / 2 + 0.3 * nearest.label.size
    return nearest if abs(nearest.place - place) < reach else None


def headers_of(
    label: Category | None, group: Sequence[Stack], categories: Sequence[Category]
) -> tuple[str, ...]:
    if label:
        return tuple(phrase.text for phrase in (label.group, label.label) if phrase)
    number = number_at(middle(group), categories)
    return (str(round(number)),) if number and abs(number - round(number)) < 0.25 else ()


def are_names(categories: Sequence[Category]) -> bool:
    """Figures name bars only if they run in order, as years and ages do."""
    figures = [figure.value for figure in figures_in(c.label for c in categories)]
    is_ordered = len(figures) > 2 and sorted(set(figures)) in (figures, figures[::-1])
    years = sum(bool(YEAR.match(category.label.text)) for category in categories)
    return is_ordered or 2 * (len(figures) - years) < len(categories)
