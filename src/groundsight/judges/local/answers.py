"""The verdict on a whole answer, from the odds of all its claims."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from groundsight.core.check import Assessment, Decision, Status, Verdict
from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import probability, shipped
from groundsight.stats.calibration import Thresholds, logit

DOCUMENTS = "documents"
"""Pages, charts and tables, on which answers are fitted and measured together."""
OTHER_LANGUAGE = "claims not in English"


@dataclass(frozen=True)
class AnswerHead:
    """A logistic regression over `answer_features`, and the probabilities that decide."""

    bias: float
    doubt: float
    length: float
    fail_below: float
    pass_above: float


def answer_features(odds: Sequence[float]) -> tuple[float, float]:
    """The doubt of all the claims together, and how many they are. Each is a logarithm."""
    return math.log(np.logaddexp(0, -np.asarray(odds)).sum()), math.log(len(odds))


def kind_of(domain: str | None) -> str:
    return domain if domain in (PASSAGES, PHOTOGRAPHS, OTHER_LANGUAGE) else DOCUMENTS


def main_kind(domains: Sequence[str | None]) -> str:
    return Counter(map(kind_of, domains)).most_common(1)[0][0]


def assess(verdicts: Sequence[Verdict]) -> Assessment:
    kind = main_kind([verdict.domain for verdict in verdicts])
    head = AnswerHead(**shipped("answers")[PASSAGES if kind == OTHER_LANGUAGE else kind])
    doubt, length = answer_features([float(logit(it.probability or 0)) for it in verdicts])
    chance = probability(head.bias + head.doubt * doubt + head.length * length)
    decision = Thresholds(head.fail_below, head.pass_above)(chance)
    return Assessment(decision if _has_grounds(decision, verdicts) else Decision.REVIEW, chance)


def _has_grounds(decision: Decision, verdicts: Sequence[Verdict]) -> bool:
    """A failure needs a claim to point at, and a pass must not hide one that is surely wrong."""
    flagged = [verdict for verdict in verdicts if verdict.status is not Status.SUPPORTED]
    if decision is Decision.FAIL:
        return any(verdict.domain != OTHER_LANGUAGE for verdict in flagged)
    is_readable = all(verdict.domain != OTHER_LANGUAGE for verdict in verdicts)
    return is_readable and all(verdict.close_call for verdict in flagged)
