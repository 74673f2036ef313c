"""The checks that compare a claim with a reference or another claim."""

from collections.abc import Sequence
from math import inf

from groundsight.core.check import Check, Ground, Piece
from groundsight.core.errors import RecordError
from groundsight.judges.local.excerpts import Source, excerpt, units_of
from groundsight.judges.local.findings import Finding
from groundsight.judges.local.words import words
from groundsight.models.local.entailment import EntailmentModel, Pair
from groundsight.text import split_claims

_CERTAIN = 5.0


def consistency(checks: Sequence[Check], entailment: EntailmentModel) -> list[Finding]:
    """Whether each claim can hold beside its passage."""
    pairs = [(_premise(check.claim, check.evidence[0].text or ""), check.claim) for check in checks]
    # Entailment models take two statements about different things for a contradiction.
    related = [pair for pair in pairs if words(pair[0]).terms & words(pair[1]).terms]
    inferences = entailment.infer(related)
    findings = []
    for pair in pairs:
        against = inferences[pair].contradiction if pair in inferences else -_CERTAIN
        if against is None:
            raise RecordError(f"{entailment.model.name} has no label for a contradiction")
        findings.append(Finding(-against, "contradiction", (Ground(0, pair[0]),), against > 0))
    return findings


def correctness(checks: Sequence[Check], entailment: EntailmentModel) -> list[Finding]:
    """An answer agrees with a reference that it implies, or whose point it gives in fewer words."""
    pairs = [[_reference_and_answer(check, piece) for piece in check.evidence] for check in checks]
    inferences = entailment.infer(
        either for some in pairs for pair in some for either in (pair, pair[::-1])
    )
    findings = []
    for check, some in zip(checks, pairs, strict=True):
        odds = [
            max(
                inferences[answer, reference].entailment,
                inferences[reference, answer].entailment if _has_its_point(check, piece) else -inf,
            )
            for (reference, answer), piece in zip(some, check.evidence, strict=True)
        ]
        best = odds.index(max(odds))
        against = all((inferences[pair].contradiction or 0) > 0 for pair in some)
        ground = Ground(best, check.evidence[best].text)
        findings.append(Finding(odds[best], "correctness", (ground,), against))
    return findings


def _reference_and_answer(check: Check, reference: Piece) -> Pair:
    answer, full = (_in_full(text or "", check.context) for text in (check.claim, reference.text))
    return _premise(answer, full), answer


def _has_its_point(check: Check, reference: Piece) -> bool:
    """A reference also implies an answer that only repeats the question, so that must not count."""
    news = words(reference.text or "").terms - words(check.context or "").terms
    return bool(news & words(check.claim).terms)


def _premise(claim: str, text: str) -> str:
    """The text, or the part of a long one that bears on the claim."""
    units = units_of(text)
    return excerpt(claim, [Source(0, units)]).premise if units else text


def _in_full(answer: str, question: str | None) -> str:
    """An answer such as "3", worded as a statement."""
    return " ".join(claim.statement for claim in split_claims(answer, question)) or answer
