"""Turns settings into a judge."""

from collections.abc import Callable

from groundsight.cache import Cache
from groundsight.judges.base import Judge
from groundsight.plugins import Registry
from groundsight.settings.judging import JudgeSettings

JudgeBuilder = Callable[[str | None, JudgeSettings, Cache], Judge]
"""Gets what follows the first colon of the spec, if anything does."""

JUDGES: Registry[JudgeBuilder] = Registry(
    "judge",
    {
        "local": "groundsight.judges.local:build",
        "python": "groundsight.judges.function:build",
    },
)


def build_judge(settings: JudgeSettings, cache: Cache) -> Judge:
    name, _, argument = str(settings.judge).partition(":")
    return JUDGES.load(name)(argument or None, settings, cache)
