"""Phrases are the units of a page's layout: a line of a paragraph, a cell, or a chart's label."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from groundsight.core.record import Box
from groundsight.documents.parts import Cell
from groundsight.documents.scales import CURRENCY
from groundsight.models.ocr import Line, enclosing

FIGURE = re.compile(
    rf"[-−–+(~<>≈]{{0,2}} ?(?:{CURRENCY} ?)?[-−–(]?(?:\d[\d.,']*(?: \d{{3}})*|\.\d+)"
    r" ?(?:[%€$£x×]|pp|[kKmMbBT]n?|bn)?\)?[%*†,]{0,3}"
)
YEAR = re.compile(r"(?:FY ?)?(?:1[89]|20)\d\d(?:[-/–]\d{2,4})?[*EFAef]?|FY ?\d\d|['’‘]\d\d")
BULLET = re.compile(r"^(?:[•●■▪◆□○►·]+ ?|[+*] )")
_CURRENCY = re.compile(CURRENCY)


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    """Its edges are on the straightened and scaled page; `box` is on the picture as it came."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    """The height of a line of its type with the space around it, whichever way it runs."""
    box: Box
    angle: float = 0.0
    words: tuple["Phrase", ...] = ()

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_level(self) -> bool:
        return abs(self.angle) < 15

    @property
    def is_figure(self) -> bool:
        return bool(FIGURE.fullmatch(self.text))

    @property
    def cell(self) -> Cell:
        return Cell(self.text, box_of([self]))

    def overlap(self, other: "Phrase") -> float:
        """How much of the page's width the two share; negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_beside(self, other: "Phrase") -> bool:
        return abs(self.y - other.y) < 0.4 * min(self.size, other.size)

    def misalignment(self, other: "Phrase") -> float:
        """By the left edges, the centres or the right edges, whichever agree best."""
        return min(
            abs(self.left - other.left), abs(self.x - other.x), abs(self.right - other.right)
        )


def phrases_of(lines: Sequence[Line], scale: float = 1) -> list[Phrase]:
    """Cuts lines that ran over several cells, and joins those that broke within one."""
    long = [line.angle for line in lines if line.box[2] > 4 * line.box[3] and abs(line.angle) < 10]
    skew = median(long) if len(long) >= 5 else 0.0
    slope = math.tan(math.radians(skew)) if abs(skew) > 0.3 else 0.0
    pieces = [piece for line in lines for piece in _cut(_placed(line, slope, scale))]
    level = [piece for piece in pieces if piece.is_level]
    mended = [phrase for row in rows_of(level) for phrase in _mended(row)]
    return mended + [piece for piece in pieces if not piece.is_level]


def joined(parts: Sequence[Phrase], text: str | None = None) -> Phrase:
    if len(parts) == 1 and text is None:
        return parts[0]
    return Phrase(
        " ".join(part.text for part in parts) if text is None else text,
        min(part.left for part in parts),
        min(part.top for part in parts),
        max(part.right for part in parts),
        max(part.bottom for part in parts),
        median(part.size for part in parts),
        enclosing(part.box for part in parts),
        parts[0].angle,
        tuple(word for part in parts for word in part.words or (part,)),
    )


def box_of(parts: Iterable[Phrase]) -> Box:
    x, y, width, height = enclosing(part.box for part in parts)
    return max(0, round(x)), max(0, round(y)), round(width), round(height)


def rows_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """Those that stand side by side, from the top down and from left to right."""
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        nearest = max(rows[-1], key=phrase.overlap) if rows else None
        if (
            nearest
            and nearest.is_beside(phrase)
            and nearest.overlap(phrase) < phrase.size
            and phrase.y - rows[-1][0].y < 0.6 * phrase.size
        ):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda phrase: phrase.left) for row in rows]


def without(phrases: Iterable[Phrase], taken: Iterable[Phrase]) -> list[Phrase]:
    """Those with a word that is not taken, whether alone or as part of a longer phrase."""
    boxes = {word.box for phrase in taken for word in phrase.words or (phrase,)}
    return [p for p in phrases if any(word.box not in boxes for word in p.words or (p,))]


def _placed(line: Line, slope: float, scale: float) -> Phrase:
    x, y, width, height = (value * scale for value in line.box)
    words = tuple(_placed(replace(word, angle=line.angle), slope, scale) for word in line.words)
    if abs(line.angle) >= 15:
        size = min(width, height) if abs(line.angle) > 75 else _thickness(line) * scale
        return Phrase(line.text, x, y, x + width, y + height, size, line.box, line.angle, words)
    size = max(height - width * abs(math.tan(math.radians(line.angle))), height / 2, 1)
    middle = y + height / 2 + (x + width / 2) * slope
    # The detector leaves a margin, which would close the gaps between columns.
    margin = min(0.2 * size, width / 4)
    left, right = (words[0].left, words[-1].right) if words else (x, x + width)
    if words:
        # A bullet or a swatch may lie in the box, before the first word.
        left = min(left, x + width / 2) if left > x + 0.6 * size else x + margin
        right = x + width - margin
    return Phrase(
        line.text, left, middle - size / 2, right, middle + size / 2, size, line.box, 0, words
    )


def _thickness(line: Line) -> float:
    """Of a slanting line, from how many letters share the diagonal of its box."""
    return math.hypot(*line.box[2:]) / (0.4 * len(line.text) + 1)


def _cut(line: Phrase) -> Iterator[Phrase]:
    words = line.words
    if not line.is_level or len(words) < 2:
        yield line
        return
    figures = 0
    while figures < len(words) and words[-1 - figures].is_figure:
        figures += 1
    is_series = figures >= 2 and (
        figures == len(words)
        or all(re.search(r"\d[.,]\d.*(?<!,)$|%$", word.text) for word in words[-figures:])
    )
    starts = [0]
    for n, (before, word) in enumerate(pairwise(words), 1):
        gap = (word.left - before.right) / line.size
        is_thousands = gap < 0.4 and bool(
            re.fullmatch(r"\D?\d{1,3} \d{3}(?:[.,]\d+)?", f"{before.text} {word.text}")
        )
        is_entry = is_series and n >= len(words) - figures and not is_thousands
        if is_entry or gap > (0.7 if word.is_figure and n >= len(words) - figures else 1.1):
            starts.append(n)
    if len(starts) == 1:
        yield line
        return
    for start, end in pairwise([*starts, len(words)]):
        yield joined(words[start:end], _quoted(line.text, words[start:end]))


def _quoted(text: str, words: Sequence[Phrase]) -> str:
    """The words with the spaces that the line has between them, since some scripts have none."""
    found = re.search(r"\s*".join(re.escape(word.text) for word in words), text)
    return found[0] if found else " ".join(word.text for word in words)


def _mended(row: Sequence[Phrase]) -> list[Phrase]:
    mended = [row[0]]
    for phrase in row[1:]:
        before = mended[-1]
        gap = -before.overlap(phrase) / phrase.size
        is_alike = max(before.size, phrase.size) < 1.4 * min(before.size, phrase.size)
        is_amount = bool(_CURRENCY.fullmatch(before.text)) and phrase.is_figure and gap < 4
        is_unit = before.is_figure and phrase.text in ("%", ")") and gap < 1
        is_broken = gap < 0.35 and is_alike and not (before.is_figure or phrase.is_figure)
        if is_amount or is_unit or is_broken:
            mended[-1] = joined([before, phrase])
        else:
            mended.append(phrase)
    return mended
