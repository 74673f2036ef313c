"""Turns settings into a judge."""

from collections.abc import Callable

from groundsight.cache import Cache
from groundsight.core.errors import InputError
from groundsight.judges.base import Judge
from groundsight.judges.guard import guard_judge
from groundsight.plugins import Registry
from groundsight.settings.judging import JudgeSettings

JudgeBuilder = Callable[[str | None, JudgeSettings, Cache], Judge]
"""Gets what follows the first colon of the spec, if anything does."""

_CHAT_PROVIDERS = ("openai", "anthropic", "gemini", "http", "hf")
JUDGES: Registry[JudgeBuilder] = Registry(
    "judge",
    {
        "local": "groundsight.judges.local:build",
        "similarity": "groundsight.judges.similarity:build",
        "annotations": "groundsight.judges.annotations:build",
        "python": "groundsight.judges.function:build",
        **dict.fromkeys(_CHAT_PROVIDERS, "groundsight.judges.chat:build"),
    },
)


def build_judge(settings: JudgeSettings, cache: Cache) -> Judge:
    spec = "python" if callable(settings.judge) else settings.judge
    name, _, argument = spec.strip().partition(":")
    name = name.lower() if name.lower() in JUDGES.names() else name
    if settings.cascade and name == "local":
        raise InputError("--cascade needs a second judge for the close calls; name it in --judge")
    if name not in JUDGES.names() and _is_model_plugin(name):
        name = "http"  # any chat provider's name leads to the chat judge
    if settings.claims == "atomic" and name not in _CHAT_PROVIDERS:
        raise InputError("--claims atomic needs a chat model as the judge")
    judge = JUDGES.build(name, (argument or None, settings, cache), guard_judge)
    if settings.calibration:
        from groundsight.judges.calibrated import CalibratedJudge

        judge = CalibratedJudge(judge, settings.calibration)
    if settings.cascade:
        from groundsight.judges.cascade import Cascade

        judge = Cascade(JUDGES.load("local")(None, settings, cache), judge)
    return judge


def _is_model_plugin(name: str) -> bool:
    from groundsight.models.backends import BACKENDS

    return name in BACKENDS.names()
