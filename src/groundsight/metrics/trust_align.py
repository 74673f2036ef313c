"""Trust-Align: does the system answer just when its evidence allows, rightly, and cite well?"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from groundsight.core.check import Check, Kind
from groundsight.core.score import Reason, Score
from groundsight.metrics.alce import alce_citation_precision, alce_citation_recall, fully
from groundsight.metrics.base import Aggregate, Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import f1
from groundsight.metrics.faithfulness import answer_rate
from groundsight.metrics.gold import Fact, gold_facts
from groundsight.metrics.informativeness import coverage

_NEVER_ANSWERED = "every_answer_is_a_refusal"
_GOLD = ("answer", "evidence|images", "facts|references")


class Conduct(NamedTuple):
    """What the system did with one question."""

    answered: bool
    answerable: bool = False
    correct: float = 0.0
    citing: tuple[float, float] | None = None
    """ALCE's recall and precision, where there was something to cite and to check."""


def _refusal_f1(rows: Sequence[Conduct]) -> Score:
    scores, absent = {}, []
    for side, name, questions in (
        (False, "refusing", "unanswerable"),
        (True, "answering", "answerable"),
    ):
        chosen = sum(row.answered == side for row in rows)
        due = sum(row.answerable == side for row in rows)
        if chosen + due:
            both = sum(row.answered == row.answerable == side for row in rows)
            scores[name] = 2 * both / (chosen + due)
        if not due:
            absent.append(f"No question is {questions}, so {name} when it is due went untested.")
    notice = {"notice": absent[0]} if absent else {}
    return Score(fmean(scores.values()), details=scores | notice)


def _correctness_f1(rows: Sequence[Conduct]) -> Score:
    if not (answerable := sum(row.answerable for row in rows)):
        return Score.unscored("no_question_is_answerable")
    total = sum(row.correct for row in rows)
    precision, recall = total / max(sum(row.answered for row in rows), 1), total / answerable
    return Score(f1(precision, recall), details={"precision": precision, "recall": recall})


def _citation_f1(rows: Sequence[Conduct]) -> Score:
    if not (citing := [row.citing for row in rows if row.citing]):
        is_silent = not any(row.answered for row in rows)
        return Score.unscored(_NEVER_ANSWERED if is_silent else Reason.NO_EVIDENCE)
    recall, precision = map(fmean, zip(*citing, strict=True))
    return Score(f1(recall, precision), details={"precision": precision, "recall": recall})


def _trust_score(rows: Sequence[Conduct]) -> Score:
    refusal, correctness, citation = _refusal_f1(rows), _correctness_f1(rows), _citation_f1(rows)
    if citation.reason == _NEVER_ANSWERED:
        citation = Score(0.0)
    parts = {"grounded_refusal": refusal, "correctness": correctness, "citation": citation}
    values = {name: part.value for name, part in parts.items() if part.value is not None}
    if len(values) < len(parts):
        return Score.unscored(str(correctness.reason or citation.reason))
    notice = {key: text for key, text in refusal.details.items() if key == "notice"}
    return Score(fmean(values.values()), details=values | notice)


def _traits(combine: Any, fields: tuple[str, ...], *kinds: Kind) -> dict[str, Any]:
    return {
        "fields": fields,
        "kinds": (Kind.SUPPORT, *kinds),
        "aggregate": Aggregate(combine),
        "by_default": False,
        "source": "Trust-Align",
    }


@metric(**_traits(_refusal_f1, _GOLD))
def trust_refusal_f1(case: Case) -> Asking[Conduct | Score]:
    """The mean of two F1s: of refusing unanswerable questions, and of answering answerable ones. A
    question is answerable if its evidence supports one of `facts`, or of a reference's claims. A
    side that is neither due nor taken is left out, with a warning."""
    attested = yield from _attested(case)
    if isinstance(attested, Score):
        return attested
    return Conduct(bool(answer_rate(case)), bool(attested))


@metric(**_traits(_correctness_f1, _GOLD, Kind.COVERAGE))
def trust_correctness_f1(case: Case) -> Asking[Conduct | Score]:
    """Calibrated correctness. An answer earns the share that it states of the facts that its
    evidence supports. This is the F1 of that credit's means over the answered and over the
    answerable questions."""
    attested = yield from _attested(case)
    if isinstance(attested, Score):
        return attested
    conduct = Conduct(bool(answer_rate(case)), bool(attested))
    for facts in attested if conduct.answered else ():
        stated = yield from coverage(case, facts)
        if failed := next((score for score in stated if score.value is None), None):
            return failed
        share = fmean(score.value == 1 for score in stated)
        conduct = conduct._replace(correct=max(conduct.correct, share))
    return conduct


@metric(**_traits(_citation_f1, ("answer", "evidence")))
def trust_citation_f1(case: Case) -> Asking[Conduct | Score]:
    """The F1 of mean `alce_citation_recall` and mean `alce_citation_precision`, over the answers
    that are not refusals."""
    if not answer_rate(case):
        return Score.unscored(case.why_no_claims)
    recall = yield from alce_citation_recall(case)
    precision = yield from alce_citation_precision(case)
    if recall.value is None or precision.value is None:
        return recall if recall.value is None else precision
    return Conduct(answered=True, citing=(recall.value, precision.value))


@metric(**_traits(_trust_score, _GOLD, Kind.COVERAGE))
def trust_score(case: Case) -> Asking[Conduct | Score]:
    """The mean of Trust-Align's grounded-refusal F1, calibrated correctness and citation F1."""
    conduct = yield from trust_correctness_f1(case)
    if isinstance(conduct, Score):
        return conduct
    cited = yield from trust_citation_f1(case)
    if isinstance(cited, Conduct):
        return conduct._replace(citing=cited.citing)
    return cited if cited.reason in (Reason.JUDGE_ERROR, Reason.UNREADABLE_EVIDENCE) else conduct


def _attested(case: Case) -> Asking[list[list[Fact]] | Score]:
    """Of each alternative set of gold facts, those that the evidence supports, if any."""
    alternatives = gold_facts(case)
    if not alternatives and not case.references:
        return Score.unscored("no_facts_or_references")
    facts = [fact for facts in alternatives for fact in facts] if case.all_evidence else []
    verdicts = yield [
        Check(fact.statement, case.all_evidence, case.record.question, purpose="answerable")
        for fact in facts
    ]
    scores = dict(zip(facts, map(fully, verdicts), strict=True))
    if failed := next((score for score in scores.values() if score.value is None), None):
        return failed
    supported = {fact for fact, score in scores.items() if score.value == 1}
    return [kept for facts in alternatives if (kept := [it for it in facts if it in supported])]
