"""Scores a chain of steps."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

from groundsight.compat.vcot_eval.grounding import GroundingChecker
from groundsight.core.check import Check, Status, Verdict
from groundsight.core.record import Record
from groundsight.core.score import Reason, Score
from groundsight.metrics import reasoning
from groundsight.metrics.base import Asking
from groundsight.metrics.case import Case
from groundsight.settings.scoring import ScoringSettings
from groundsight.text.steps import Role


class FaithfulnessEvaluator:
    def __init__(self, checker: GroundingChecker | None = None) -> None:
        self.checker = checker or GroundingChecker()

    def evaluate(
        self,
        steps: Iterable[str],
        detected_objects: Iterable[str] | None = None,
        image_regions: Iterable[Mapping[str, Any]] | None = None,
    ) -> dict[str, Any]:
        """`step_scores` has an entry for each step: None if it gives the labels nothing to check.

        Any other score is None too where there is nothing to take a mean of.
        """
        if isinstance(steps, str):
            raise TypeError("steps must be a list of steps, such as CoTParser().parse(text) gives")
        lines = [_line(step) for step in steps]
        ends = list(accumulate(map(len, lines)))
        fields = {
            "answer": "".join(lines),
            "detected_objects": _listed(detected_objects),
            "image_regions": _listed(image_regions),
        }
        case = Case(Record.parse(fields), ScoringSettings())
        chain = self._score(reasoning.chain_score(case))
        consistency = self._score(reasoning.chain_consistency(case))
        step_scores: list[float | None] = [None] * len(lines)
        for step in chain.details:
            if step["score"] is not None:
                step_scores[bisect_right(ends, step["start"])] = step["score"]
        return {
            "step_scores": step_scores,
            "chain_score": chain.value,
            "grounding_rate": self._score(reasoning.grounding_rate(case)).value,
            "chain_consistency": consistency.value,
            "contradictions": [
                [bisect_right(ends, case.claims[position].start) for position in pair["claims"]]
                for pair in (consistency.details or {}).get("contradictions", ())
            ],
        }

    def _score(self, asking: Asking[Score]) -> Score:
        try:
            needs = next(asking)
            while True:
                needs = asking.send(
                    [self._decide(need) for need in needs if isinstance(need, Check)]
                )
        except StopIteration as end:
            score: Score = end.value
            return score

    def _decide(self, check: Check) -> Verdict:
        if not check.evidence:
            return Verdict(Status.UNCHECKED, reason=Reason.NO_EVIDENCE)
        return next(self.checker.decide([check]))[1]


def _line(step: str) -> str:
    concludes = getattr(step, "role", None) is Role.CONCLUDE
    return f"{'Answer' if concludes else 'Step 1'}: {' '.join(step.split())}\n"


def _listed(items: Iterable[Any] | None) -> Any:
    return items if items is None or isinstance(items, str) else list(items)
