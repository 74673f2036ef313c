"""The `annotations` judge: claims against a picture's labels and boxes, with no model."""

from groundsight.cache import Cache
from groundsight.core.errors import InputError, shorten
from groundsight.judges.annotations.judge import AnnotationsJudge
from groundsight.judges.base import Judge
from groundsight.settings.judging import JudgeSettings

__all__ = ["AnnotationsJudge", "build"]


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> Judge:
    if argument:
        raise InputError(f"the annotations judge takes no model, but got {shorten(argument)!r}")
    return AnnotationsJudge()
