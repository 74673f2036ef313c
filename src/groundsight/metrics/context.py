"""Did retrieval bring what the question needs? These need no labelled ids."""

from itertools import islice

from groundsight.core.check import Check, Kind
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import credit, mean_credit, mean_score
from groundsight.metrics.gold import gold_facts


@metric(
    fields=("evidence|images", "facts|references"),
    kinds=(Kind.SUPPORT,),
    by_default=False,
    source="Ragas",
)
def context_recall(case: Case) -> Asking[Score]:
    """The share of `facts` that the evidence supports. Without `facts`, the claims of a reference
    take their place, and the best of several references counts."""
    if not (alternatives := gold_facts(case)):
        return Score.unscored(Reason.NOTHING_TO_CHECK)
    if not case.all_evidence:
        return Score(0.0)
    verdicts = yield [
        Check(fact.statement, case.all_evidence, case.record.question, purpose="context_recall")
        for facts in alternatives
        for fact in facts
    ]
    credits = map(credit, verdicts)
    scores = [mean_score(islice(credits, len(facts))) for facts in alternatives]
    scored = [score for score in scores if score.value is not None]
    return max(scored, key=lambda score: score.value or 0) if scored else mean_score(scores)


@metric(fields=("evidence", "question"), kinds=(Kind.CONTEXT,), by_default=False, source="Ragas")
def context_relevance(case: Case) -> Asking[Score]:
    """The share of the retrieved passages and pictures that bear on the question."""
    if not (question := case.record.question) or question.isspace():
        return Score.unscored("no_question")
    if not (pieces := [piece for piece in case.evidence if piece.modalities]):
        return Score.unscored(Reason.NO_EVIDENCE)
    checks = [
        Check(question, (it,), kind=Kind.CONTEXT, purpose="context_relevance") for it in pieces
    ]
    return mean_credit((yield checks))
