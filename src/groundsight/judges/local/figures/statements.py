"""A claim with its surroundings, and how much each of their words bears on one part of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from groundsight.core.claim import Span
from groundsight.judges.local.figures.terms import Term, initials_in, terms_of
from groundsight.text.analysis import analyse
from groundsight.text.clauses import Joint, split_clauses
from groundsight.text.quantities import Form, Quantity

Weights = dict[str, float]

_EARLIER, _LATER, _LEAD_IN, _QUESTION = 0.5, 0.3, 0.4, 0.35
_PAIR = 0.3
# Where one figure's words end and the next one's begin, the surest first.
_JOINTS = [
    re.compile(pattern, re.I)
    for pattern in (
        r";|\b(?:while|whereas|but|versus|vs|against|compared|followed by|ahead of|behind)\b",
        r", (?:and|or|with|which|then|so)\b",
        r",(?! ?\d{4}\b)",
        r"\b(?:and|or|than|including|plus)\b",
        r"\b(?:to|from)\b|:",
    )
]
_NEW_CLAUSE = Joint.STOP | Joint.CONNECTIVE | Joint.SUBJECT
_ENDS_LEAD_IN = re.compile(r"(?: [a-z][^,;:()]*)?\)?(:) [^\W\d_]")
_RIVALS = re.compile(
    r", (?:\w+ ){0,3}?(?:than|followed|ahead of|behind|while|whereas|compared|against)\b"
)
PREVIOUS = "<previous>"
"""A key for the year before the one that the claim names."""
_YEAR_BEFORE = re.compile(
    r"\b(?:year (?:earlier|before|ago)|(?:previous|prior|preceding|last) (?:\w+ )?year)\b", re.I
)


@dataclass(frozen=True)
class Statement:
    text: str
    lead_in: str = ""
    question: str = ""

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return terms_of(self.text)

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return analyse(self.text).quantities

    def amounts_in(self, part: Span) -> list[Quantity]:
        return [
            it for it in self.quantities if it.form is Form.AMOUNT and part[0] <= it.start < part[1]
        ]

    def parts(self, anchors: Sequence[Span]) -> list[Span]:
        """Divides the claim so that each anchor, such as a figure, gets the words about it."""
        if "respectively" in self.text:
            return [(0, len(self.text))] * len(anchors)
        cuts = [self._cut(before[1], after[0]) for before, after in pairwise(anchors)]
        return list(pairwise((0, *cuts, len(self.text))))[: len(anchors)]

    def before_rivals(self, start: int, part: Span) -> Span:
        """The part without what it goes on to after `start`, such as ", ahead of Spain"."""
        if lead_in := _ENDS_LEAD_IN.match(self.text, start, part[1]):
            return part[0], lead_in.start(1)
        found = _RIVALS.search(self.text, start, part[1])
        return (part[0], found.start()) if found else part

    def clause(self, span: Span, part: Span) -> Span:
        """As much of the part as is in the clause that has `span` in it."""
        starts = [it.start for it in split_clauses(self.text, _NEW_CLAUSE)]
        start = max([part[0], *(it for it in starts if it <= span[0])])
        return start, min([part[1], *(it for it in starts if it >= span[1])])

    def weights(self, part: Span, without: Iterable[Span] = ()) -> Weights:
        """1 for each term of the part, less for the others, and a little for each pair of terms."""
        left_out = [*without, *(it.span() for it in _YEAR_BEFORE.finditer(self.text))]
        own = [
            (term, _EARLIER if term.end <= part[0] else _LATER if term.start >= part[1] else 1.0)
            for term in self.terms
            if not any(start <= term.start < end for start, end in left_out)
        ]
        weights: Weights = {}
        for run in (
            [(term, _QUESTION) for term in terms_of(self.question)],
            [(term, _LEAD_IN) for term in terms_of(self.lead_in)],
            own,
        ):
            pairs = [(f"{a.key} {b.key}", _PAIR * min(v, w)) for (a, v), (b, w) in pairwise(run)]
            for key, weight in (*((term.key, weight) for term, weight in run), *pairs):
                weights[key] = max(weight, weights.get(key, 0))
        for key, start in initials_in(self.text):
            weights.setdefault(key, next((it for term, it in own if term.start >= start), 0))
        if _YEAR_BEFORE.search(self.text, *part):
            weights[PREVIOUS] = 1.0
        return weights

    def denies(self, part: Span) -> bool:
        return any(part[0] <= start < part[1] for start, _ in analyse(self.text).negations)

    def quote(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def _cut(self, start: int, end: int) -> int:
        if lead_in := _ENDS_LEAD_IN.match(self.text, start, end):
            return lead_in.start(1)
        for joint in _JOINTS:
            if found := list(joint.finditer(self.text, start, end)):
                return found[-1].start()
        # What is in brackets belongs to the words before it: "GST (0.86)".
        return start if self.text[:end].endswith("(") else max(start, end)
