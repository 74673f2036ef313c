"""The settings of `groundsight check-judge`."""

from typing import Annotated

from pydantic import Field

from groundsight.settings.base import Flag
from groundsight.settings.evaluation import EvalSettings


class CheckJudgeSettings(EvalSettings):
    fit: bool = False
    """Also fit a calibration to these labels, for `eval --calibration`."""
    max_right_failed: Annotated[float, Flag("SHARE"), Field(ge=0, lt=1)] = 0.1
    """With --fit, the share of right answers that may get the verdict `fail`."""
    max_wrong_passed: Annotated[float, Flag("SHARE"), Field(ge=0, lt=1)] = 0.2
    """With --fit, the share of wrong answers that may get the verdict `pass`."""
