"""Is the answer supported by the question's pictures and the retrieved evidence together?"""

from groundsight.core.check import Kind, Verdict
from groundsight.core.score import Score
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import mean_credit

PURPOSE = "faithfulness"
"""The checks with this purpose give a claim its own verdict in the results."""


def claim_verdicts(case: Case) -> Asking[list[Verdict]]:
    return (yield [case.support(at, case.all_evidence, PURPOSE) for at in case.checkable])


@metric(fields=("answer",), kinds=(Kind.SUPPORT,))
def faithfulness(case: Case) -> Asking[Score]:
    """The mean credit of the checked claims against `images` and `evidence` together."""
    if not case.checkable:
        return Score.unscored(case.why_no_claims)
    return mean_credit((yield from claim_verdicts(case)))


@metric(fields=("answer",), kinds=(Kind.SUPPORT,))
def min_support(case: Case) -> Asking[Score]:
    """The lowest probability among the checked claims; the credit, if the judge gives none."""
    if not case.checkable:
        return Score.unscored(case.why_no_claims)
    verdicts = yield from claim_verdicts(case)
    supports = [
        verdict.credit if verdict.probability is None else verdict.probability
        for verdict in verdicts
        if verdict.credit is not None
    ]
    return Score(min(supports)) if supports else mean_credit(verdicts)


@metric(fields=("answer",))
def answer_rate(case: Case) -> float:
    """1 for an answer, 0 for a refusal or an empty one. Refusing raises faithfulness, so the two
    are always reported together."""
    return float(bool((case.record.answer or "").strip()) and not case.refuses)
