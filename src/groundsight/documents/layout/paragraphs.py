"""Joins lines into paragraphs, and puts those in reading order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from groundsight.documents.layout.phrases import BULLET, Phrase, box_of, joined
from groundsight.documents.parts import TextBlock
from groundsight.text import split_sentences

_UNFINISHED = re.compile(r"(?:[,&/(-]|\b(?:of|the|and|or|to|for|in|on|by|with|from|an?))$")
_BROKEN_WORD = re.compile(r"(?<![\w-])(?!self-|non-)[^\W\d]*[a-z]-$")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)] ")


def paragraphs_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    return [paragraph for column in _columns(phrases) for paragraph in _paragraphs(column)]


def prose_in(phrases: Iterable[Phrase]) -> set[Phrase]:
    """The lines of running text, which are no table's cells and no chart's labels."""
    prose: set[Phrase] = set()
    for lines in paragraphs_of(phrases):
        words = sum(len(line.text.split()) for line in lines)
        running = sum(line.text[0].islower() for line in lines[1:])
        is_long = words >= 14 and words >= 2.5 * len(lines) and running >= (len(lines) - 1) / 3
        if is_long and (len(lines) > 1 or lines[0].text.endswith(".")):
            prose.update(lines)
    return prose


def runs_on(above: Phrase, line: Phrase) -> bool:
    """Whether the words themselves show that the line continues the one above."""
    return line.text[0].islower() or bool(_UNFINISHED.search(above.text))


def as_one(lines: Sequence[Phrase]) -> Phrase:
    return joined(lines, "".join(_flowing(lines)).strip())


def text_blocks(phrases: Iterable[Phrase], by_line: bool = False) -> Iterator[TextBlock]:
    """A block for each sentence, heading or stray label, in reading order."""
    legible = [phrase for phrase in phrases if re.search(r"\d|\w.*\w", phrase.text)]
    for lines in [[p] for p in legible] if by_line else _in_order(paragraphs_of(legible)):
        texts = _flowing(lines)
        bounds = list(pairwise(accumulate(map(len, texts), initial=0)))
        text = "".join(texts)
        for start, end in split_sentences(text):
            within = [p for p, (a, b) in zip(lines, bounds, strict=True) if a < end and b > start]
            yield TextBlock(text[start:end], box_of(within))


def _flowing(lines: Sequence[Phrase]) -> list[str]:
    texts = [BULLET.sub("", line.text) for line in lines]
    return [
        (text[:-1] if _BROKEN_WORD.search(text) and after[:1].islower() else text)
        if re.search(r"\w-$", text)
        else f"{text} "
        for text, after in pairwise([*texts, ""])
    ]


def _columns(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """Lines of one size that follow one another down the page."""
    columns: list[list[Phrase]] = []
    for line in sorted(phrases, key=lambda line: line.y):
        column = next((c for c in reversed(columns) if _follows(c[-1], line)), None)
        if column is None:
            columns.append([line])
        else:
            column.append(line)
    return columns


def _follows(above: Phrase, line: Phrase) -> bool:
    size = min(above.size, line.size)
    return (
        0.4 * size < line.y - above.y < 0.8 * (above.size + line.size)
        and max(above.size, line.size) < 1.6 * size
        and above.is_level
        and line.is_level
        and above.overlap(line) > 0
        and above.misalignment(line) < 2.5 * size
    )


def _paragraphs(column: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    pitches = [line.y - above.y for above, line in pairwise(column)]
    paragraph = [column[0]]
    for n, (above, line) in enumerate(pairwise(column)):
        near = column[max(0, n - 2) : n + 4]
        room = max(other.right for other in near) - above.right
        first_word = line.width * len(line.text.split()[0]) / len(line.text)
        is_spaced = pitches[n] > min(pitches[max(0, n - 1) : n + 2]) + 0.3 * line.size
        is_full = above.width > 7 * above.size and room < first_word + line.size / 2
        is_centred = (
            abs(above.x - line.x) < min(abs(above.left - line.left), line.size) / 3
            and pitches[n] < 1.2 * line.size
        )
        flows = runs_on(above, line) or ((is_full or is_centred) and not is_spaced)
        is_item = bool(BULLET.match(line.text) or _NUMBERED.match(line.text))
        is_item = is_item or (
            line.text[0].isupper()
            and any(
                other.text.split()[:2] == line.text.split()[:2]
                for other in near
                if other is not line
            )
        )
        if (
            is_item
            or above.is_figure
            or not flows
            or (line.is_figure and (is_spaced or not is_full))
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _in_order(paragraphs: list[list[Phrase]]) -> Iterator[list[Phrase]]:
    """Parts the page into columns where it can, and else at its widest gap across, in turn."""
    pending = [[(joined(lines), lines) for lines in paragraphs]]
    while pending:
        part = pending.pop()
        across = sorted(part, key=lambda entry: entry[0].left)
        down = sorted(part, key=lambda entry: entry[0].top)
        gutter, column = _widest_gap([(p.left, p.right) for p, _ in across])
        gap, row = _widest_gap([(p.top + p.size / 4, p.bottom - p.size / 4) for p, _ in down])
        if gutter > 0 and (gap <= 0 or any(len(lines) > 1 for _, lines in part)):
            pending += [across[column:], across[:column]]
        elif gap > 0:
            pending += [down[row:], down[:row]]
        else:
            yield from (lines for _, lines in down)


def _widest_gap(spans: Sequence[tuple[float, float]]) -> tuple[float, int]:
    reach = list(accumulate((end for _, end in spans), max))
    return max(((spans[n][0] - reach[n - 1], n) for n in range(1, len(spans))), default=(0, 0))
