"""Answers checks by rule. That is quicker than a cache, so it uses none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from groundsight.core.check import Check, Kind, Modality, Status, Verdict
from groundsight.core.estimate import Estimate
from groundsight.judges.annotations.contradiction import contradiction
from groundsight.judges.annotations.scene import Scene
from groundsight.judges.annotations.support import support
from groundsight.judges.base import Judge
from groundsight.text.absence import states_absence

_RULES_VERSION = 2
_BEST_FIRST = [Status.SUPPORTED, Status.UNCHECKED, Status.UNSUPPORTED, Status.CONTRADICTED]


class AnnotationsJudge(Judge):
    kinds = frozenset({Kind.SUPPORT, Kind.CONTRADICTION})
    modalities = frozenset({Modality.ANNOTATIONS})

    def signature(self) -> dict[str, Any]:
        return {"name": "annotations", "rules": _RULES_VERSION}

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        scenes: dict[str, Scene] = {}
        for position, check in enumerate(checks):
            if check.kind is Kind.CONTRADICTION:
                yield position, contradiction(check.evidence[0].text or "", check.claim)
                continue
            # Checks on the same evidence are adjacent, so only the last one's scenes are kept.
            scenes = {piece.key: scenes.get(piece.key) or Scene(piece) for piece in check.evidence}
            yield position, _across_pictures(check, [scenes[piece.key] for piece in check.evidence])

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        return Estimate(checks=len(checks))


def _across_pictures(check: Check, scenes: Sequence[Scene]) -> Verdict:
    verdicts = [support(check.claim, scene) for scene in scenes]
    choose = max if len(scenes) > 1 and states_absence(check.claim) else min
    piece = choose(range(len(scenes)), key=lambda at: _BEST_FIRST.index(verdicts[at].status))
    grounds = tuple(replace(ground, piece=piece) for ground in verdicts[piece].grounds)
    return replace(verdicts[piece], grounds=grounds, domain="annotations")
