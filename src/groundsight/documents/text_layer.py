"""Reads a PDF page's own text as the lines that OCR would give, and OCRs only what it lacks."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from groundsight.core.pdf import Letter, TextLayer
from groundsight.core.record import Box
from groundsight.models.ocr import Line, enclosing

_ABOVE, _BELOW, _MARGIN = 1.05, 0.35, 0.28
"""The box that OCR draws around a line, in units of the font's size."""
_LEGIBLE = 0.95


def layer_lines(layer: TextLayer, pixels: np.ndarray) -> list[Line]:
    """The lines that show on the page. None if its fonts don't say which letters they draw."""
    legible = sum(letter.text.isprintable() and letter.text != "\ufffd" for letter in layer.letters)
    if legible < _LEGIBLE * len(layer.letters):
        return []
    lines = [_line(words) for words in _grouped(layer.letters)]
    return [
        line
        for line in lines
        if (area := pixels[_area(line.box)]).size and np.ptp(area[..., 1]) > 8
    ]


def without_lines(pixels: np.ndarray, lines: Sequence[Line]) -> np.ndarray:
    """The page with these lines painted out, so that OCR spends no time on them."""
    rest = pixels.copy()
    for line in lines:
        area = _area(line.box)
        rest[area] = np.median(pixels[area].reshape(-1, 3), axis=0)
    return rest


def _grouped(letters: Sequence[Letter]) -> Iterator[list[list[Letter]]]:
    """Each line's words. A line ends where the next letter doesn't follow on from it."""
    printed = [(n, letter) for n, letter in enumerate(letters) if letter.text.strip()]
    words = [[letter] for _, letter in printed[:1]]
    for (m, before), (n, letter) in pairwise(printed):
        step = (letter.start - before.end) / before.direction / max(before.size, letter.size)
        is_turned = abs(letter.direction - before.direction) > 0.1
        if is_turned or abs(step.imag) > 0.5 or not -1 < step.real < 0.9:
            yield words
            words = [[]]
        elif n > m + 1 or step.real > 0.25 or abs(step.imag) > 0.25:  # as a footnote's mark is
            words.append([])
        words[-1].append(letter)
    if words:
        yield words


def _line(words: Sequence[Sequence[Letter]]) -> Line:
    size = max(letter.size for word in words for letter in word)
    parts = tuple(Line("".join(c.text for c in word), _box(word, size, 0)) for word in words)
    box = _box([words[0][0], words[-1][-1]], size, _MARGIN)
    angle = -math.degrees(cmath.phase(words[0][0].direction))
    return Line(" ".join(part.text for part in parts), box, parts, angle)


def _box(letters: Sequence[Letter], size: float, margin: float) -> Box:
    along = letters[0].direction * size
    ends = (letters[0].start - margin * along, letters[-1].end + margin * along)
    corners = [end + 1j * along * side for end in ends for side in (-_ABOVE, _BELOW)]
    return enclosing((corner.real, corner.imag, 0, 0) for corner in corners)


def _area(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (
        max(0, round(edge)) for edge in (box[0], box[1], box[0] + box[2], box[1] + box[3])
    )
    return slice(top, bottom), slice(left, right)
