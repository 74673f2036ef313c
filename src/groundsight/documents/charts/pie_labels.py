"""Reads the words around a pie as labels, each with a name, a share and an amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from groundsight.documents.charts.figures import Figure, figures_in
from groundsight.documents.layout.paragraphs import as_one
from groundsight.documents.layout.phrases import YEAR, Phrase

_FIGURE = r"-?[$€£]?\d[\d.,]*(?: ?[mb]illion| ?[%kKmMbB]n?)?"
_LABEL = re.compile(
    rf"(?:(?P<first>\d[\d.,]* ?%) )?(?P<name>.*?)[\s,;:(=–-]*"
    rf"(?P<figures>(?:(?:(?<![\w.,–-])|(?<=[a-z],)){_FIGURE}[\s,;()]*){{0,2}})"
)
_LOST_SPACE = re.compile(r"(?<=\d,\d{3}),(?=\d\d?%)")


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    phrase: Phrase
    name: str
    share: Figure | None
    amount: Figure | None


def labels_in(phrases: Sequence[Phrase]) -> list[Label]:
    return [read_label(as_one(lines)) for lines in _stacked(phrases)]


def _stacked(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Lines set close under one another, up to the share that ends a label."""
    labels: list[list[Phrase]] = []
    for line in sorted(phrases, key=lambda phrase: phrase.y):
        for lines in labels:
            last = lines[-1]
            is_next = 0.4 * line.size < line.y - last.y < 0.68 * (line.size + last.size)
            is_over = last.text.endswith(("%", "%)")) and (
                len(lines) > 1 or not last.is_figure or "%" in line.text
            )
            is_over |= line.is_figure and sum(len(above.text) for above in lines) > 45  # a title
            if is_next and last.misalignment(line) < 0.7 * line.size and not is_over:
                lines.append(line)
                break
        else:
            labels.append([line])
    return labels


def read_label(phrase: Phrase) -> Label:
    found = _LABEL.fullmatch(_LOST_SPACE.sub(", ", phrase.text))
    assert found
    texts = [found["first"] or "", *re.findall(_FIGURE, found["figures"])]
    figures = figures_in(replace(phrase, text=text.rstrip(".,")) for text in texts)
    share = next((figure for figure in figures if "%" in figure.suffix), None)
    amounts = [f for f in figures if f is not share and not YEAR.fullmatch(f.text)]
    if not share and not amounts:
        return Label(phrase, phrase.text, None, None)
    return Label(phrase, found["name"], share, amounts[-1] if amounts else None)
