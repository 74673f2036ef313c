"""A Hugging Face vision-language model in this process."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from groundsight.models import hub
from groundsight.models.backends.base import Backend, Options
from groundsight.models.messages import Reply, Request
from groundsight.settings.calls import CallSettings

if TYPE_CHECKING:
    from groundsight.models.backends.generator import Generator


class InProcess(Backend):
    def __init__(self, model: str, settings: CallSettings) -> None:
        self._name = model
        self._settings = settings
        self._generator: Generator | None = None

    def identity(self) -> dict[str, Any]:
        return {
            "revision": self._pretrained.revision,
            "picture_size": self._settings.picture_size,
            "tiling": self._settings.tiling,
        }

    def prepare(self) -> None:
        self._loaded()

    def send(self, request: Request, options: Options) -> Reply:
        return self._loaded().generate(request, options)

    def close(self) -> None:
        self._generator = None

    @cached_property
    def _pretrained(self) -> hub.Pretrained:
        return hub.find(self._name)

    def _loaded(self) -> "Generator":
        from groundsight.models.backends.generator import Generator

        if self._generator is None:
            self._generator = Generator(self._pretrained, self._settings)
        return self._generator
