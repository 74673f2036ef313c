"""Weighs whether a retrieved passage, page or photograph bears on a question."""

from collections.abc import Callable, Sequence
from itertools import groupby

from groundsight.core.check import Check, Ground, Piece
from groundsight.judges.local.findings import Finding
from groundsight.judges.local.fitted import Features, Head, shipped
from groundsight.judges.local.words import words
from groundsight.models.embeddings import Embedder
from groundsight.models.local.arrays import nothing
from groundsight.models.ocr import Ocr
from groundsight.text.analysis import Word, analyse
from groundsight.text.english import word_set
from groundsight.text.language import stem

CONTEXT, PICTURED_CONTEXT = "retrieved text", "retrieved photographs"
_WINDOW_WORDS = 40
_WINDOWS_READ = 8
_ASKING = {
    stem(word)
    for word in word_set("""colour color kind type sort shape size number many much name look
    like show shown see describe tell picture image photo photograph""")
}
"""Words for what is asked about a thing. Any photograph shows them."""
_FEWEST_LINES = 4
"""A picture with less writing than this is looked at instead of read."""


def weigh_context(
    checks: Sequence[Check],
    embedder: Embedder,
    ocr: Ocr,
    support: Callable[[Sequence[Check]], list[Finding]],
) -> list[Finding]:
    """Each check's claim is the question, and its one piece is what was retrieved."""
    head, findings = Head(**shipped("context")), []
    for check in checks:
        piece, found = check.evidence[0], []
        if text := text_of(piece, ocr):
            features, quote = closeness(check.claim, text, embedder)
            found.append(Finding(head(features, nothing()), CONTEXT, (Ground(0, quote),)))
        if piece.picture and ocr.glimpse(piece.picture) < _FEWEST_LINES:
            seen = (Piece(piece.id, picture=piece.picture),)
            asked = [Check(f"The picture shows {it}.", seen) for it in _subjects(check.claim)]
            found += [Finding(it.odds, PICTURED_CONTEXT, it.grounds) for it in support(asked)]
        findings.append(max(found, key=lambda it: it.odds, default=Finding(head.bias, CONTEXT)))
    return findings


def text_of(piece: Piece, ocr: Ocr) -> str:
    """Its own text, and where that is short, what is written on its picture."""
    parts = [piece.text or ""]
    is_short = len(parts[0].split()) < _WINDOW_WORDS
    if is_short and piece.picture and ocr.glimpse(piece.picture) >= _FEWEST_LINES:
        parts += [line.text for line in ocr.lines(piece.picture)]
    return " ".join(parts).strip()


def closeness(question: str, text: str, embedder: Embedder) -> tuple[Features, str]:
    """How near the text comes to the question, in meaning and in words, and where it does."""
    asked, tokens = words(question).terms, text.split()
    starts = range(0, max(len(tokens) - _WINDOW_WORDS // 2, 1), _WINDOW_WORDS // 2)
    windows = [" ".join(tokens[start : start + _WINDOW_WORDS]) for start in starts]
    windows.sort(key=lambda window: -len(asked & words(window).terms))
    vectors = embedder.embed([question, *windows[:_WINDOWS_READ]])
    likeness = vectors[1:] @ vectors[0]
    features = {
        "similarity": float(likeness.max()),
        "covered": len(asked & words(text).terms) / max(len(asked), 1),
    }
    return features, windows[int(likeness.argmax())]


def _subjects(question: str) -> list[str]:
    runs = groupby(analyse(question).words, key=_names_a_thing)
    return [" ".join(word.text for word in run) for is_thing, run in runs if is_thing][:4]


def _names_a_thing(word: Word) -> bool:
    return word.is_content and word.stem not in _ASKING
