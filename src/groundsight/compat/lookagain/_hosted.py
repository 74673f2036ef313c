"""What lookagain's ready-made models and judges have in common."""

from typing import Any, ClassVar, TypeVar

from groundsight.core.errors import InputError, unknown_name

Kind = TypeVar("Kind")


class Hosted:
    provider: ClassVar[str]
    default_model: ClassVar[str | None] = None

    def __init__(
        self,
        model_name: str | None = None,
        api_key: str | None = None,
        base_url: str | None = None,
        max_retries: int = 3,
    ) -> None:
        if not (name := model_name or self.default_model):
            raise InputError(f"{type(self).__name__} needs a model_name")
        self.model_name = name
        self._access: dict[str, Any] = {"api_key": api_key, "base_url": base_url}
        self._retries = max_retries

    @property
    def _spec(self) -> str:
        return f"{self.provider}:{self.model_name}"


def of_provider(provider: str, kinds: dict[str, Kind]) -> Kind:
    if provider.lower() not in kinds:
        raise InputError(unknown_name("provider", provider, kinds))
    return kinds[provider.lower()]
