"""Is the answer supported by the question's pictures and the retrieved evidence together?"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from groundsight.core.check import Check, Decision, Judged, Kind, Verdict
from groundsight.core.claim import THINKING
from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_CLAIM_EVIDENCE_PAIRS
from groundsight.core.score import Score
from groundsight.judges.base import assess_answer
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import mean_credit
from groundsight.text.thinking import spoken_part
from groundsight.text.unchecked import GREETING, NO_VALUE, QUESTION

PURPOSE = "faithfulness"
"""The checks with this purpose give a claim its own verdict in the results."""


def support_checks(case: Case, positions: Sequence[int]) -> list[Check]:
    """Whether all the evidence together supports each of these claims."""
    if len(positions) * len(case.all_evidence) > MAX_CLAIM_EVIDENCE_PAIRS:
        raise RecordError(
            f"{len(positions):,} claims against {len(case.all_evidence):,} items of evidence is "
            f"over the limit of {MAX_CLAIM_EVIDENCE_PAIRS:,} pairs"
        )
    # Thinking is no part of the answer, so its checks stay out of the verdict on the answer.
    purposes = {
        at: THINKING if case.claims[at].unchecked == THINKING else PURPOSE for at in positions
    }
    return [case.support(at, case.all_evidence, purposes[at]) for at in positions]


def judged_claims(case: Case) -> Asking[Judged]:
    checks = support_checks(case, case.checkable)
    judged = list(zip(checks, (yield checks), strict=True))
    doubts = case.judge.doubts(judged) if case.judge else []
    again = [replace(checks[at], second_opinion=True) for at in doubts]
    for at, check, verdict in zip(doubts, again, (yield again), strict=True):
        judged[at] = check, verdict
    return judged


def claim_verdicts(case: Case) -> Asking[list[Verdict]]:
    return [verdict for _, verdict in (yield from judged_claims(case))]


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


@metric(fields=("answer",), kinds=(Kind.SUPPORT,))
def pass_rate(case: Case) -> Asking[Score]:
    """1 if the verdict on the whole answer is `pass`, and 0 if it is `fail` or `review`."""
    if not case.checkable or not case.judge:
        return Score.unscored(case.why_no_claims)
    judged = yield from judged_claims(case)
    if found := assess_answer(case.judge, judged):
        return Score(float(found.decision is Decision.PASS))
    return mean_credit([verdict for _, verdict in judged])


@metric(fields=("answer",))
def answer_rate(case: Case) -> float:
    """1 for an answer; 0 for a refusal, an empty or null answer, or only greetings and questions.
    Refusing raises faithfulness, so the two are always reported together."""
    empty = (GREETING, QUESTION, NO_VALUE)
    only_chats = case.claims and all(it.unchecked in empty for it in case.claims)
    said = spoken_part(case.record.answer or "")
    has_content = any(unicodedata.category(it)[0] in "LNS" and it != "`" for it in said)
    return float(has_content and not case.refuses and not only_chats)
