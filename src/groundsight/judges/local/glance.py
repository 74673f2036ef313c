"""The first look at a photograph: does it show the claim as a whole?"""

from collections.abc import Mapping, Sequence

from groundsight.core.check import Ground
from groundsight.core.picture import Picture
from groundsight.judges.local.counterfactuals import counts_in, opposite
from groundsight.judges.local.findings import PHOTOGRAPHS, Finding
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.regions import region_of
from groundsight.models.local.questions import HOW_MANY, Question, VisionOutput
from groundsight.models.local.vision import VisionModel

_HOPELESS = -2.5
"""Below these log-odds of "Yes", further questions are not worth their time."""


def glance(
    asked: Sequence[tuple[str, int, Picture]], vision: VisionModel, head: Head
) -> list[Finding]:
    """A finding for each claim, piece and picture. Only what the head has a use for is asked."""
    replies = vision.ask(Question(picture, claim) for claim, _, picture in asked)
    replies |= vision.ask(
        question
        for claim, _, picture in asked
        if replies[Question(picture, claim)].yes > _HOPELESS
        for question in _follow_ups(claim, picture, head)
    )
    findings = []
    for claim, piece, picture in asked:
        reply = replies[Question(picture, claim)]
        features = first_impression(reply)
        if reply.yes > _HOPELESS and _follow_ups(claim, picture, head):
            features |= _second_look(claim, picture, replies)
        odds = head(features, reply.state)
        region = region_of(reply.attention, picture.size) if odds >= 0 else None
        grounds = (Ground(piece, None, region),)
        findings.append(Finding(odds, PHOTOGRAPHS, grounds, False, features, reply.state))
    return findings


def _follow_ups(claim: str, picture: Picture, head: Head) -> list[Question]:
    if "count" not in head.weights:
        return []
    counting = [Question(picture, count.things, HOW_MANY) for count in counts_in(claim)]
    return counting + [Question(picture, reverse) for reverse in [opposite(claim)] if reverse]


def first_impression(reply: VisionOutput) -> dict[str, float]:
    features = {"yes": reply.yes}
    if reply.likelihoods.size:
        features["likelihood"] = float(reply.likelihoods.mean())
        features["least_likely"] = float(reply.likelihoods[1:].min(initial=0))
    return features


def _second_look(
    claim: str, picture: Picture, replies: Mapping[Question, VisionOutput]
) -> dict[str, float]:
    """How the claim fares against other counts, and against its position reversed."""
    features: dict[str, float] = {}
    for count in counts_in(claim):
        odds = _within(count.odds(replies[Question(picture, count.things, HOW_MANY)].digits), 4)
        # The model tells one from several far better than three from four.
        name = "count" if count.least == count.most > 1 else "plural"
        features |= {"counted": 1.0, name: min(odds, features.get(name, odds))}
    if reverse := opposite(claim):
        ours, theirs = replies[Question(picture, claim)], replies[Question(picture, reverse)]
        features |= {
            "reversed": 1.0,
            "opposite_yes": _within(ours.yes - theirs.yes, 2),
            "opposite_likelihood": _within(ours.likelihoods.sum() - theirs.likelihoods.sum(), 6),
        }
    return features


def _within(value: float, limit: float) -> float:
    return float(max(-limit, min(value, limit)))
