"""Settings that choose and tune the judge."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from groundsight.settings.base import Flag
from groundsight.settings.calls import CallSettings


class JudgeSettings(CallSettings):
    judge: Annotated[str | Callable[..., Any], Flag("SPEC")] = "local"
    """local[:fast|:MODEL], similarity[:MODEL], annotations, python:MODULE:FUNCTION, or a chat
    model: openai:M, anthropic:M, gemini:M, http:M, hf:M."""
    text_model: Annotated[str | None, Flag("MODEL")] = None
    """Another entailment model for the local judge, by Hugging Face name or folder."""
    cascade: bool = False
    """Let the local judge settle what it is sure of, and send only the rest to --judge."""
    calibration: Annotated[Path | None, Flag("FILE")] = None
    """A calibration of this judge, from `check-judge --fit`."""
    claims: Literal["sentences", "atomic"] = "sentences"
    """Judge whole sentences, or have a chat judge split them into atomic facts first."""
