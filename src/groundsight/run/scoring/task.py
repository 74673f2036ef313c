"""One record on its way through the metrics."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from groundsight.core.check import Check, Status, Verdict
from groundsight.core.errors import Failure, InputError, RecordError, RunStopped, describe, shorten
from groundsight.core.record import Record
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking
from groundsight.metrics.blame import Cause, leading_cause
from groundsight.metrics.case import Case
from groundsight.metrics.measurement import Measurement
from groundsight.metrics.reasoning import CHAIN_METRICS
from groundsight.readers.source import Entry
from groundsight.run.scoring.plan import Plan

Need = Check | Measurement
_BLAME = ""
"""In place of a metric's name, the step that follows them all. It can fail no record."""


@dataclass
class _Waiting:
    steps: Asking[Any]
    needs: list[Need]


class Task:
    """Runs each metric until it finishes or asks for something, and again once that is known."""

    def __init__(self, entry: Entry, plan: Plan) -> None:
        self.entry = entry
        record = entry.record and _nulls_as_empty(entry.record, entry.row.data, plan)
        self.case = Case(record, plan.settings, plan.judge) if record else None
        """None once the record has failed."""
        self.errors: list[str] = [entry.error] if entry.error else []
        self.scores: dict[str, Score] = {}
        self.statistics: dict[str, Any] = {}
        """What metrics of the whole data set take from this record."""
        self.judged: dict[tuple[int | None, str, str], tuple[Check, Verdict]] = {}
        self.cause: Cause | None = None
        self.plan = plan
        self._is_blamed = False
        self._waiting: dict[str, _Waiting] = {}
        if self.case:
            self._read(self.case)

    @property
    def needs(self) -> list[Need]:
        return [need for waiting in self._waiting.values() for need in waiting.needs]

    @property
    def finished(self) -> bool:
        return not self._waiting

    def fail(self, problem: str) -> None:
        self.errors.append(f"{self.entry.row.place}: {problem}")
        self.case = None

    def start(self) -> None:
        for name, config in self.plan.metrics.items():
            if self.case is None:
                self.scores[name] = Score.unscored(Reason.RECORD_ERROR)
            elif missing := _missing(self.case, self.plan.traits[name].fields):
                self.scores[name] = Score.unscored(f"no_{missing}")
            else:
                steps = _steps(config.get_metric_func(), self.case, config.get_metric_kwargs())
                self._advance(name, steps, None)
        self._blame()

    def resume(self, answers: dict[str, Any]) -> None:
        """`answers` holds a verdict or value for the key of each of `needs`."""
        waiting, self._waiting = self._waiting, {}
        for name, paused in waiting.items():
            replies = [answers[need.key] for need in paused.needs]
            for need, reply in zip(paused.needs, replies, strict=True):
                if isinstance(need, Check):
                    self._keep(need, reply, is_needed=name != _BLAME)
            if failure := next((reply for reply in replies if isinstance(reply, Failure)), None):
                self._fail_metric(name, failure.message)
            else:
                self._advance(name, paused.steps, replies)
        self._blame()

    def _blame(self) -> None:
        if self.finished and self.case and self.plan.judges_support and not self._is_blamed:
            self._is_blamed = True
            steps = leading_cause(self.case, self.scores, list(self.judged.values()))
            self._advance(_BLAME, steps, None)

    def _read(self, case: Case) -> None:
        """Finds now whatever is wrong with the record itself, so that it is reported once."""
        for problem in unreadable_pictures(case.record) if self.plan.needs_pictures else ():
            self.fail(problem)
        case.reads_thinking = any(name in self.plan.metrics for name in CHAIN_METRICS)
        if self.plan.reads_answers:
            try:
                _ = case.claims
            except RecordError as error:
                self.fail(f"field answer: {error}")

    def _advance(self, name: str, steps: Asking[Any], replies: Any) -> None:
        try:
            while not (needs := _as_needs(steps.send(replies))):
                replies = []
        except StopIteration as end:
            self._finish(name, end.value)
        except (RunStopped, InputError):
            raise
        except (Exception, SystemExit) as error:
            self._fail_metric(name, describe(error))
        else:
            self._waiting[name] = _Waiting(steps, needs)

    def _finish(self, name: str, result: Any) -> None:
        if name == _BLAME:
            self.cause = result
            return
        if result is None:
            result = Score.unscored("not_applicable")
        if self.plan.traits[name].aggregate and not isinstance(result, Score):
            self.statistics[name] = result
            result = Score.unscored("scored_over_the_data_set")
        try:
            self.scores[name] = as_score(result)
        except RecordError as error:
            self._fail_metric(name, str(error))

    def _fail_metric(self, name: str, problem: str) -> None:
        if name == _BLAME:
            self.cause = Cause.UNKNOWN
            return
        self.errors.append(f"{self.entry.row.place}: metric {name}: {problem}")
        self.scores[name] = Score.unscored(Reason.METRIC_ERROR)

    def _keep(self, check: Check, verdict: Verdict, is_needed: bool) -> None:
        first = replace(check, second_opinion=False) if check.second_opinion else check
        self.judged[check.about, check.purpose, first.key] = check, verdict
        if verdict.status is Status.ERROR and is_needed:
            subject = repr(shorten(check.claim, 40))
            message = f"{self.entry.row.place}: claim {subject}: {verdict.reason}"
            if message not in self.errors:
                self.errors.append(message)


def _nulls_as_empty(record: Record, row: Any, plan: Plan) -> Record:
    """A null is what a failing system leaves behind, so it must not take a record out of a mean."""
    if plan.settings.protocol == "mavis":  # which skips failed generations
        return record
    empty: dict[str, Any] = {"answer": "", "evidence": []}
    nulls = {name: it for name, it in empty.items() if name in row and not record.has(name)}
    return record.model_copy(update=nulls) if nulls else record


def unreadable_pictures(record: Record) -> Iterator[str]:
    for field, picture in record.pictures():
        try:
            _ = picture.digest
        except RecordError as error:
            yield f"field {field}: {error}"


def as_score(result: Any) -> Score:
    """What a metric returned, with a finite float or a reason. Raises `RecordError`."""
    score = result if isinstance(result, Score) else Score(result)
    value = score.value
    if value is None:
        return Score.unscored(score.reason or "not_applicable", score.details)
    if type(value) is float and math.isfinite(value):
        return score
    number = value.item() if hasattr(value, "item") and getattr(value, "ndim", 1) == 0 else value
    if not isinstance(number, Real) or not math.isfinite(number):
        raise RecordError(f"returned {shorten(repr(value))}, which is not a finite number")
    return Score(float(number), details=score.details)


def _steps(function: Any, case: Case, kwargs: dict[str, Any]) -> Asking[Any]:
    result = function(case, **kwargs)
    return (yield from result) if isinstance(result, Generator) else result


def _as_needs(yielded: Any) -> list[Need]:
    if not isinstance(yielded, list | tuple) or not all(isinstance(it, Need) for it in yielded):
        raise RecordError(f"yielded {shorten(repr(yielded))}, which is not a list of checks")
    for need in yielded:
        _ = need.key  # a picture that cannot be read fails here, under this metric's name
    return list(yielded)


def _missing(case: Case, fields: tuple[str, ...]) -> str | None:
    for field in fields:
        if not any(map(case.record.has, field.split("|"))):
            return field.replace("|", "_or_")
    return None
