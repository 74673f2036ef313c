"""The settings of `groundsight eval` and `groundsight.evaluate`."""

from typing import Annotated, Any

from groundsight.settings.base import CommaSeparated, Flag
from groundsight.settings.gates import GateSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.output import OutputSettings
from groundsight.settings.reading import ReadingSettings
from groundsight.settings.scoring import ScoringSettings


class EvalSettings(JudgeSettings, GateSettings, ScoringSettings, OutputSettings, ReadingSettings):
    metrics: Annotated[list[Any] | None, CommaSeparated, Flag("A,B")] = None
    """What to compute (default: all that the records and the judge allow)."""
    cluster_by: Annotated[str | None, Flag("TAG")] = None
    """The tag whose records are not independent (default: the picture, else the question)."""
