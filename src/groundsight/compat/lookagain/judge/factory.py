"""The ready-made judges, which are groundsight's chat judge."""

from contextlib import closing
from typing import Any

from groundsight.audit.scenarios.missing_image import ADMISSION
from groundsight.cache import Cache
from groundsight.compat.lookagain._hosted import Hosted, of_provider
from groundsight.compat.lookagain.judge.base import BaseJudge
from groundsight.core.check import Check, Kind, Piece, Status
from groundsight.core.errors import RunStopped
from groundsight.judges.catalogue import build_judge
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.loading import load_settings


class HostedJudge(Hosted, BaseJudge):
    def evaluate(
        self, question: str, model_answer: str, criteria: str, **kwargs: Any
    ) -> dict[str, Any]:
        truth = ADMISSION if criteria == "missing_image" else str(kwargs.get("ground_truth", ""))
        check = Check(model_answer, (Piece("truth", truth),), question, Kind.CORRECTNESS)
        given = {"judge": self._spec, "retries": self._retries, **self._access}
        settings = load_settings(JudgeSettings, given)
        with Cache(settings.cache_folder) as cache, closing(build_judge(settings, cache)) as judge:
            [(_, verdict)] = judge.decide([check])
        if verdict.status is Status.ERROR:
            raise RunStopped(str(verdict.reason))
        return {"pass": verdict.status is Status.SUPPORTED, "reason": verdict.reason or ""}


class OpenAIJudge(HostedJudge):
    provider, default_model = "openai", "gpt-4o"


class AnthropicJudge(HostedJudge):
    provider = "anthropic"


class GeminiJudge(HostedJudge):
    provider = "gemini"


class HTTPJudge(HostedJudge):
    provider = "http"


PROVIDERS: dict[str, type[HostedJudge]] = {
    kind.provider: kind for kind in (OpenAIJudge, AnthropicJudge, GeminiJudge, HTTPJudge)
}


def create_judge(
    provider: str, model_name: str, api_key: str | None = None, base_url: str | None = None
) -> BaseJudge:
    return of_provider(provider, PROVIDERS)(model_name, api_key, base_url)


def list_providers() -> list[str]:
    return list(PROVIDERS)
