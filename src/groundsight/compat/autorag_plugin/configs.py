"""The configs that the YAML files name. This is the one module that imports AutoRAG-Research."""

from dataclasses import dataclass

from autorag_research.config import BaseGenerationMetricConfig, BaseRetrievalMetricConfig

from groundsight.compat.autorag_plugin.scoring import AnswerScorer, RankingScorer


@dataclass
class RetrievalMetric(RankingScorer, BaseRetrievalMetricConfig):  # type: ignore[misc]
    """Any of groundsight's metrics of what was retrieved."""


@dataclass
class GenerationMetric(AnswerScorer, BaseGenerationMetricConfig):  # type: ignore[misc]
    """Any of groundsight's metrics of the answer."""
