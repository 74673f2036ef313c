"""All that a plugin needs to import. These names are stable; the modules behind them are not."""

from groundsight.audit.cases import Exchange, Expect, Outcome, Pair, Probe
from groundsight.audit.scenario import Scenario
from groundsight.cache import Cache
from groundsight.core.check import (
    Assessment,
    Check,
    Decision,
    Ground,
    Kind,
    Modality,
    Piece,
    Status,
    Verdict,
)
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.core.picture import Picture
from groundsight.core.record import Record
from groundsight.core.score import Score
from groundsight.judges.base import Judge, ReadingJudge
from groundsight.metrics.base import (
    Aggregate,
    BaseGenerationMetricConfig,
    BaseMetricConfig,
    BaseRetrievalMetricConfig,
    MetricType,
    Traits,
    metric,
)
from groundsight.metrics.case import Case
from groundsight.metrics.combining import mean_credit
from groundsight.models import ChatModel, open_model, shared_budget
from groundsight.models.backends.base import Backend
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.embeddings import open_embedder
from groundsight.models.messages import Reply, Request
from groundsight.settings.calls import CallSettings
from groundsight.text import split_claims

__all__ = [
    "Aggregate",
    "Assessment",
    "Backend",
    "BaseGenerationMetricConfig",
    "BaseMetricConfig",
    "BaseRetrievalMetricConfig",
    "Cache",
    "CallError",
    "CallSettings",
    "Case",
    "ChatModel",
    "Check",
    "Claim",
    "Decision",
    "Estimate",
    "Exchange",
    "Expect",
    "Failure",
    "Ground",
    "Judge",
    "Kind",
    "MetricType",
    "Modality",
    "Outcome",
    "Pair",
    "Picture",
    "Piece",
    "Probe",
    "ReadingJudge",
    "Record",
    "Reply",
    "Request",
    "Scenario",
    "Score",
    "Status",
    "Traits",
    "Trouble",
    "Verdict",
    "mean_credit",
    "metric",
    "open_embedder",
    "open_model",
    "shared_budget",
    "split_claims",
]  # fmt: skip
