"""Ways to combine verdicts and scores that keep a failure from becoming a number."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from groundsight.core.check import Status, Verdict
from groundsight.core.score import Reason, Score


def mean_credit(verdicts: Sequence[Verdict]) -> Score:
    """The mean over the verdicts that earn a number."""
    return mean_score(credit(verdict) for verdict in verdicts)


def credit(verdict: Verdict) -> Score:
    if verdict.status is Status.ERROR:
        return Score.unscored(Reason.JUDGE_ERROR)
    if verdict.status is Status.UNCHECKED:
        is_standard = verdict.reason in list(Reason)
        return Score.unscored(str(verdict.reason) if is_standard else Reason.NOTHING_TO_CHECK)
    return Score(verdict.credit)


def mean_score(scores: Iterable[Score]) -> Score:
    """The mean of those with a value; if none has one, the gravest reason."""
    parts = list(scores)
    if values := [part.value for part in parts if part.value is not None]:
        return Score(fmean(values))
    reasons = [part.reason or Reason.NOTHING_TO_CHECK for part in parts]
    if Reason.JUDGE_ERROR in reasons:
        return Score.unscored(Reason.JUDGE_ERROR)
    return Score.unscored(reasons[0] if reasons else Reason.NOTHING_TO_CHECK)


def f1(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0


def f1_score(first: Score, second: Score) -> Score:
    if first.value is None or second.value is None:
        return Score.unscored(str(first.reason or second.reason))
    return Score(f1(first.value, second.value))
