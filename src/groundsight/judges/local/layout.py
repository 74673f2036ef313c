"""Turns the lines that OCR found into sentences, and into values with their labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from groundsight.judges.local.excerpts import Unit, sentence_spans
from groundsight.models.ocr import Line, enclosing

_VALUE = re.compile(r"[^\w]{0,3}\d[\d.,]*(?: \d[\d.,]*)*\s?(?:[%*]|pp|[kKmMbB]n?)?\W?")
_YEAR = re.compile(r"(?:19|20)\d\d\*?|['’]\d\d")
_BLANK = re.compile(r"(?:nil|n/?a|none)\.?", re.I)
_BULLET = re.compile(r"^[+•●■▪·*]\s*")
_ACROSS, _DOWN = 0, 1


def units_on(lines: Sequence[Line]) -> tuple[Unit, ...]:
    """A page's sentences from the top down, and then its values."""
    lines = [line for line in lines if re.search(r"\d|\w.*\w", line.text)]  # not bullets
    numbers = [line for line in lines if _VALUE.fullmatch(line.text.strip())]
    years = [line for line in numbers if _YEAR.fullmatch(line.text.strip())]
    ticks = _ticks([line for line in numbers if line not in years])
    values = [line for line in numbers if line not in years and line not in ticks]
    blocks = _blocks([line for line in lines if line not in numbers])
    labels = years + [
        label
        for label in map(_as_one, blocks)
        if len(label.text) <= 80 and not _BLANK.fullmatch(label.text)
    ]
    return (
        *(unit for block in blocks for unit in _sentences(block, labels)),
        *(_labelled(value, labels) for value in values),
        *(_list(axis) for axis in (years, ticks) if axis),
    )


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Groups the lines that continue one another, column by column."""
    blocks: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box[1]):
        block = next((block for block in reversed(blocks) if _continues(block[-1], line)), None)
        if block is None:
            blocks.append([line])
        else:
            block.append(line)
    return blocks


def _continues(above: Line, line: Line) -> bool:
    (x, y, width, height), (next_x, next_y, next_width, next_height) = above.box, line.box
    size = min(height, next_height)
    is_next = (
        0.4 * size < next_y - y < height + 0.6 * size and max(height, next_height) < 1.6 * size
    )
    indent, off_centre = abs(next_x - x), abs(_centre(line, _ACROSS) - _centre(above, _ACROSS))
    is_aligned = min(indent, off_centre) < 2 * size
    is_caption = off_centre < min(indent, size) / 3 and next_y - y < height + 0.2 * size
    is_full = len(above.text) >= 30 and width > 0.8 * next_width
    runs_on = line.text[0].islower() or above.text.endswith((",", "&", "-", " of", " the"))
    flows = is_full or runs_on or is_caption
    return is_next and is_aligned and flows and not _BULLET.match(line.text)


def _as_one(block: Sequence[Line]) -> Line:
    return Line("".join(_flowing(block)).strip(), enclosing(line.box for line in block))


def _flowing(block: Sequence[Line]) -> list[str]:
    texts = (_BULLET.sub("", line.text.strip()) for line in block)
    return [text[:-1] if re.search(r"[a-z]-$", text) else f"{text} " for text in texts]


def _sentences(block: Sequence[Line], labels: Sequence[Line]) -> Iterator[Unit]:
    whole = _as_one(block)
    if len(whole.text) <= 25 and re.search(r"\d", whole.text):  # a cell such as "2-4 years"
        left = [
            label
            for label in _in_line(whole, labels, _ACROSS)
            if label.box[0] < whole.box[0] and not re.search(r"\d", label.text)
        ]
        if left:
            yield Unit(f"{left[-1].text}: {whole.text}", enclosing([left[-1].box, whole.box]))
            return
    texts = _flowing(block)
    bounds = list(pairwise(accumulate(map(len, texts), initial=0)))
    text = "".join(texts)
    for start, end in sentence_spans(text):
        boxes = [
            line.box for line, (a, b) in zip(block, bounds, strict=True) if a < end and b > start
        ]
        yield Unit(text[start:end], enclosing(boxes))


def _labelled(value: Line, labels: Sequence[Line]) -> Unit:
    """A value with the label to its left, and the one that heads its column or its bar."""
    x, y = _centre(value, _ACROSS), _centre(value, _DOWN)
    left = [label for label in _in_line(value, labels, _ACROSS) if _centre(label, _ACROSS) < x]
    column = [
        label
        for label in _in_line(value, labels, _DOWN)
        if len(label.text) <= 30 and abs(_centre(label, _ACROSS) - x) < 2.5 * value.box[3]
    ]
    above = [label for label in column if _centre(label, _DOWN) < y]
    below = [label for label in column if _centre(label, _DOWN) > y]
    is_row = bool(left) and not any(_centre(b, _DOWN) - y < value.box[3] for b in below[:1])
    named = left[-1:] + (above[-1:] if is_row else below[:1] or above[-1:])
    heading = ", ".join(label.text for label in named)
    box = enclosing(line.box for line in (value, *named[:1]))
    return Unit(f"{heading}: {value.text}" if named else value.text, box)


def _in_line(cell: Line, lines: Sequence[Line], axis: int) -> list[Line]:
    """The other lines of its row or column, in reading order."""
    other = 1 - axis
    found = [
        line
        for line in lines
        if line.box != cell.box
        and abs(_centre(line, other) - _centre(cell, other))
        < max(line.box[2 + other], cell.box[2 + other]) / 2
    ]
    return sorted(found, key=lambda line: _centre(line, axis))


def _ticks(numbers: Sequence[Line]) -> list[Line]:
    """The scale of an axis: four or more numbers in line, by equal steps."""
    ticks = []
    for number in numbers:
        for axis in (_ACROSS, _DOWN):
            scale = sorted(_magnitude(line) for line in (number, *_in_line(number, numbers, axis)))
            steps = {round(high - low, 6) for low, high in pairwise(scale)}
            if len(scale) >= 4 and len(steps) == 1 and steps != {0}:
                ticks.append(number)
                break
    return ticks


def _magnitude(number: Line) -> float:
    digits = re.search(r"-?\d+(?:\.\d+)?", re.sub("[, ]", "", number.text))
    return float(digits[0]) if digits else 0.0


def _list(lines: Sequence[Line]) -> Unit:
    return Unit(", ".join(line.text for line in lines), enclosing(line.box for line in lines))


def _centre(line: Line, axis: int) -> float:
    return line.box[axis] + line.box[2 + axis] / 2
