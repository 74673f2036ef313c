"""mmrag-eval's scores: the judge's raw value for a whole answer against its best picture."""

from typing import Any

from groundsight.core.check import Check, Kind, Piece, Status, Verdict
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, Condition, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import credit

NO_REFERENCE = "no_references"


def _is_expected(case: Case) -> bool:
    """With another judge they would cost a call for each picture, and add little."""
    judge = str(getattr(case.settings, "judge", ""))
    return judge.startswith("similarity") or bool(getattr(case.settings, "retrieved", None))


_TRAITS: dict[str, Any] = {
    "kinds": (Kind.SUPPORT,),
    "when": (Condition(_is_expected, "the judge is not `similarity`"),),
    "source": "mmrag-eval",
}


@metric(fields=("answer",), **_TRAITS)
def grounding_fidelity(case: Case) -> Asking[Score]:
    """The judge's raw value for the whole answer against the picture that suits it best, among
    `images` and `evidence`. For the `similarity` judge that is (cosine + 1) / 2."""
    return _best(case, [case.record.answer or ""], "grounding_fidelity")


@metric(fields=("references",), **_TRAITS)
def reference_fidelity(case: Case) -> Asking[Score]:
    """`grounding_fidelity` of the best reference answer, against the same pictures."""
    if not any(text.strip() for text in case.record.references):
        return Score.unscored(NO_REFERENCE)
    return (yield from _best(case, case.record.references, "reference_fidelity"))


@metric(fields=("answer", "references"), **_TRAITS)
def relative_fidelity(case: Case) -> Asking[Score]:
    """`grounding_fidelity` divided by `reference_fidelity`, or 0 if that is 0. It can pass 1."""
    return relative((yield from grounding_fidelity(case)), (yield from reference_fidelity(case)))


def relative(answer: Score, reference: Score) -> Score:
    if answer.value is None or reference.value is None:
        return Score.unscored(str(reference.reason or answer.reason))
    return Score(answer.value / reference.value if reference.value > 0 else 0.0)


def _best(case: Case, texts: list[str], purpose: str) -> Asking[Score]:
    pictures = [Piece(it.id, picture=it.picture) for it in case.all_evidence if it.picture]
    if not pictures:
        return Score.unscored(Reason.NO_EVIDENCE)
    if not (texts := [text for text in texts if text.strip()]):
        return Score.unscored(Reason.EMPTY_ANSWER)
    verdicts = yield [Check(text, (it,), purpose=purpose) for text in texts for it in pictures]
    if any(verdict.status is Status.ERROR for verdict in verdicts):
        return Score.unscored(Reason.JUDGE_ERROR)
    values = [value for value in map(_raw, verdicts) if value is not None]
    return Score(max(values)) if values else credit(verdicts[0])


def _raw(verdict: Verdict) -> float | None:
    if isinstance(similarity := verdict.details.get("similarity"), float):
        return similarity
    return verdict.credit if verdict.probability is None else verdict.probability
