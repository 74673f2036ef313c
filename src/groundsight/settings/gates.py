"""Settings that make a run pass or fail."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from groundsight.settings.base import CommaSeparated, Flag, Pairs, Settings


class GateSettings(Settings):
    fail_under: Annotated[dict[str, float], Pairs, Flag("NAME=X")] = Field(default_factory=dict)
    """Exit with 1 if this metric's mean is below X, or if it has none. May be repeated."""
    min_coverage: Annotated[float | None, Field(ge=0, le=1), Flag("SHARE")] = None
    """Exit with 1 if a gated metric (or, with none, any) scored under this share of the records
    (default: half, for gated metrics)."""
    baseline: Annotated[Path | None, Flag("RUN")] = None
    """Exit with 1 if a metric is significantly lower than in this earlier run."""
    baseline_metrics: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """The metrics that must not drop from the baseline (default: all that both runs have)."""
