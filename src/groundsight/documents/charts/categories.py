"""Finds the labels along a chart's axis of categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import numpy as np

from groundsight.documents.layout.paragraphs import as_one, runs_on
from groundsight.documents.layout.phrases import YEAR, Phrase, joined, rows_of

_YEARS = re.compile(r"(?:(?:1[89]|20)\d\d){2,}")
_SHORT_PERIOD = re.compile(r"[A-Z][a-z]{2}(?:[-'’]\d\d)?|Q\d|['’]?\d+")


@dataclass(frozen=True, slots=True, eq=False)
class Category:
    label: Phrase
    place: float
    """Where it points along the axis."""
    group: Phrase | None = None


def categories_below(
    phrases: Sequence[Phrase], y: float, places: Sequence[float]
) -> list[Category]:
    """The labels under an axis at this height, for marks that stand at these places."""
    pitch = median(np.diff(places)) if len(places) > 1 else 0
    near = [
        p
        for p in phrases
        if -0.35 * p.size < p.top - y < 3.5 * p.size
        and p.right > places[0] - p.size - pitch / 2
        and p.left < places[-1] + p.size + pitch / 2
    ]
    if not near:
        return []
    highest = sorted(phrase.top for phrase in near)[min(1, len(near) - 1)]
    first = [phrase for phrase in near if abs(phrase.top - highest) < 0.65 * phrase.size]
    if 2 * sum(not phrase.is_level for phrase in first) > len(first):
        slanted = [p for p in near if p in first or not p.is_level]
        return _slanting(_stacked_joined(slanted, phrases), places)
    labels = [[part] for phrase in first for part in _parted(phrase, places)]
    for phrase in sorted(phrases, key=lambda p: abs(p.x - places[0])) if labels and pitch else ():
        steps = min(abs(phrase.x - lines[0].x) for lines in labels) / pitch
        if phrase not in near and phrase.is_beside(labels[0][0]) and abs(steps - 1) < 0.08:
            labels.append([phrase])  # its bar is too short to be seen
            first.append(phrase)
    labels.sort(key=lambda lines: lines[0].x)
    for row in rows_of(p for p in phrases if p.top > y and p not in first and p.is_level)[:4]:
        parts = [part for phrase in row for part in _parted(phrase, [n[0].x for n in labels])]
        for line in parts:
            lines = min(labels, key=lambda lines: abs(lines[0].x - line.x))
            is_under = abs(lines[0].x - line.x) < 0.6 * line.size
            is_title = len(parts) == 1 and abs(line.x - (places[0] + places[-1]) / 2) < line.size
            is_title |= len(row) == 1 and lines[0].is_figure
            reach = (0 if lines[0].is_figure else 0.95) if is_title else 1.3
            if is_under and line.y - lines[-1].y < reach * line.size:
                lines.append(line)
    return [Category(as_one(lines), lines[0].x) for lines in labels]


def categories_beside(
    phrases: Sequence[Phrase], x: float, places: Sequence[float], reach: float
) -> list[Category]:
    """The labels left of `x`, for bars or groups of bars that lie at these heights."""
    lines: list[list[Phrase]] = [[] for _ in places]
    groups: dict[int, Phrase] = {}
    lasts = []
    for row in rows_of(p for p in phrases if p.is_level and p.right < x + 0.6 * p.size):
        while len(row) > 1 and row[-1].is_figure and not YEAR.fullmatch(row[-1].text):
            row.pop()  # a value that is printed before its bar
        lasts.append(row[-1])
        n = min(range(len(places)), key=lambda n: abs(places[n] - row[-1].y))
        if abs(places[n] - row[-1].y) < reach + row[-1].size:
            lines[n].append(row[-1])
            if len(row) > 1 and row[-1].left - row[-2].right < 4 * row[-1].size:
                groups[n] = row[-2]
    every = [line for part in lines for line in part]
    edge = median(line.right for line in every) if every else 0
    start = median(line.left for line in every) if every else 0
    categories, group = [], None
    for n, place in enumerate(places):
        own = [line for line in lines[n] if line.right > start and line.left < edge]
        runs = [own[a:b] for a in range(len(own)) for b in range(a + 1, len(own) + 1)]
        centred = [
            run
            for run in runs
            if abs(joined(run).y - place) < 0.5 * run[0].size
            and all(b.y - a.y < 1.2 * a.size or runs_on(a, b) for a, b in pairwise(run))
        ]
        group = groups.get(n, group) if 0 in groups and len(groups) < len(places) else None
        if centred:
            label = as_one(max(centred, key=len))
            if group and n not in groups and label.overlap(group) > label.size / 2:
                group, label = _ungrouped(label, start)
            categories.append(Category(label, place, group))
    # Labels in the same column and in step with these have a bar that is too short to be seen.
    pitch = max(1, 2 * reach / max(1, round(2 * reach / _least_gap(lasts, edge))))
    for line in sorted(lasts, key=lambda line: abs(line.y - median(places))):
        gap = min((abs(category.place - line.y) for category in categories), default=0)
        is_in_step = abs(gap / pitch - round(gap / pitch)) < 0.12 and 0.5 < gap / pitch < 3.5
        is_free = all(not c.label.top < line.y < c.label.bottom for c in categories)
        if is_in_step and is_free and abs(line.right - edge) < line.size / 3:
            categories.append(Category(line, line.y))
    return sorted(categories, key=lambda category: category.place)


def _ungrouped(label: Phrase, start: float) -> tuple[Phrase | None, Phrase]:
    """Parts a group's name from the first label of the group, where they were read as one."""
    before = [word for word in label.words if word.x < start]
    after = label.words[len(before) :]
    return (joined(before), joined(after)) if before and after else (None, label)


