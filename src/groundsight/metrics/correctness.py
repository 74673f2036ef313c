"""Is the answer right? Rules decide what they can, and the judge the rest."""

from groundsight.core.check import Check, Kind, Piece, Status
from groundsight.core.score import Score
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import credit
from groundsight.text import questions
from groundsight.text.answers import Correctness, match_answer, means_unanswerable
from groundsight.text.matching.letters import several_letters

NO_REFERENCES = "no_references"
_UNANSWERABLE = "The question cannot be answered from the information given."


@metric(fields=("answer", "references"))
def correctness(case: Case, tolerance: float = 0) -> Asking[Score]:
    """Whether the final answer agrees with one of `references`. Rules read numbers and units,
    option letters, lists, yes and no, and "not answerable"; the judge decides the rest. Refusing a
    question that has an answer earns 0."""
    record = case.record
    if not case.references:
        return Score.unscored(NO_REFERENCES)
    match = match_answer(
        record.answer or "", case.references, record.question, record.evidence, tolerance=tolerance
    )
    details = {"final_answer": match.answer[:300], "decided_by": match.rule}
    if match.outcome is not Correctness.UNKNOWN:
        return Score(float(match.outcome is Correctness.RIGHT), details=details)
    check = Check(match.answer, _references(case), record.question, Kind.CORRECTNESS, "correctness")
    [verdict] = yield [check]
    if verdict.status is not Status.UNCHECKED:
        score = credit(verdict)
        return Score(score.value, score.reason, details | {"decided_by": "judge"})
    # Leaving out every answer that merely differs from its reference would inflate the mean.
    if match.guess is None:
        return Score.unscored("rules_cannot_tell", details)
    return Score(float(match.guess), details=details | {"decided_by": "wording"})


relaxed_correctness = correctness.variant(
    "relaxed_correctness",
    "`correctness`, with a number allowed to be 5% off, as in ChartQA. A year must still be exact.",
    tolerance=0.05,
    by_default=False,
)


def _references(case: Case) -> tuple[Piece, ...]:
    options = questions.read_question(case.record.question or "")[1]
    return tuple(
        Piece(f"references[{position}]", _spelled_out(text, options))
        for position, text in enumerate(case.references)
    )


def _spelled_out(reference: str, options: dict[str, str]) -> str:
    if means_unanswerable(reference):
        return _UNANSWERABLE
    letters = sorted(several_letters(reference, options)) or [reference.strip("(). ")]
    return (
        "; ".join(map(options.__getitem__, letters)) if options.keys() >= {*letters} else reference
    )
