"""The bases of configs whose functions take a list of `MetricInput`, or one row's keywords."""

from abc import ABC
from dataclasses import dataclass, field
from typing import Literal

from groundsight.metrics import base
from groundsight.metrics.base import MetricType

__all__ = [
    "BaseGenerationMetricConfig",
    "BaseMetricConfig",
    "BaseRetrievalMetricConfig",
    "MetricType",
]


@dataclass
class BaseMetricConfig(base.BaseMetricConfig, ABC):
    def get_compute_granularity(self) -> Literal["query", "dataset"]:
        """With `dataset`, the function is called once, with every row."""
        return "query"


@dataclass
class BaseGenerationMetricConfig(BaseMetricConfig, ABC):
    """A metric of the answer."""


@dataclass
class BaseRetrievalMetricConfig(BaseMetricConfig, ABC):
    """A metric of what was retrieved."""

    metric_type: MetricType = field(default=MetricType.RETRIEVAL, kw_only=True)
