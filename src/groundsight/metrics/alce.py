"""ALCE's citation recall and precision, in which support is all or nothing."""

from groundsight.core.check import Kind, Piece, Status, Verdict
from groundsight.core.score import Score
from groundsight.metrics.base import Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.citations import Sentence, sentences, why_unscored, with_zeros
from groundsight.metrics.combining import credit

_PRECISION = "alce_citation_precision"


@metric(fields=("answer",), kinds=(Kind.SUPPORT,), by_default=False, source="ALCE")
def alce_citation_recall(case: Case) -> Asking[Score]:
    """The share of checked claims that what they cite, taken together, fully supports. A claim
    with a marker that names nothing is not supported."""
    if reason := why_unscored(case):
        return Score.unscored(reason)
    everything = sentences(case)
    held = yield from _held(case, everything)
    return with_zeros([score for _, score in held], len(everything) - len(held))


@metric(fields=("answer",), kinds=(Kind.SUPPORT,), by_default=False, source="ALCE")
def alce_citation_precision(case: Case) -> Asking[Score]:
    """The share of an answer's citations that belong to a fully supported claim and are not
    irrelevant: unable to support it alone, while the others can without it. 0 if nothing is
    cited."""
    if reason := why_unscored(case):
        return Score.unscored(reason)
    everything = sentences(case)
    held = yield from _held(case, everything)
    settled = [s for it, s in held for _ in it.cited if s.value != 1 or len(it.cited) == 1]
    shared = [(it, at) for it, s in held if s.value == 1 and it.cited[1:] for at in _places(it)]
    alone = yield [case.support(it.position, [it.cited[at]], _PRECISION) for it, at in shared]
    scores = list(map(fully, alone))
    doubted = [pair for pair, score in zip(shared, scores, strict=True) if score.value == 0]
    without = yield [case.support(it.position, _others(it, at), _PRECISION) for it, at in doubted]
    needed = [_opposite(fully(verdict)) for verdict in without]
    judged = settled + [score for score in scores if score.value != 0] + needed
    zeros = sum(len(it.cited) + it.void for it in everything if it.void)
    return with_zeros(judged, zeros) if judged or zeros else Score(0.0)


def fully(verdict: Verdict) -> Score:
    """The verdict's credit, with `partial` counted as 0."""
    return Score(0.0) if verdict.status is Status.PARTIAL else credit(verdict)


def _held(case: Case, everything: list[Sentence]) -> Asking[list[tuple[Sentence, Score]]]:
    citing = [sentence for sentence in everything if sentence.cited and not sentence.void]
    verdicts = yield [case.support(it.position, it.cited, "citation_recall") for it in citing]
    return list(zip(citing, map(fully, verdicts), strict=True))


def _places(sentence: Sentence) -> range:
    return range(len(sentence.cited))


def _others(sentence: Sentence, at: int) -> list[Piece]:
    return sentence.cited[:at] + sentence.cited[at + 1 :]


def _opposite(score: Score) -> Score:
    return score if score.value is None else Score(1 - score.value)
