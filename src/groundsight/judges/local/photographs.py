"""Weighs a claim against what a picture shows."""

from collections.abc import Mapping, Sequence

from groundsight.core.check import Ground
from groundsight.core.picture import Picture
from groundsight.judges.local.findings import PHOTOGRAPHS, Finding
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.prompts import Question, Reply
from groundsight.judges.local.sight import Sight


def weigh_photographs(
    asked: Sequence[tuple[str, int, Picture]], sight: Sight, head: Head
) -> list[Finding]:
    """A finding for each claim, piece and picture. Only what the head has a use for is asked."""
    replies = sight.ask(
        question for claim, _, picture in asked for question in _questions(claim, picture, head)
    )
    findings = []
    for claim, piece, picture in asked:
        features = _features(claim, picture, replies)
        findings.append(Finding(head(features), PHOTOGRAPHS, (Ground(piece),), features=features))
    return findings


def _questions(claim: str, picture: Picture, head: Head) -> list[Question]:
    return [Question(picture, claim)]


def _features(claim: str, picture: Picture, replies: Mapping[Question, Reply]) -> dict[str, float]:
    return {"yes": replies[Question(picture, claim)].yes}
