"""Does a chain of reasoning rest on what the evidence shows, and agree with itself?"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from statistics import fmean
from typing import Any

from groundsight.core.check import Check, Kind, Piece, Status, Verdict
from groundsight.core.patterns import lazy_regex
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, Condition, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import mean_credit
from groundsight.metrics.correctness import correctness
from groundsight.metrics.faithfulness import support_checks
from groundsight.text import english
from groundsight.text.steps import Step, has_steps, split_steps

_SOURCE = "visual-cot-eval"
_HAS_STEPS = Condition(
    lambda case: has_steps(case.record.answer or ""), "no answer reasons in steps"
)
CHAIN_METRICS = ("chain_score", "grounding_rate", "chain_consistency", "right_answer_ungrounded")
_NO_OBSERVATIONS = "no_observing_steps"
# Pairs grow with the square of a chain's length, and each costs the judge a check.
_ALL_PAIRS_UP_TO = 12
_MOST_PAIRS = 300
_SUPPOSITION = lazy_regex(r"(?:if|suppose|assuming)\b", re.I)


@dataclass(frozen=True, slots=True)
class _JudgedStep:
    step: Step
    verdicts: list[Verdict]

    @property
    def score(self) -> float | None:
        supports = [
            verdict.credit if verdict.probability is None else verdict.probability
            for verdict in self.verdicts
            if verdict.credit is not None
        ]
        return fmean(supports) if supports else None

    @property
    def grounded(self) -> bool | None:
        """Unknown if all that was judged holds but the judge failed on some of the step."""
        credits = {verdict.credit for verdict in self.verdicts} - {None}
        failed = any(verdict.status is Status.ERROR for verdict in self.verdicts)
        return None if not credits or (failed and credits == {1.0}) else credits == {1.0}

    def describe(self) -> dict[str, Any]:
        return {
            "text": self.step.text,
            "start": self.step.start,
            "end": self.step.end,
            "role": self.step.role,
            "score": self.score,
            "grounded": self.grounded,
            "claims": list(self.step.claims),
        }


@metric(fields=("answer",), kinds=(Kind.SUPPORT,), when=(_HAS_STEPS,), source=_SOURCE)
def chain_score(case: Case) -> Asking[Score]:
    """The mean score of the steps that observe. A step's score is the mean probability of its
    observations; their credit, if the judge gives none."""
    steps = yield from _judged_steps(case)
    details = [step.describe() for step in steps]
    scores = [step.score for step in steps if step.score is not None]
    if not scores:
        return Score.unscored(_why_unscored(case, steps), details)
    return Score(fmean(scores), details=details)


@metric(fields=("answer",), kinds=(Kind.SUPPORT,), when=(_HAS_STEPS,), source=_SOURCE)
def grounding_rate(case: Case) -> Asking[Score]:
    """The share of the steps that observe whose every checked observation is supported. Steps
    that only infer or conclude are left out."""
    steps = yield from _judged_steps(case)
    known = {at: step.grounded for at, step in enumerate(steps) if step.grounded is not None}
    if not known:
        return Score.unscored(_why_unscored(case, steps))
    ungrounded = [at for at, grounded in known.items() if not grounded]
    return Score(fmean(known.values()), details={"ungrounded_steps": ungrounded})


@metric(fields=("answer",), kinds=(Kind.CONTRADICTION,), when=(_HAS_STEPS,), source=_SOURCE)
def chain_consistency(case: Case) -> Asking[Score]:
    """The share of the steps that observe or infer which are in no contradicting pair."""
    step_of = {
        position: at
        for at, step in enumerate(_steps(case))
        for position in sorted(step.observations + step.inferences)
        if not _SUPPOSITION.match(case.claims[position].text)
    }
    if len(step_of) < 2:
        return Score.unscored(case.why_no_claims)
    pairs = list(islice(_pairs(case, list(step_of)), _MOST_PAIRS + 1))
    verdicts = yield [_contradiction(case, *pair) for pair in pairs[:_MOST_PAIRS]]
    if verdicts and (judged := mean_credit(verdicts)).value is None:
        return judged
    contradictions: list[dict[str, Any]] = [
        {
            "steps": [step_of[position] for position in pair],
            "claims": list(pair),
            "texts": [case.claims[position].text for position in pair],
            "reason": verdict.reason,
        }
        for pair, verdict in zip(pairs, verdicts, strict=False)
        if verdict.status is Status.CONTRADICTED
    ]
    if not contradictions and any(verdict.status is Status.ERROR for verdict in verdicts):
        return Score.unscored(Reason.JUDGE_ERROR)
    involved = {step_of[position] for pair in contradictions for position in pair["claims"]}
    details = {"contradictions": contradictions, "truncated": len(pairs) > _MOST_PAIRS}
    return Score(1 - len(involved) / len(set(step_of.values())), details=details)


@metric(
    fields=("answer", "references"), kinds=(Kind.SUPPORT,), when=(_HAS_STEPS,), lower_is_better=True
)
def right_answer_ungrounded(case: Case) -> Asking[Score]:
    """1 if the final answer is correct although a step that observes is not grounded, else 0.
    Lower is better."""
    grounding = yield from grounding_rate(case)
    if grounding.value is None:
        return grounding
    correct = yield from correctness(case)
    if correct.value is None:
        return Score.unscored(str(correct.reason))
    flagged = correct.value == 1 and grounding.value < 1
    return Score(float(flagged), details=grounding.details if flagged else None)


def _steps(case: Case) -> list[Step]:
    return split_steps(case.record.answer or "", case.claims)


def _judged_steps(case: Case) -> Asking[list[_JudgedStep]]:
    """These are the checks that faithfulness asks, so they cost nothing beside it."""
    steps = _steps(case)
    positions = [position for step in steps for position in step.observations]
    verdicts = iter((yield support_checks(case, positions)))
    return [_JudgedStep(step, list(islice(verdicts, len(step.observations)))) for step in steps]


def _why_unscored(case: Case, steps: Sequence[_JudgedStep]) -> str:
    if verdicts := [verdict for step in steps for verdict in step.verdicts]:
        return mean_credit(verdicts).reason or Reason.JUDGE_ERROR
    return _NO_OBSERVATIONS if case.checkable and not case.refuses else case.why_no_claims


def _pairs(case: Case, positions: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Pairs of distinct statements. In a long chain, those that share a word, the rarest first."""
    distinct = sorted({case.claims[at].statement: at for at in reversed(positions)}.values())
    if len(distinct) <= _ALL_PAIRS_UP_TO:
        yield from combinations(distinct, 2)
        return
    users: dict[str, list[int]] = defaultdict(list)
    for at in distinct:
        for word in sorted(_content_words(case.claims[at].statement)):
            users[word].append(at)
    seen: set[tuple[int, int]] = set()
    for group in sorted(dict.fromkeys(map(tuple, users.values())), key=len):
        for pair in combinations(group, 2):
            if pair not in seen:
                seen.add(pair)
                yield pair


def _content_words(text: str) -> set[str]:
    words = re.findall(r"[\u3040-\u9fff]|[^\W\d]{3,}", text.lower())
    return {english.singular(word) for word in words if word not in english.FUNCTION_WORDS}


def _contradiction(case: Case, earlier: int, later: int) -> Check:
    passage = Piece(f"claim {earlier + 1}", text=case.claims[earlier].statement)
    statement = case.claims[later].statement
    return Check(statement, (passage,), None, Kind.CONTRADICTION, "chain_consistency", later)
