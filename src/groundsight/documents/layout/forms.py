"""Joins a label to its value, where the two stand in no table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from groundsight.documents.layout.cells import is_value
from groundsight.documents.layout.paragraphs import as_one, paragraphs_of
from groundsight.documents.layout.phrases import (
    BULLET,
    YEAR,
    Phrase,
    box_of,
    joined,
    rows_of,
    without,
)
from groundsight.documents.parts import Cell, Row, Table

_FIELD = re.compile(r"(?P<label>[^:]{2,40}?) ?[:：](?!//) ?(?P<value>\S.{0,60})")


def paired(phrases: Sequence[Phrase], prose: set[Phrase]) -> list[Phrase]:
    """The same phrases, but that a label and the value to its right are one: "Due: 4 May"."""
    rows = rows_of(phrase for phrase in phrases if phrase.is_level)
    pairs = [pair for row in rows for pair in _side_by_side(row, prose)]
    return without(phrases, chain(*pairs)) + [_field(*pair) for pair in pairs]


def captioned(phrases: Sequence[Phrase], prose: set[Phrase]) -> list[Phrase]:
    """The same phrases, but that a lone figure is one with its caption: "Urban: 32%"."""
    loose = [phrase for phrase in phrases if phrase.is_level and phrase not in prose]
    heights = [phrase.y for phrase in phrases]
    fields = [
        _field(label, figure)
        for label, figure in _captions(loose)
        if not (figure.text.isdigit() and figure.y in (min(heights), max(heights)))  # page numbers
    ]
    return without(phrases, fields) + fields


def fields_table(
    phrases: Sequence[Phrase], prose: set[Phrase], beside: Sequence[Table] = ()
) -> list[Table]:
    """A table of one column, from the phrases "label: value" that no table `beside` it has."""
    known = [row.headers[-1] for table in beside for row in table.rows]
    rows, used = [], []
    for phrase in sorted(phrases, key=lambda phrase: (phrase.y, phrase.x)):
        found = _FIELD.fullmatch(BULLET.sub("", phrase.text))
        if (
            not found
            or phrase in prose
            or any(found["label"].rstrip(".") in label for label in known)
        ):
            continue
        if _is_short(found["label"], found["value"]):
            rows.append(Row((found["label"],), (Cell(found["value"], box_of([phrase])),)))
            used.append(phrase)
    return [Table(((),), tuple(rows), box=box_of(used))] if rows else []


def _is_short(label: str, value: str) -> bool:
    is_clock = label[-1].isdigit() and value[0].isdigit() and bool(re.match(r"\d\d\b", value))
    has_figure = bool(re.search(r"\d", value))
    is_source = label in ("Source", "Note")
    return (
        not is_source
        and len(label.split()) <= 5
        and len(value.split()) <= 5
        and has_figure
        and not is_clock
    )


def _field(label: Phrase, value: Phrase) -> Phrase:
    return joined([label, value], f"{label.text.rstrip(' :：')}: {value.text.lstrip(' :：')}")


def _side_by_side(row: Sequence[Phrase], prose: set[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    row = [phrase for phrase in row if re.search(r"\w", phrase.text)]
    last = None
    for label, value in pairwise(row):
        is_marked = label.text.endswith((":", "：")) or value.text.startswith((":", "："))
        is_alone = len(row) == 2 and not YEAR.fullmatch(value.text) and is_value(value)
        if (
            label is not last
            and label not in prose
            and re.search(r"[^\W\d]{2}", label.text)
            and len(label.text) <= 50
            and not (_FIELD.fullmatch(label.text) or re.match(r"\D{2,}:", value.text))
            and value.left - label.right < (20 if is_marked else 8) * label.size
            and (is_marked or (is_alone and not is_value(label)))
        ):
            last = value
            yield label, value


def _captions(phrases: Sequence[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    """Figures that touch one short label and no other, as on an infographic or a dashboard."""
    figures = [p for p in phrases if p.is_figure and not YEAR.fullmatch(p.text)]
    labels = [
        as_one(lines)
        for lines in paragraphs_of(p for p in phrases if p not in figures)
        if len(lines) <= 3 and re.search(r"[^\W\d]{2}|\d-\d|\d[K+]", joined(lines).text)
    ]
    for figure in figures:
        near = sorted(labels, key=lambda label: _distance(figure, label))[:2]
        gaps = [_distance(figure, label) / figure.size for label in near]
        is_clear = near and gaps[0] < 0.8 and (len(near) == 1 or gaps[1] > gaps[0] + 0.4)
        if is_clear and figure is min(figures, key=lambda other: _distance(other, near[0])):
            yield near[0], figure


def _distance(figure: Phrase, label: Phrase) -> float:
    """The gap between them, if one is squarely beside, above or below the other."""
    if abs(figure.y - label.y) < figure.size / 2:
        return max(0, -figure.overlap(label))
    if figure.misalignment(label) < 0.6 * figure.size:
        return max(0, label.top - figure.bottom, figure.top - label.bottom)
    return float("inf")
