"""Does the answer say what it should, and only that? MAVIS's completeness, relevance and F1."""

from itertools import islice

from groundsight.core.check import Check, Kind, Piece
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import credit, f1_score, mean_credit, mean_score
from groundsight.metrics.gold import Fact, gold_facts
from groundsight.text.answers import Correctness, match_answer


@metric(fields=("answer", "facts|references"), kinds=(Kind.COVERAGE,), source="MAVIS")
def completeness(case: Case) -> Asking[Score]:
    """The mean credit for how fully the answer states each of `facts`. Without `facts`, the claims
    of a reference take their place, and the best of several references counts."""
    if reason := _why_silent(case):
        return Score.unscored(reason)
    alternatives = gold_facts(case)
    credits = iter((yield from coverage(case, [fact for facts in alternatives for fact in facts])))
    scores = [mean_score(islice(credits, len(facts))) for facts in alternatives]
    scored = [score for score in scores if score.value is not None]
    return max(scored, key=lambda score: score.value or 0) if scored else mean_score(scores)


@metric(fields=("answer", "question"), kinds=(Kind.RELEVANCE,), source="MAVIS")
def relevance(case: Case) -> Asking[Score]:
    """The mean credit for how directly each checked claim bears on the question and its
    pictures."""
    if not case.checkable:
        return Score.unscored(case.why_no_claims)
    if not (question := case.record.question) or question.isspace():
        return Score.unscored("no_question")
    verdicts = yield [
        Check(case.wording(at), case.images, question, Kind.RELEVANCE, "relevance", at)
        for at in case.checkable
    ]
    return mean_credit(verdicts)


@metric(
    fields=("answer", "question", "facts|references"),
    kinds=(Kind.COVERAGE, Kind.RELEVANCE),
    source="MAVIS",
)
def informativeness(case: Case) -> Asking[Score]:
    """The F1 of an answer's completeness and relevance."""
    return f1_score((yield from completeness(case)), (yield from relevance(case)))


def coverage(case: Case, facts: list[Fact]) -> Asking[list[Score]]:
    """How fully the answer states each fact. Rules settle a bare reference, such as "58"."""
    ruled = [_by_rule(case, fact) for fact in facts]
    is_bare = len(case.claims) == 1 and not case.follows_mavis
    answer = (Piece("answer", case.wording(0) if is_bare else case.prose),)
    checks = [
        Check(fact.statement, answer, kind=Kind.COVERAGE, purpose="completeness")
        for fact, score in zip(facts, ruled, strict=True)
        if score is None
    ]
    judged = map(credit, (yield checks))
    return [score or next(judged) for score in ruled]


def _by_rule(case: Case, fact: Fact) -> Score | None:
    if fact.bare is None:
        return None
    record = case.record
    match = match_answer(record.answer or "", [fact.bare], record.question, record.evidence)
    if match.outcome is Correctness.RIGHT:
        return Score(1.0)
    # A wrong list may still be partly there.
    return Score(0.0) if match.outcome is Correctness.WRONG and match.rule != "list" else None


def _why_silent(case: Case) -> str | None:
    if not case.prose:
        return Reason.EMPTY_ANSWER
    return Reason.REFUSAL if case.refuses and not case.follows_mavis else None
