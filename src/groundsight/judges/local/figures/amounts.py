"""Ties each amount of a claim to the cell, calculation or sentence that its words name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from groundsight.core.check import Ground
from groundsight.core.claim import Span
from groundsight.judges.local.figures import calculations as work
from groundsight.judges.local.figures.candidates import (
    Candidate,
    from_answer,
    from_sentences,
    from_sheet,
)
from groundsight.judges.local.figures.equations import check_equations
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.naming import Naming
from groundsight.judges.local.figures.outcomes import Outcome
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import keys_of, terms_of
from groundsight.text.analysis import analyse
from groundsight.text.quantities import Bound, Form

_LEVEL = re.compile(
    r"\b(?:from|to|at|versus|vs\.?|against|with|reach\w*)(?: (?:a|an|only|just|about|around|"
    r"roughly|nearly|almost|over|under|above|below|little|approximately))* \Z"
)
_TIE = 0.25
_CLEARLY_BETTER = 0.8
_MOST_LUCK = 0.25
_SHEETS = 3


def check_amounts(statement: Statement, evidence: Evidence) -> Iterator[Outcome]:
    figures = [
        Figure(it, statement.text[it.start : it.end])
        for it in statement.quantities
        if it.form is Form.AMOUNT
    ]
    equations = list(check_equations(statement, figures))
    yield from equations
    figures = [it for it in figures if not _is_name(it, statement, evidence)]
    parts = statement.parts([it.span for it in figures])
    searches = [_Search(it, part, statement, evidence) for it, part in zip(figures, parts, strict=True)]
    earlier = [
        Figure(it, statement.lead_in[it.start : it.end])
        for it in analyse(statement.lead_in).quantities[::-1]
        if it.form is Form.AMOUNT
    ]
    found = {search.figure: search.outcome([]) for search in searches}
    for search in searches:
        figure = search.figure
        if any(it.span == figure.span for it in equations) or analyse(statement.text).is_denied(figure.quantity):
            continue
        outcome = found[figure]
        if not outcome.holds or outcome.strength < 0.5:
            # A wrong figure is no ground for another, and so two cannot vouch for each other.
            printed = [it for it in figures if found[it].kind not in ("absent", "rough", "differs")]
            nearest = sorted(printed, key=lambda it: abs(it.span[0] - figure.span[0]))
            outcome = search.outcome([*nearest, *earlier])
        yield outcome


def _is_name(figure: Figure, statement: Statement, evidence: Evidence) -> bool:
    """Whether it only says what is meant, as in "Scope 1" and "ages 18–29"."""
    text, said = statement.text, figure.quantity
    if re.match(r"[^\W\d_]|[:/]\d", text[said.end :]) or re.search(r"\w[/:#]\Z", text[: said.start]):
        return True
    if figure.text.lower() == "one" and re.match(r" of\b|-", text[said.end :]):
        return True
    keys = [term.key for term in statement.terms]
    at = next((n for n, term in enumerate(statement.terms) if term.end > said.start), 0)
    pairs = {" ".join(keys[n : n + 2]) for n in (at - 1, at) if 0 <= n < len(keys) - 1}
    asked = keys_of(statement.question)
    if pairs & {" ".join(asked[n : n + 2]) for n in range(len(asked) - 1)}:
        return not re.match(r"(?:is|was|were|are|did|does|do|has)\b", statement.question, re.I)
    lines = (line for sheet in evidence.sheets for line in (*sheet.rows, *sheet.columns))
    return said.measure in (None, "time") and not said.decimals and any(pairs & line.keys for line in lines)


@dataclass
class _Search:
    figure: Figure
    part: Span
    statement: Statement
    evidence: Evidence

    def __post_init__(self) -> None:
        figure, text = self.figure, self.statement.text
        self._weights = self.statement.weights(self.part, [figure.span])
        if figure.quantity.direction or re.search(r"\bby (?:\w+ )?\Z", text[: figure.span[0]]):
            self._weights["chang"] = 1.0
        self._is_level = bool(_LEVEL.search(text[: figure.span[0]]))
        namings = [Naming(sheet, self._weights) for sheet in self.evidence.sheets]
        namings.sort(key=lambda it: -it.reach)
        self._candidates = list(from_sentences(figure, self._weights, self.evidence))
        for rank, naming in enumerate(namings):
            calculator = work.Calculator(naming, figure.is_percent, self._is_level)
            found = calculator.calculations() if rank < _SHEETS else calculator.lookups()
            self._candidates += from_sheet(figure, found, self.evidence.scales)

    def outcome(self, stated: Sequence[Figure]) -> Outcome:
        candidates = sorted(self._candidates, key=lambda it: -it.score)
        match = self._first_match(candidates)
        rivals = [it for it in candidates if it.is_comparable]
        best = rivals[0] if rivals else None
        gap = best.score - match.score if best and match else 0.0
        if match and gap <= _TIE:
            return self._outcome(match.kind, True, _sureness(match, rivals), match)
        derived = from_answer(self.figure, stated, self._weights, self._is_level)
        derived.sort(key=lambda it: -it.score)
        if (worked := self._first_match(derived)) and (not match or worked.score > 0):
            return self._outcome("derived", True, 1 if worked.score > 0 else 0.5, worked)
        if match and best:
            return self._misplaced(match, best, gap)
        return self._missing(candidates, rivals, derived)

    def _first_match(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The best named that agrees. A result is no match if so many were tried that one had to."""
        tried = 0
        for it in candidates:
            is_printed = it.kind in ("lookup", "text")
            is_first = it.score >= candidates[0].score - _TIE
            may_count = is_first or tried * self.figure.looseness < _MOST_LUCK
            if it.fits and (may_count or (is_printed and (it.is_same or not self.figure.is_open))):
                return it
            tried += it.is_comparable
        return None

    def _misplaced(self, match: Candidate, best: Candidate, gap: float) -> Outcome:
        """The evidence has the figure, but the claim's words name another better."""
        is_like = (match.kind == "text") == (best.kind == "text") and match.source is best.source
        if gap < _CLEARLY_BETTER / 2 or not is_like and gap < 2 * _CLEARLY_BETTER:
            return self._outcome("elsewhere", True, 1, match)
        if match.kind == "lookup" and best.kind == "computed" and gap < _CLEARLY_BETTER:
            return self._outcome("elsewhere", True, 1, match)
        kind = "misplaced" if is_like and best.kind != "text" else "misplaced in text"
        return self._outcome(kind, False, min(1, gap / 1.5), best)

    def _missing(
        self, candidates: Sequence[Candidate], rivals: Sequence[Candidate], derived: Sequence[Candidate]
    ) -> Outcome:
        figure = self.figure
        for it in candidates:
            if it.is_same and it.score > 0.5 and it.score >= candidates[0].score - 1.5:
                return self._outcome("unit", False, 1, it)
        if derived and derived[0].score > 0 and _sureness(derived[0], derived) > 0.6:
            return self._outcome("differs", False, 1, derived[0])
        if rivals and (sureness := _sureness(rivals[0], rivals)) > 0.6:
            kind = "measured" if rivals[0].is_measured else "differs"
            return self._outcome(kind, False, sureness, rivals[0])
        said = figure.quantity
        is_rough = said.bound is not Bound.EXACT or not re.search(r"\d", figure.text)
        reason = f"“{figure.text}” was not found in the evidence, or worked out from it."
        return Outcome("rough" if is_rough else "absent", False, 1, figure.span, reason)

    def _outcome(self, kind: str, holds: bool, strength: float, found: Candidate) -> Outcome:
        grounds: tuple[Ground, ...] = found.grounds()
        reason = found.reason(None if holds else self.figure.text)
        if holds and found.is_reversed:
            return Outcome("direction", False, strength, self._direction(), found.reversal(), grounds)
        return Outcome(kind, holds, strength, self.figure.span, reason, grounds)

    def _direction(self) -> Span:
        start, end = self.figure.span
        words = [it for it in terms_of(self.statement.text) if it.key in work.RISES | work.FALLS]
        nearest = min(words, key=lambda it: min(abs(it.end - start), abs(it.start - end)), default=None)
        return (nearest.start, nearest.end) if nearest and self.figure.quantity.direction else (start, end)


def _sureness(chosen: Candidate, ranked: Sequence[Candidate]) -> float:
    """From 0 to 1: how well the words name it, and how much better than any other value."""
    rival = next((it for it in ranked if abs(it.value) != abs(chosen.value)), None)
    lead = chosen.score - rival.score if rival else 1.0
    return max(0.0, min(1.0, chosen.score / 1.2, 0.4 + lead))
