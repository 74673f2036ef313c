"""Gives a failed answer one leading cause: is retrieval or the model to blame?"""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from groundsight.core.check import Check, Decision, Kind, Status, Verdict
from groundsight.core.score import Score
from groundsight.judges.base import assess_answer
from groundsight.metrics.base import Asking
from groundsight.metrics.case import Case
from groundsight.metrics.context import context_recall
from groundsight.metrics.correctness import correctness
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.metrics.gold import gold_facts
from groundsight.metrics.retrieval import recall

_MOST = 0.5


class Cause(StrEnum):
    EVIDENCE_LACKED = "evidence_lacked"
    """The evidence did not hold the answer. The others are the model's faults."""
    MISSED = "model_missed"
    """The evidence had it, and the model missed or contradicted it."""
    ADDED = "model_added"
    REFUSED = "model_refused"
    """The model refused, though the evidence had it."""
    WRONG_CITATION = "wrong_citation"
    UNKNOWN = "unknown"


def leading_cause(
    case: Case, scores: Mapping[str, Score], judged: Sequence[tuple[Check, Verdict]]
) -> Asking[Cause | None]:
    """None unless the answer failed, was wrong, refused or miscites. Asks only in those cases."""
    claims = [it for it in judged if it[0].purpose == PURPOSE]
    whole = case.judge and assess_answer(case.judge, claims)
    fails = bool(whole and whole.decision is Decision.FAIL)
    is_correct = _value(scores, "correctness")
    if case.references and not gold_facts(case):  # the right answer is that there is none
        return None if case.refuses or not (fails or is_correct == 0) else Cause.ADDED
    if not (fails or case.refuses or is_correct == 0):
        return Cause.WRONG_CITATION if _miscites(case, judged) else None

    had_it = yield from _evidence_had_it(case, scores)
    if had_it is False:
        return Cause.EVIDENCE_LACKED
    if case.refuses:  # with no reference, the question about a picture may have no answer
        return Cause.REFUSED if had_it and (case.evidence or gold_facts(case)) else Cause.UNKNOWN
    if had_it and is_correct is None and case.references:
        is_correct = (yield from correctness(case)).value
    if any(verdict.status is Status.CONTRADICTED for _, verdict in claims) and is_correct != 1:
        return Cause.MISSED
    if had_it and is_correct == 0:
        return Cause.MISSED
    return Cause.ADDED if fails else Cause.UNKNOWN


def _evidence_had_it(case: Case, scores: Mapping[str, Score]) -> Asking[bool | None]:
    """People's `relevant` ids are surest, then the references, then mere relevance."""
    if not case.evidence:  # then only the question's own pictures can have had it
        return bool(case.all_evidence)
    if case.record.relevant and (share := recall(case, k=len(case.evidence)).value) is not None:
        return share > _MOST
    if gold_facts(case) and case.judge and Kind.SUPPORT in case.judge.kinds:
        share = _value(scores, "context_recall")
        share = (yield from context_recall(case)).value if share is None else share
        return None if share is None else share > _MOST
    return False if _value(scores, "context_relevance") == 0 and not case.images else None


def _miscites(case: Case, judged: Sequence[tuple[Check, Verdict]]) -> bool:
    return any(claim.dangling for claim in case.claims) or any(
        check.purpose in ("citation_precision", "citation_recall")
        and verdict.credit == 0
        and not verdict.close_call
        for check, verdict in judged
    )


def _value(scores: Mapping[str, Score], name: str) -> float | None:
    return scores[name].value if name in scores else None
