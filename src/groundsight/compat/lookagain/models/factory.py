"""The ready-made models. An audit calls them as `groundsight audit` would: cached, many at once."""

from typing import Any

from PIL import Image

from groundsight.audit.parties import open_audited
from groundsight.cache import Cache
from groundsight.compat.lookagain._hosted import Hosted, of_provider
from groundsight.compat.lookagain.models.base import BaseVLMModel
from groundsight.core.errors import Failure, RunStopped
from groundsight.core.picture import Picture
from groundsight.models import Request
from groundsight.settings.audit_loading import load_audit_settings


class HostedModel(Hosted, BaseVLMModel):
    def generate(self, image: Image.Image | None, prompt: str) -> str:
        request = Request([prompt] if image is None else [Picture(image), prompt])
        settings = load_audit_settings(self.audit_settings(), find_file=False)
        with Cache() as cache, open_audited(settings, cache) as model:
            [(_, reply)] = model.ask([request])
        if isinstance(reply, Failure):
            raise RunStopped(reply.message)
        return reply.text

    def audit_settings(self) -> dict[str, Any]:
        named = {"provider": self.provider, "model": self.model_name}
        return {**named, "retries": self._retries, **self._access}


class OpenAIVLMModel(HostedModel):
    provider, default_model = "openai", "gpt-4o"


class AnthropicVLMModel(HostedModel):
    provider = "anthropic"


class GeminiVLMModel(HostedModel):
    provider = "gemini"


class HTTPVLMModel(HostedModel):
    provider = "http"


PROVIDERS: dict[str, type[HostedModel]] = {
    kind.provider: kind
    for kind in (OpenAIVLMModel, AnthropicVLMModel, GeminiVLMModel, HTTPVLMModel)
}


def create_model(provider: str, **kwargs: Any) -> BaseVLMModel:
    return of_provider(provider, PROVIDERS)(**kwargs)


def list_providers() -> list[str]:
    return list(PROVIDERS)
