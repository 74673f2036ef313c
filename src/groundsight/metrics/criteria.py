"""Metrics that users state in plain words."""

import re
from dataclasses import replace

from groundsight.core.check import Check, Kind, Piece
from groundsight.core.errors import InputError
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, FunctionMetric, Traits
from groundsight.metrics.case import Case
from groundsight.metrics.catalogue import Metric, registry
from groundsight.metrics.combining import credit
from groundsight.text.answers import spoken_part


def criterion_metric(name: str, text: str) -> Metric:
    if not re.fullmatch(r"[^\W\d][\w-]{0,59}", name):
        raise InputError(f"--criterion: {name!r} is no name; use letters, digits, - and _")
    if name in registry().built_in_names():
        raise InputError(f"--criterion: {name!r} is the name of a built-in metric; choose another")
    if not text.strip():
        raise InputError(f"--criterion {name}: say in a sentence what a good answer does")
    traits = Traits(fields=("answer",), kinds=(Kind.CRITERION,), source="your own")
    return FunctionMetric(
        _meets,
        name,
        traits,
        kwargs={"name": name, "text": text},
        version={"criterion": text},
        description=text,
    )


def _meets(case: Case, name: str, text: str) -> Asking[Score]:
    if not case.prose.strip():
        return Score.unscored(Reason.EMPTY_ANSWER)
    pieces = Piece("answer", spoken_part(case.record.answer or "")), *case.images, *case.evidence
    evidence = tuple(piece for piece in pieces if piece.modalities)
    [verdict] = yield [
        Check(text, evidence, case.record.question, Kind.CRITERION, f"criterion {name}")
    ]
    return replace(credit(verdict), details={"reason": verdict.reason})
