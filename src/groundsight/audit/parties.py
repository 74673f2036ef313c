"""Settles who is audited, who judges and who embeds, and which endpoint and key each one gets."""

from typing import Any

from pydantic import SecretStr

from groundsight.cache import Cache
from groundsight.core.errors import InputError
from groundsight.judges.catalogue import JUDGES
from groundsight.models import ChatModel, open_model
from groundsight.models.backends import BACKENDS
from groundsight.settings.audit import AuditSettings
from groundsight.settings.judging import JudgeSettings

_CONCURRENCY = 32
_IN_PROCESS = ("python", "hf")


def provider_and_model(settings: AuditSettings) -> tuple[str, str]:
    model, given = settings.model, settings.model_fields_set
    if not isinstance(model, str):
        return "python", getattr(model, "__qualname__", type(model).__name__)
    prefix, _, rest = model.partition(":")
    if rest and "provider" not in given and prefix in BACKENDS.names():
        return prefix, rest
    if "model" not in given and settings.provider in ("anthropic", "gemini", *_IN_PROCESS):
        raise InputError(f"--provider {settings.provider} needs --model")
    return settings.provider, model


def open_audited(settings: AuditSettings, cache: Cache) -> ChatModel:
    provider, name = provider_and_model(settings)
    if provider not in _IN_PROCESS and settings.concurrency is None:
        settings = settings.model_copy(update={"concurrency": _CONCURRENCY})
    spec = f"{provider}:{name}" if isinstance(settings.model, str) else settings.model
    return open_model(spec, settings, cache)


def judge_settings(settings: AuditSettings) -> JudgeSettings:
    provider, model = provider_and_model(settings)
    judge = settings.judge
    if isinstance(judge, str):
        if settings.judge_provider and "judge" not in settings.model_fields_set:
            judge = f"{settings.judge_provider}:{model}"
        elif judge.partition(":")[0] not in JUDGES.names():
            judge = f"{settings.judge_provider or provider}:{judge}"
    return _settings_for(judge, settings, settings.judge_base_url, settings.judge_api_key)


def embedder_settings(settings: AuditSettings) -> JudgeSettings:
    return _settings_for(settings.embedding, settings, None, settings.embedding_api_key)


def _settings_for(
    spec: Any, settings: AuditSettings, url: str | None, key: SecretStr | None
) -> JudgeSettings:
    endpoint = settings.endpoint_beside(provider_and_model(settings)[0], spec, url, key)
    return JudgeSettings.of(settings, endpoint, judge=spec)
