"""A chat model as the judge."""

from groundsight.cache import Cache
from groundsight.judges.chat.judge import ChatJudge
from groundsight.models import open_model
from groundsight.settings.judging import JudgeSettings


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> ChatJudge:
    return ChatJudge(open_model(str(settings.judge).strip(), settings, cache), cache)


__all__ = ["ChatJudge", "build"]
