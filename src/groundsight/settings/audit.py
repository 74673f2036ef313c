"""The settings of `groundsight audit` and `groundsight.audit`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, PositiveInt, SecretStr, field_validator

from groundsight.settings.base import CommaSeparated, Flag, Pairs, Settings
from groundsight.settings.gates import GateSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.output import OutputSettings
from groundsight.settings.reading import Location, ReadingSettings
from groundsight.settings.reporting import ReportSettings

Format = Literal["terminal", "json", "markdown"]
Level = Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]
_QUICK_OWN_CASES = 8


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _upper(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


class GradingSettings(Settings):
    judge_provider: Annotated[str | None, BeforeValidator(_lower), Flag("NAME")] = None
    """The provider of a --judge that is only a model's name (default: the audited model's).
    Given alone, it makes the audited model's namesake the judge."""
    judge_base_url: Annotated[str | None, Flag("URL"), Field(repr=False)] = None
    """The judge's endpoint (default: the audited model's, if they share a provider)."""
    judge_api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """The judge's key (default: the audited model's, if they share an endpoint)."""
    embedding: Annotated[str, Flag("SPEC")] = "local"
    """What compares answers whose truth is unknown: local[:MODEL], openai:M, gemini:M or http:M."""
    embedding_api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """Its key (default: the audited model's, if they share a provider)."""
    similarity_threshold: Annotated[float, Flag("X"), Field(gt=0, le=1)] = 0.70
    """From this similarity, two such answers count as the same."""
    corruption_auc_threshold: Annotated[float, Flag("X"), Field(ge=0, le=1)] = 0.85
    """A corruption case with less area under its curve is listed as a failure."""
    max_failed: Annotated[float, Flag("SHARE"), Field(ge=0, le=1)] = 0.2
    """Give no score if more than this share of the calls that it rests on fail."""


class AuditSettings(
    GradingSettings, JudgeSettings, GateSettings, ReportSettings, OutputSettings, ReadingSettings
):
    provider: Annotated[str, BeforeValidator(_lower), Flag("NAME")] = "openai"
    """openai, anthropic, gemini, http (any OpenAI-compatible server), hf (in process) or python."""
    model: Annotated[str | Callable[..., Any], Flag("NAME")] = "gpt-4o"
    """The model to audit. For python, MODULE:FUNCTION, called with PIL images and the prompt."""
    data: Annotated[Location, Flag("FILE", positional=True)] = None
    """Your own records with question, images and references (default: the built-in suite)."""
    data_dir: Annotated[Path | None, Flag("DIR")] = None
    """A folder of lookagain's case files, or one that holds a file of records."""
    scenarios: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """The scenarios to run (default: all built-in ones that the cases allow)."""
    quick: bool = False
    """A small suite for a first look: 8 cases in each scored scenario and 2 in the others."""
    limit: Annotated[PositiveInt | None, Flag("N")] = None
    """The cases in each scenario (default: 100 built-in ones, or all of your own)."""
    seed: Annotated[int, Flag("S")] = 0
    """The seed that the suite is drawn from."""
    export_suite: Annotated[Path | None, Flag("DIR")] = None
    """Write the suite's pictures and cases to this folder, and audit nothing."""
    out: Annotated[Path | None, Flag("DIR", aliases=("--output",))] = None
    """The run folder (default: lookagain_results). An earlier audit in it is replaced."""
    format: Annotated[list[Format], CommaSeparated, Flag("A,B")] = Field(
        default_factory=lambda: list(get_args(Format)), min_length=1
    )
    """Any of terminal, json and markdown (default: all). The run folder is always written."""
    fail_under: Annotated[dict[str, float], Pairs, Flag("NAME=X")] = Field(default_factory=dict)
    """Exit with 1 below this, as in score=85 or wrong_image=0.9. May be repeated."""
    log_level: Annotated[Level, BeforeValidator(_upper), Flag("LEVEL")] = "INFO"
    """How much to log."""
    log_file: Annotated[Path | None, Flag("FILE")] = None
    """Add the log to this file too."""
    concurrency: Annotated[int | None, Flag("N"), Field(ge=1, le=1024)] = None
    """The most requests in flight (default: 32 to an endpoint, 1 to a Python function)."""
    temperature: Annotated[float | None, Flag("X"), Field(ge=0)] = 0.0
    """The audited model's sampling temperature."""

    @field_validator("fail_under", mode="before")
    @classmethod
    def _bare_number_is_the_score(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        items = value if isinstance(value, list | tuple) else [value]
        return [item if "=" in str(item) else f"score={item}" for item in items]

    @property
    def own_limit(self) -> int | None:
        """How many of a user's cases to take."""
        return self.limit or (_QUICK_OWN_CASES if self.quick else None)
