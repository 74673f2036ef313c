"""Narrows a doubted claim about a document to the fewest words at fault."""

import re
from collections.abc import Sequence

from groundsight.core.claim import Span
from groundsight.judges.local.figures.outcomes import MISSING, Outcome
from groundsight.judges.local.words import words
from groundsight.text.analysis import analyse
from groundsight.text.quantities import Form

_NOT_FOUND = ("words", "addition", "name", "item", "unplotted", *MISSING)
_DIGITS = re.compile(r"[-−]?[$€£]?\d(?:[\d,.]*\d)?%?")
_SHORT_GAP = re.compile(r"[^,;:.()]{0,8}")
_MOST_WORDS = 2


def fault_spans(claim: str, faults: Sequence[Outcome], outcomes: Sequence[Outcome]) -> list[Span]:
    """Things that were not found and stand together are one invention, and are marked as one."""
    absent = sorted(it.span for it in outcomes if not it.holds and it.kind in _NOT_FOUND)
    spans = set()
    for fault in faults:
        joined = _joined(claim, fault.span, absent) if fault.kind in _NOT_FOUND else fault.span
        spans.add(_narrowed(claim, fault) if joined == fault.span else joined)
    return sorted(spans)


def unsaid_spans(claim: str, closest: str) -> list[Span]:
    """Where code found no fault: the figures, names or words that the closest text lacks."""
    analysis, said = analyse(claim), words(closest).terms
    figures = [(it.start, it.end) for it in analysis.quantities if it.form is Form.AMOUNT]
    names = [(it.start, it.end) for it in analysis.words[1:] if it.text[0].isupper()]
    others = [(it.start, it.end) for it in analysis.words if it.is_content]

    def lacking(spans: list[Span]) -> list[Span]:
        return [(start, end) for start, end in spans if not words(claim[start:end]).terms <= said]

    # If the text has every figure, one of them stands beside the wrong thing.
    return (lacking(figures) or figures or lacking(names) or lacking(others))[-_MOST_WORDS:]


def _joined(claim: str, span: Span, absent: Sequence[Span]) -> Span:
    start, end = span
    for left, right in absent:
        if left >= end and _SHORT_GAP.fullmatch(claim, end, left):
            end = right
    return start, end


def _narrowed(claim: str, fault: Outcome) -> Span:
    """Of "6,800 metres", either the number or the unit is wrong."""
    amounts = [(it.start, it.end) for it in analyse(claim).quantities if it.form is Form.AMOUNT]
    digits = list(_DIGITS.finditer(claim, *fault.span))
    if fault.span not in amounts or len(digits) != 1:
        return fault.span
    if fault.kind != "unit":
        return digits[0].span()
    after, end = digits[0].end(), fault.span[1]
    return (after + 1, end) if claim[after:end].startswith(" ") else fault.span
