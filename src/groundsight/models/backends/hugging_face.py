"""A Hugging Face vision-language model in this process."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from groundsight.cache import Cache
from groundsight.models.backends.base import Backend, Options
from groundsight.models.local.base import LocalModel
from groundsight.models.local.precision import Precision
from groundsight.models.messages import Reply, Request
from groundsight.settings.calls import CallSettings

if TYPE_CHECKING:
    from groundsight.models.local.networks.generator import Generator


class InProcess(LocalModel["Generator"], Backend):
    def __init__(self, model: str, settings: CallSettings) -> None:
        super().__init__(model, settings.device, Cache())  # the call layer caches its replies
        self._settings = settings

    def identity(self) -> dict[str, Any]:
        # Float32 goes unsaid, so that replies stored before precision was named are still found.
        precision = {} if self.precision is Precision.FLOAT32 else {"precision": self.precision}
        return {
            "revision": self.model.revision,
            "picture_size": self._settings.picture_size,
            "tiling": self._settings.tiling,
            **precision,
        }

    def prepare(self) -> None:
        self._use(lambda _: None)

    def send(self, request: Request, options: Options) -> Reply:
        return self._use(lambda generator: generator.generate(request, options))

    def close(self) -> None:
        super().close()
        self._cache.close()

    def _precisions(self) -> Sequence[Precision]:
        return Precision.BFLOAT16, Precision.FLOAT16

    def _load(self) -> "Generator":
        from groundsight.models.local.networks.generator import Generator
        from groundsight.models.local.networks.loading import Loader

        loader = Loader(self.model, "a vision-language model", self._device, self.precision)
        return Generator(loader, self._settings)
