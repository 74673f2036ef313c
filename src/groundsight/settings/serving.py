"""The settings of `groundsight serve`."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt, SecretStr

from groundsight.settings.base import Flag, Settings
from groundsight.settings.evaluation import MetricSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.scoring import ScoringSettings


class RequestSettings(Settings):
    max_body: Annotated[float, Flag("MB"), Field(gt=0, le=1024)] = 20
    """The largest request, pictures included."""
    max_claims: Annotated[PositiveInt, Flag("N")] = 200
    """The most claims in one answer."""
    max_evidence: Annotated[PositiveInt, Flag("N")] = 100
    """The most passages and pictures in one record."""
    max_waiting: Annotated[int, Flag("N"), Field(ge=1, le=400)] = 64
    """The most checks that may be under way or waiting; more get 503."""
    max_seconds: Annotated[float, Flag("SECONDS"), Field(gt=0)] = 300
    """How long a check may take, waiting included, before it gets 504."""


class ServeSettings(RequestSettings, JudgeSettings, MetricSettings, ScoringSettings):
    host: Annotated[str, Flag("ADDRESS")] = "127.0.0.1"
    """Where to listen. Any address but loopback needs a token."""
    port: Annotated[int, Flag("N"), Field(ge=0, le=65535)] = 8643
    """The port; 0 takes a free one."""
    token: Annotated[SecretStr | None, Flag("TOKEN")] = None
    """What clients must send as `Authorization: Bearer TOKEN`. Prefer GROUNDSIGHT_TOKEN."""
    record: Annotated[Path | None, Flag("DIR")] = None
    """Keep every checked record with its result in this run folder."""
    max_cache: Annotated[float, Flag("MB"), Field(gt=0)] = 2048
    """The size beyond which the cache's oldest entries are dropped."""
