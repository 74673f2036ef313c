"""Finds a chart's legend, and names each colour by it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from groundsight.documents.charts.canvas import (
    GREY,
    Canvas,
    Colour,
    Region,
    difference,
    ink_colour,
    strongest,
    typical,
    window,
)
from groundsight.documents.layout.paragraphs import as_one
from groundsight.documents.layout.phrases import YEAR, Phrase, joined

_SWATCH_AS_TEXT = re.compile(r"^[^\w(<>$€£]+|^[口日一](?=[ -~]|$)")
_CONTRASTS = (22, 60)
"""A pale swatch needs the first, and one that JPEG has blurred into the next the second."""
_FARTHEST = 32
"""A small swatch in a JPEG file is far paler than the area that it stands for."""


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    label: Phrase
    colour: Colour
    swatch: Region | None = None


def legend_keys(canvas: Canvas) -> list[Key]:
    """Each small patch or stroke of colour with the words to its right."""
    keys = [key for phrase in canvas.phrases if phrase.is_level for key in _keys(phrase, canvas)]
    keys += _in_column(keys, canvas)
    starts = {(key.label.words or (key.label,))[0].box for key in keys}
    rest = [p for p in canvas.phrases if not any(w.box in starts for w in p.words or (p,))]
    return [
        replace(key, label=label)
        for key in sorted(keys, key=lambda key: _place_of(key, canvas))
        if not (label := _wrapped(key, rest, canvas)).is_figure or YEAR.fullmatch(label.text)
    ]


def _place_of(key: Key, canvas: Canvas) -> int:
    """Where its line comes in the order of reading."""
    x, y = key.label.x, key.label.y
    lines = enumerate(canvas.phrases)
    return next((n for n, p in lines if p.left <= x <= p.right and p.top <= y <= p.bottom), 0)


def coloured_labels(phrases: Sequence[Phrase], canvas: Canvas) -> list[Key]:
    """Words that are printed in a colour, as a series is named where there is no legend."""
    keys = (Key(p, ink_colour(p, canvas)) for p in phrases if re.search(r"[^\W\d]{2}", p.text))
    return [key for key in keys if np.ptp(key.colour) > GREY]


def named(colours: Sequence[Colour], keys: Sequence[Key]) -> list[Key | None]:
    """The key of each colour. None where no key is like it, or two are about as like."""
    found: list[Key | None] = [None] * len(colours)
    if not colours or not keys:
        return found
    costs = np.array([[difference(colour, key.colour) for key in keys] for colour in colours])
    capped = np.minimum(costs, _FARTHEST) ** 2
    rows, columns = linear_sum_assignment(capped)
    total = capped[rows, columns].sum()
    for n, k in zip(rows, columns, strict=True):
        barred = capped.copy()
        barred[n, k] = _FARTHEST**2
        if barred[linear_sum_assignment(barred)].sum() > total + 15:
            found[n] = keys[k]
    for ordered in (keys, keys[::-1]) if len(keys) == len(colours) else ():
        matched = [key is other for key, other in zip(found, ordered, strict=True) if key]
        if len(matched) >= max(2, len(keys) / 2) and all(matched):
            return list(ordered)  # a legend lists the series in order
    return found


def _keys(phrase: Phrase, canvas: Canvas) -> Iterator[Key]:
    """A line may hold several entries, and its swatches may have been read as letters."""
    words = [word for word in phrase.words or (phrase,) if _SWATCH_AS_TEXT.sub("", word.text)]
    starts = []
    for n, word in enumerate(words):
        first = words[n - 1].right - 0.1 * phrase.size if n else word.left - 4 * phrase.size
        last = word.left + (1.5 if _SWATCH_AS_TEXT.match(word.text) else 0.35) * phrase.size
        swatches = (_swatch(canvas, word, first, last, least) for least in _CONTRASTS)
        if last - first > 0.7 * phrase.size and (swatch := next(filter(None, swatches), None)):
            starts.append((n, swatch))
    for (start, swatch), (end, _) in pairwise([*starts, (len(words), None)]):
        label = joined(words[start:end])
        text = _SWATCH_AS_TEXT.sub("", phrase.text if len(starts) == 1 > start else label.text)
        if swatch:
            label = replace(label, text=text, left=max(label.left, swatch.right))
            yield Key(label, swatch.colour, swatch)


def _in_column(keys: Sequence[Key], canvas: Canvas) -> list[Key]:
    """The entries over and under a known one, whose swatches were too close to their words."""
    found: list[Key] = []
    for key in keys:
        swatch, size = key.swatch, key.label.size
        if not swatch or np.ptp(key.colour) <= GREY or not 0.7 < swatch.width / swatch.height < 2:
            continue
        for line in canvas.phrases:
            is_known = any(abs(it.label.y - line.y) < size / 2 for it in (*keys, *found))
            is_in_line = swatch.left - size < line.left < swatch.right + size
            if is_known or not is_in_line or abs(line.y - key.label.y) > 14 * size:
                continue
            top = line.y + swatch.top - key.label.y
            place = replace(swatch, top=top, bottom=top + swatch.height)
            ground = typical(canvas.pixels[window(line, size / 2, size / 4)])
            if not line.is_figure and (colour := _patch_colour(canvas, place, ground, size)):
                label = replace(line, text=_SWATCH_AS_TEXT.sub("", line.text), left=key.label.left)
                found.append(Key(label, colour, replace(place, colour=colour)))
    return found


def _patch_colour(canvas: Canvas, place: Region, ground: Colour, size: float) -> Colour | None:
    """That of the most even patch about here. Lines of type are boxed a pixel or two apart."""
    patches = []
    for shift in sorted(range(-round(size / 5), round(size / 5) + 1), key=abs):
        moved = replace(place, top=place.top + shift, bottom=place.bottom + shift)
        inner = canvas.pixels[window(moved, -place.width / 4, -place.height / 4)]
        if inner.size and difference(colour := typical(inner), ground) > 12:
            patches.append((float(strongest(abs(inner - np.array(colour))).mean()), colour))
    unevenness, colour = min(patches, default=(255, ()))
    return colour if unevenness < 22 else None


def _swatch(canvas: Canvas, word: Phrase, first: float, last: float, least: int) -> Region | None:
    size = word.size
    rows, columns = window(Region(first, word.top, last + 2, word.bottom, ()), 0, 0.25 * size)
    strip = canvas.pixels[rows, columns]
    around = canvas.pixels[window(word, size / 2, size / 4)]
    if not strip.size or not around.size:
        return None
    contrast = strongest(abs(strip.astype(int) - np.array(typical(around), dtype=int)))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats((contrast > least).astype(np.uint8))
    for n in sorted(range(1, len(stats)), key=lambda n: -stats[n, cv2.CC_STAT_WIDTH]):
        x, y, width, height, area = stats[n].tolist()
        left, top = columns.start + x, rows.start + y
        is_level = abs(top + height / 2 - word.y) < 0.3 * size and height < len(strip) - 1
        is_near = word.left - 1.3 * size < left + width <= last and x + width < strip.shape[1]
        if not is_level or not is_near or (x == 0 and width > 3 * size):
            continue
        inner = strip[y + height // 4 : y + height - height // 4]
        inner = inner[:, x + width // 4 : x + width - width // 4]
        is_patch = min(width, height) >= max(4, 0.22 * size) and 0.75 < width / height < 5
        is_even = np.median(abs(inner - np.array(typical(inner))).max(axis=2)) < 14
        corners = numbers[y : y + height, x : x + width] == n
        is_framed = (
            min(corners[0].mean(), corners[-1].mean(), *corners[:, [0, -1]].mean(axis=0)) > 0.8
        )
        if is_patch and is_even and (area > 0.68 * width * height or is_framed):
            colour = typical(inner)
        elif width > 0.8 * size and width > 1.8 * height:
            part = np.s_[y : y + height, x : x + width]
            cores = strip[part][contrast[part].argmax(axis=0), np.arange(width)]
            strengths = contrast[part].max(axis=0)
            colour = typical(cores[strengths >= strengths.max() / 2])
        else:
            continue
        return Region(left, top, left + width, top + height, colour, area / (width * height))
    return None


def _wrapped(key: Key, others: Sequence[Phrase], canvas: Canvas) -> Phrase:
    """Its label with the lines under it that have no swatch of their own."""
    label, swatch = key.label, key.swatch
    lines = [label]
    for line in sorted(others, key=lambda line: line.y):
        is_next = 0.5 * label.size < line.y - lines[-1].y < 1.3 * label.size
        if swatch and is_next and abs(line.left - label.left) < 0.6 * label.size and len(lines) < 4:
            before = canvas.pixels[window(replace(swatch, top=line.y - 3, bottom=line.y + 3))]
            ground = typical(canvas.pixels[window(line, 2, 2)])
            if (strongest(abs(before - np.array(ground))) > 40).sum() < swatch.width / 2:
                lines.append(line)
    return as_one(lines)