def _least_gap(lines: Sequence[Phrase], edge: float) -> float:
    heights = [line.y for line in lines if abs(line.right - edge) < line.size / 3]
    return max(1, float(np.median(np.diff(heights)))) if len(heights) > 1 else float("inf")


def number_at(place: float, categories: Sequence[Category]) -> float | None:
    """What an axis of evenly spaced whole numbers, such as years, reads at this place."""
    known = [(c.place, int(c.label.text)) for c in categories if c.label.text.isdecimal()]
    if len(known) < max(3, 0.7 * len(categories)):
        return None
    places, numbers = np.array(known, dtype=float).T
    slopes = np.diff(numbers) / np.maximum(np.diff(places), 1)
    slope = np.median(slopes)
    start = np.median(numbers - slope * places)
    fitting = abs(start + slope * places - numbers) < slope * 0.4 * categories[0].label.size
    if slope <= 0 or fitting.mean() < 0.8:
        return None
    return float(np.polyval(np.polyfit(places[fitting], numbers[fitting], 1), place))


def _stacked_joined(labels: Sequence[Phrase], phrases: Sequence[Phrase]) -> list[Phrase]:
    """An upright label of several words is often read as several, one over the other."""
    whole: list[Phrase] = []
    for label in sorted(labels, key=lambda p: p.top):
        if any(it.left < label.x < it.right and it.angle > 75 for it in whole):
            continue
        parts = [label]
        for p in sorted(phrases, key=lambda p: p.top) if label.angle > 75 else ():
            is_next = p.top > parts[-1].y and p.top - parts[-1].bottom < p.width
            if p.angle > 75 and label.left < p.x < label.right and is_next:
                parts.append(p)
        text = " ".join(part.text for part in parts[::-1])
        whole.append(replace(label, text=text, bottom=parts[-1].bottom) if parts[1:] else label)
    return whole


def _slanting(labels: Sequence[Phrase], places: Sequence[float]) -> list[Category]:
    """Some programs put the upper end of a slanting label at its tick, and some its middle."""
    size = min(median(label.size for label in labels), min(label.width for label in labels))
    ends = [
        p.x if abs(p.angle) > 75 else p.right - size / 2 if p.angle > 0 else p.left + size / 2
        for p in labels
    ]

    def misfit(anchors: Sequence[float]) -> float:
        offsets = abs(min(anchors) - places[0]), abs(max(anchors) - places[-1])
        return float(np.std(np.diff(sorted(anchors))) + min(offsets) + max(offsets) / 20)

    middles = [label.x for label in labels]
    anchors = middles if len(labels) > 1 and misfit(middles) + size / 4 < misfit(ends) else ends
    return sorted(map(Category, labels, anchors), key=lambda category: category.place)


def _parted(phrase: Phrase, places: Sequence[float]) -> list[Phrase]:
    """Cuts neighbouring labels apart, where they were read as one line."""
    if _YEARS.fullmatch(phrase.text):
        years = re.findall("....", phrase.text)
        edges = np.linspace(phrase.left, phrase.right, len(years) + 1).tolist()
        return [
            replace(phrase, text=year, left=left, right=right)
            for year, (left, right) in zip(years, pairwise(edges), strict=True)
        ]
    words = phrase.words
    is_uniform = len({word.text[0].isalpha() for word in words}) == 1
    if len(words) > 2 and is_uniform and all(_SHORT_PERIOD.fullmatch(w.text) for w in words):
        return list(words)
    covered = [place for place in places if phrase.left < place < phrase.right]
    parts: dict[float, list[Phrase]] = {}
    for word in words if len(covered) > 1 else ():
        parts.setdefault(min(covered, key=lambda place: abs(place - word.x)), []).append(word)
    is_parted = len(parts) == len(covered) > 1 and all(
        abs(joined(part).x - place) < 0.6 * phrase.size for place, part in parts.items()
    )
    labels = [joined(part) for part in parts.values()]
    is_spaced = all(b.left - a.right > 0.22 * phrase.size for a, b in pairwise(labels))
    return labels if is_parted and (is_spaced or len(labels) > 2) else [phrase]
