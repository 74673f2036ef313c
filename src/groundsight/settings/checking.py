"""The settings of `groundsight check-judge`."""

from groundsight.settings.evaluation import EvalSettings


class CheckJudgeSettings(EvalSettings):
    fit: bool = False
    """Also fit a calibration to these labels, for `eval --calibration`."""
