"""Back ends: each knows how to put one request to one kind of model."""

from groundsight.core.errors import InputError
from groundsight.models.backends.base import Backend, BackendBuilder
from groundsight.models.backends.guard import guard_backend
from groundsight.plugins import Registry
from groundsight.settings.calls import CallSettings

BACKENDS: Registry[BackendBuilder] = Registry(
    "provider",
    {
        "openai": "groundsight.models.backends.openai:OpenAI",
        "anthropic": "groundsight.models.backends.anthropic:Anthropic",
        "gemini": "groundsight.models.backends.gemini:Gemini",
        "http": "groundsight.models.backends.http:CompatibleServer",
        "hf": "groundsight.models.backends.hugging_face:InProcess",
        "python": "groundsight.models.backends.function:from_name",
    },
)


def open_backend(spec: str, settings: CallSettings) -> Backend:
    provider, _, model = spec.partition(":")
    BACKENDS.find(provider)
    if not model.strip():
        raise InputError(f"{spec!r} names no model; write {provider}:MODEL")
    return BACKENDS.build(provider, (model.strip(), settings), guard_backend)


__all__ = ["BACKENDS", "Backend", "open_backend"]
