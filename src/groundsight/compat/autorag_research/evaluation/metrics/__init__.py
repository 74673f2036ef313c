"""The decorators that AutoRAG-Research's metrics are written with."""

from groundsight.compat.autorag_research.evaluation.metrics.util import metric, metric_loop

__all__ = ["metric", "metric_loop"]
