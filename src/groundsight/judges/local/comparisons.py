"""The checks that compare a claim with a reference or another claim."""

from collections.abc import Sequence

from groundsight.core.check import Check, Ground
from groundsight.core.errors import RecordError
from groundsight.judges.local.entailment import Entailment
from groundsight.judges.local.excerpts import Source, excerpt, units_of
from groundsight.judges.local.findings import Finding
from groundsight.judges.local.words import words
from groundsight.text import split_claims

_CERTAIN = 5.0


def consistency(checks: Sequence[Check], entailment: Entailment) -> list[Finding]:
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


def correctness(checks: Sequence[Check], entailment: Entailment) -> list[Finding]:
    """An answer agrees with a reference that implies it, or that it implies while saying more."""
    references = [
        [
            _premise(check.claim, _in_full(piece.text or "", check.context))
            for piece in check.evidence
        ]
        for check in checks
    ]
    inferences = entailment.infer(
        pair
        for check, texts in zip(checks, references, strict=True)
        for text in texts
        for pair in ((text, check.claim), (check.claim, text))
    )
    findings = []
    for check, texts in zip(checks, references, strict=True):
        both_ways = [
            (inferences[text, check.claim], inferences[check.claim, text]) for text in texts
        ]
        odds = [max(there.entailment, back.entailment) for there, back in both_ways]
        best = odds.index(max(odds))
        against = all((there.contradiction or 0) > 0 for there, _ in both_ways)
        ground = Ground(best, check.evidence[best].text)
        findings.append(Finding(odds[best], "correctness", (ground,), against))
    return findings


def _premise(claim: str, text: str) -> str:
    """The text, or the part of a long one that bears on the claim."""
    units = units_of(text)
    return excerpt(claim, [Source(0, units)]).premise if units else text


def _in_full(reference: str, question: str | None) -> str:
    """A reference such as "3", worded as a claim with that answer would be."""
    return " ".join(claim.statement for claim in split_claims(reference, question)) or reference
