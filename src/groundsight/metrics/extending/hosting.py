"""Runs functions written for AutoRAG-Research: on batches of rows, or on one row's keywords."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from statistics import fmean
from typing import Any, ClassVar, Self

from groundsight.core.errors import Failure, RecordError, RunStopped, describe, shorten
from groundsight.core.score import Score
from groundsight.core.strict_json import digest
from groundsight.metrics.base import Asking
from groundsight.metrics.case import Case
from groundsight.metrics.extending.metric_input import FIELDS, fields_of, input_class
from groundsight.metrics.measurement import Measurement

_BATCH = 100
Fields = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Hosted:
    """Such a function with its parameters, as a function of a `Case`."""

    function: Callable[..., Any]
    parameters: Mapping[str, Any]
    takes_batches: bool

    def __call__(self, case: Case) -> Asking[Any]:
        [value] = yield [_Value(self, self.fields(case))]
        return value

    def fields(self, case: Case) -> Fields:
        return fields_of(case.record, case.settings.relevance_level)

    def over_data_set(self, rows: Sequence[Fields]) -> Score:
        """The host calls once, and averages the value that is repeated for each row."""
        try:
            numbers = [value for value in self.values(rows) if value is not None]
        except SystemExit as error:
            raise RecordError(describe(error)) from error
        return Score(fmean(numbers)) if numbers else Score.unscored("not_applicable")

    def values(self, rows: Sequence[Fields]) -> list[Any]:
        rows = deepcopy(rows)  # a function that edits its input must not reach other metrics
        if not self.takes_batches:
            return [self.function(**{**self._taken(row), **self.parameters}) for row in rows]
        returned = self.function([input_class()(**row) for row in rows], **self.parameters)
        values = returned.tolist() if hasattr(returned, "tolist") else returned
        if not isinstance(values, list | tuple) or len(values) != len(rows):
            shown = shorten(repr(returned), 60)
            raise RecordError(f"returned {shown}, which is not a list of {len(rows)} scores")
        return list(values)

    def _taken(self, row: Fields) -> Fields:
        taken = inspect.signature(self.function).parameters
        takes_all = any(it.kind is it.VAR_KEYWORD for it in taken.values())
        return {name: row.get(name) for name in FIELDS if takes_all or name in taken}


@dataclass(frozen=True)
class _Value(Measurement):
    stored: ClassVar[bool] = False
    metric: Hosted
    row: Fields

    @property
    def key(self) -> str:
        return digest("hosted", id(self.metric), self.row)

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, Any]]:
        by_metric = defaultdict(list)
        for position, value in enumerate(batch):
            by_metric[value.metric].append(position)
        for metric, positions in by_metric.items():
            size = _BATCH if metric.takes_batches else 1
            for start in range(0, len(positions), size):
                part = positions[start : start + size]
                yield from zip(part, _isolated(metric, [batch[at].row for at in part]), strict=True)


def _isolated(metric: Hosted, rows: list[Fields]) -> list[Any]:
    """A batch that fails is halved until the rows to blame stand alone."""
    try:
        return metric.values(rows)
    except RunStopped:
        raise
    except (Exception, SystemExit) as error:
        if len(rows) == 1:
            return [Failure(describe(error))]
    middle = len(rows) // 2
    return _isolated(metric, rows[:middle]) + _isolated(metric, rows[middle:])
