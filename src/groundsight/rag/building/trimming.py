"""Cuts a document down to the sentences that bear on its facts."""

from collections.abc import Iterable

from groundsight.core.record import Record
from groundsight.metrics.case import Case
from groundsight.metrics.lexical import rouge
from groundsight.settings.scoring import ScoringSettings
from groundsight.text import split_sentences

_SENTENCES = 3


def trimmed(text: str, facts: Iterable[str]) -> str:
    """For each fact, the three sentences in a row that are closest to it by ROUGE-L."""
    spans = split_sentences(text)
    if len(spans) <= _SENTENCES:
        return text
    windows = [text[a[0] : b[1]] for a, b in zip(spans, spans[_SENTENCES - 1 :], strict=False)]
    starts = {
        max(range(len(windows)), key=lambda at: _overlap(windows[at], fact)) for fact in facts
    }
    kept = sorted({start + offset for start in starts for offset in range(_SENTENCES)})
    firsts, lasts = ([at for at in kept if at + step not in kept] for step in (-1, 1))
    return "\n…\n".join(text[spans[a][0] : spans[b][1]] for a, b in zip(firsts, lasts, strict=True))


def _overlap(window: str, fact: str) -> float:
    return rouge(Case(Record(answer=window, references=[fact]), ScoringSettings())).value or 0.0
