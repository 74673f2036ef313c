"""Weighs whether a claim bears on a question: it is on its topic, or about its pictures."""

import math
from collections.abc import Mapping, Sequence

from groundsight.core.check import Check
from groundsight.judges.local.findings import PHOTOGRAPHS, RELEVANCE, Finding
from groundsight.judges.local.fitted import Features, Head
from groundsight.judges.local.glance import glance
from groundsight.judges.local.words import words
from groundsight.models.embeddings import Embedder
from groundsight.models.local.arrays import nothing
from groundsight.models.local.vision import VisionModel

PICTURED_RELEVANCE = "relevance with pictures"
"""The head for a question that has pictures."""


def weigh_relevance(
    checks: Sequence[Check], embedder: Embedder, vision: VisionModel, heads: Mapping[str, Head]
) -> list[Finding]:
    questions = embedder.embed([check.context or "" for check in checks])
    claims = embedder.embed([check.claim for check in checks])
    looks = [[(c.claim, 0, p.picture) for p in c.evidence if p.picture] for c in checks]
    asked = [look for some in looks for look in some]
    seen = iter(glance(asked, vision, heads[PHOTOGRAPHS]))
    findings = []
    for check, question, claim, some in zip(checks, questions, claims, looks, strict=True):
        shared = words(check.context or "").terms & words(check.claim).terms
        features = {"similarity": float(question @ claim), "shared": math.log1p(len(shared))}
        if some:
            features["shown"] = max([next(seen).odds for _ in some])
        findings.append(Finding(relevance_odds(features, heads), RELEVANCE, features=features))
    return findings


def relevance_odds(features: Features, heads: Mapping[str, Head]) -> float:
    """Pictures can only add to it: a false claim on the question's topic is still relevant."""
    names = (RELEVANCE, PICTURED_RELEVANCE) if "shown" in features else (RELEVANCE,)
    return max(heads[name](features, nothing()) for name in names)
