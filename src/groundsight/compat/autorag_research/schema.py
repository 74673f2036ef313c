"""The row that a metric gets."""

from groundsight.metrics.extending.metric_input import MetricInput

__all__ = ["MetricInput"]
