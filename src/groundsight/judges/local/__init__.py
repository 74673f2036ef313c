"""The default judge, which needs no key and sends nothing anywhere."""

from groundsight.cache import Cache
from groundsight.judges.base import Judge
from groundsight.judges.local.judge import LocalJudge
from groundsight.judges.local.recipes import recipe_for
from groundsight.settings.judging import JudgeSettings

__all__ = ["build"]


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> Judge:
    """`argument` is None, "fast", or the name or folder of another vision-language model."""
    return LocalJudge(recipe_for(argument, settings.text_model), settings, cache)
