"""What a metric is: a plain function, and a config that describes it.

The function takes a `Case` and returns a number or a `Score`. If it needs the judge, it yields a
list of checks and is sent their verdicts; it may do so again when a check depends on a verdict.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Generic, Literal, TypeVar, overload

from groundsight.core.check import Check, Kind
from groundsight.core.score import Score
from groundsight.metrics.case import Case
from groundsight.metrics.measurement import Measurement

Result = TypeVar("Result")
Asking = Generator[Sequence[Check] | Sequence[Measurement], list[Any], Result]


class MetricType(StrEnum):
    RETRIEVAL = "retrieval"
    GENERATION = "generation"


@dataclass(frozen=True)
class Condition:
    holds: Callable[[Case], bool]
    otherwise: str
    """Why the metric is left out when this holds for no record, such as `no answer cites`."""


@dataclass(frozen=True)
class Aggregate:
    """Makes a metric one of the whole data set: its function then returns a record's statistic."""

    combine: Callable[[Sequence[Any]], Score | float]
    resample: bool = True
    """Whether `combine` is quick enough to bootstrap an interval."""


@dataclass(frozen=True)
class Traits:
    """What the engine must know of a metric before it calls it."""

    fields: tuple[str, ...] = ()
    """A record without one of these is unscored. `a|b` means either."""
    kinds: tuple[Kind, ...] = ()
    """The checks that the judge must be able to do."""
    sees_pictures: bool = False
    """Whether it needs the pixels itself, apart from any judge."""
    when: tuple[Condition, ...] = ()
    """A run that names no metrics has this one if each of these holds for some record."""
    by_default: bool = True
    lower_is_better: bool = False
    aggregate: Aggregate | None = None
    source: str = ""
    """Whose definition it follows."""

    def __post_init__(self) -> None:
        if isinstance(self.fields, str) or isinstance(self.kinds, str):
            raise TypeError("`fields` and `kinds` must be tuples, as in fields=('answer',)")


@dataclass
class BaseMetricConfig(ABC):
    description: str = field(default="", kw_only=True)
    metric_type: MetricType = field(default=MetricType.GENERATION, kw_only=True)

    @abstractmethod
    def get_metric_func(self) -> Callable[..., Any]: ...

    def get_metric_name(self) -> str:
        return self.get_metric_func().__name__

    def get_metric_kwargs(self) -> dict[str, Any]:
        return {}

    def get_traits(self) -> Traits:
        return Traits()


@dataclass
class BaseGenerationMetricConfig(BaseMetricConfig, ABC):
    """A metric of the answer."""


@dataclass
class BaseRetrievalMetricConfig(BaseMetricConfig, ABC):
    """A metric of what was retrieved."""

    metric_type: MetricType = field(default=MetricType.RETRIEVAL, kw_only=True)


@dataclass
class FunctionMetric(BaseMetricConfig, Generic[Result]):
    """The config that `metric` makes. Calling it calls the function, so that metrics compose."""

    function: Callable[..., Result]
    name: str
    traits: Traits
    cutoff: Literal["required", "optional"] | None = None
    """Whether it can be named `name@k`, and so gets the keyword `k`."""
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    version: Mapping[str, Any] | None = None
    """What a run's signature says of it, unless it is built in."""

    def __call__(self, case: Case, **kwargs: Any) -> Result:
        return self.function(case, **{**self.kwargs, **kwargs})

    def get_metric_func(self) -> Callable[..., Result]:
        return self.function

    def get_metric_name(self) -> str:
        return self.name

    def get_metric_kwargs(self) -> dict[str, Any]:
        return dict(self.kwargs)

    def get_traits(self) -> Traits:
        return self.traits

    @property
    def may_ask_judge(self) -> bool:
        """A metric of answers may yield checks that it can also do without."""
        is_generator = inspect.isgeneratorfunction(inspect.unwrap(self.function))
        return bool(self.traits.kinds) or (
            is_generator and self.metric_type != MetricType.RETRIEVAL
        )

    def at(self, k: int) -> "FunctionMetric[Result]":
        return replace(self, name=f"{self.name}@{k}", kwargs={**self.kwargs, "k": k})

    def variant(
        self,
        name: str,
        description: str,
        when: tuple[Condition, ...] = (),
        *,
        by_default: bool = True,
        **kwargs: Any,
    ) -> "FunctionMetric[Result]":
        """The same function under another name, with these keywords and further conditions."""
        by_default = by_default and self.traits.by_default
        traits = replace(self.traits, when=self.traits.when + when, by_default=by_default)
        return replace(self, name=name, description=description, traits=traits, kwargs=kwargs)


@overload
def metric(function: Callable[..., Result], /) -> FunctionMetric[Result]: ...
@overload
def metric(
    *,
    name: str | None = None,
    metric_type: MetricType | str = MetricType.GENERATION,
    cutoff: Literal["required", "optional"] | None = None,
    **traits: Any,
) -> Callable[[Callable[..., Result]], FunctionMetric[Result]]: ...
def metric(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    metric_type: MetricType | str = MetricType.GENERATION,
    cutoff: Literal["required", "optional"] | None = None,
    **traits: Any,
) -> Any:
    """Makes a metric of a function, described by its docstring. `traits` are those of `Traits`."""

    def wrap(function: Callable[..., Result]) -> FunctionMetric[Result]:
        return FunctionMetric(
            function,
            name or function.__name__,
            Traits(**traits),
            cutoff,
            description=" ".join((inspect.getdoc(function) or "").split()),
            metric_type=MetricType(metric_type),
        )

    return wrap(function) if function else wrap
