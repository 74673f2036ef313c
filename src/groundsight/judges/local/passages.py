"""Weighs a claim against text: what an entailment model says, and how much of it is there."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from groundsight.core.check import Check, Ground, Piece
from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.excerpts import Excerpt, Source, excerpt, units_of
from groundsight.judges.local.findings import PASSAGES, Finding
from groundsight.judges.local.fitted import Features, Head
from groundsight.judges.local.words import words
from groundsight.models.local.arrays import nothing
from groundsight.models.local.entailment import EntailmentModel, Inference

_SURE_CONTRADICTION = 2.0


@dataclass(frozen=True)
class ExcerptVerifier:
    """The entailment model reads the claim beside the few sentences that best cover it."""

    entailment: EntailmentModel
    head: Head

    @property
    def identity(self) -> Json:
        return {"method": 1, "head": digest(asdict(self.head))}

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        asked = [(check.claim, _sources(check.evidence)) for check in checks]
        found = iter(weigh_passages([it for it in asked if it[1]], self.entailment, self.head))
        return [[next(found)] if sources else [] for _, sources in asked]


def _sources(pieces: Sequence[Piece]) -> list[Source]:
    return [
        Source(position, units, piece.title)
        for position, piece in enumerate(pieces)
        if (units := units_of(piece.text or ""))
    ]


def weigh_passages(
    asked: Sequence[tuple[str, Sequence[Source]]], entailment: EntailmentModel, head: Head
) -> list[Finding]:
    """A finding for each claim, against all its sources together."""
    excerpts = [(claim, excerpt(claim, sources)) for claim, sources in asked]
    inferences = entailment.infer((found.premise, claim) for claim, found in excerpts)
    findings = []
    for claim, found in excerpts:
        inference = inferences[found.premise, claim]
        features = _entailment(inference) | overlap(claim, found)
        contradicted = is_contradicted(features)
        odds, grounds = head(features, nothing()), grounds_in(claim, found)
        findings.append(Finding(odds, PASSAGES, grounds, contradicted, features))
    return findings


def is_contradicted(features: Features) -> bool:
    """Entailment models also call a claim about something else a contradiction."""
    return features.get("contradiction", 0) > _SURE_CONTRADICTION and features["covered"] >= 0.4


def overlap(claim: str, found: Excerpt) -> dict[str, float]:
    """How much of the claim's wording the evidence has, and how close together."""
    said = words(claim)
    pool = [words(unit.text) for unit in found.pool]
    shared = [said.terms & unit.terms for unit in pool]
    anywhere = frozenset().union(*shared)
    read = said.terms & words(found.premise).terms
    size = len(said.terms) or 1
    return {
        "covered": len(read) / size,
        "covered_at_once": max(map(len, shared)) / size,
        "pairs": len(said.pairs & frozenset().union(*(u.pairs for u in pool)))
        / (len(said.pairs) or 1),
        "missing_name": math.log1p(len(said.names - anywhere)),
        "missing_number": float(bool(said.numbers - anywhere)),
        "stray_number": max((_stray(n, shared) for n in said.numbers & anywhere), default=0.0),
    }


def _stray(number: str, shared: Sequence[frozenset[str]]) -> float:
    """From 0, if the number stands where the rest of the claim does, to 1 if far from all of it."""
    beside = max(len(terms) - 1 for terms in shared if number in terms)
    best = max(len(terms - {number}) for terms in shared)
    return 1 - beside / best if best else 0.0


def _entailment(inference: Inference) -> dict[str, float]:
    return {
        "entailment": inference.entailment,
        "contradiction": max(inference.contradiction or 0.0, 0.0),
    }


def grounds_in(claim: str, found: Excerpt) -> tuple[Ground, ...]:
    """The weightiest unit, and up to two more that supply something the others lack."""
    lacking = set(words(claim).terms)
    grounds: list[Ground] = []
    for piece, unit in found.chosen:
        supplied = lacking & words(unit.text).terms
        if not grounds or (supplied and len(grounds) < 3):
            grounds.append(Ground(piece, unit.text, unit.box))
            lacking -= supplied
    return tuple(grounds)
