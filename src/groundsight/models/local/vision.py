"""Puts questions about pictures to a vision-language model, and remembers its outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import TYPE_CHECKING

from groundsight.cache import Cache
from groundsight.core.strict_json import digest
from groundsight.models.local.base import LocalModel
from groundsight.models.local.precision import Precision
from groundsight.models.local.questions import Question, Taps, VisionOutput

if TYPE_CHECKING:
    from groundsight.models.local.networks.packed import PackedModel
    from groundsight.models.local.networks.stock import StockModel


class VisionModel(LocalModel["PackedModel | StockModel"]):
    def __init__(self, name: str, taps: Taps | None, device: str | None, cache: Cache) -> None:
        super().__init__(name, device, cache)
        self._taps = taps

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides its outputs, the question aside."""
        return digest(self.model.revision, self.precision, self._taps and astuple(self._taps))

    def ask(self, questions: Iterable[Question]) -> dict[Question, VisionOutput]:
        keys = {question: self._key(question) for question in questions}
        found = self._through(
            {key: question for question, key in keys.items()},
            lambda network, asked: ((n, output.to_json()) for n, output in network.answer(asked)),
        )
        return {question: VisionOutput.from_json(found[key]) for question, key in keys.items()}

    def _key(self, question: Question) -> str:
        asked = (question.pixels, question.wording, astuple(question.prompt))
        return digest("vision output", self.identity, *asked)

    def _precisions(self) -> Sequence[Precision]:
        if not self._is_smolvlm():
            return (Precision.STORED,)
        if self._taps:  # the default model, the only one whose drift has been measured
            return Precision.BFLOAT16, Precision.INT8
        return (Precision.BFLOAT16,)

    def _load(self) -> "PackedModel | StockModel":
        from groundsight.models.local.networks.loading import Loader
        from groundsight.models.local.networks.packed import PackedModel
        from groundsight.models.local.networks.stock import StockModel

        loader = Loader(self.model, "a vision-language model", self._device, self.precision)
        if self._is_smolvlm() and any(loader.folder.glob("*.safetensors")):
            return PackedModel(loader, self._taps, self._cache)
        return StockModel(loader)

    def _is_smolvlm(self) -> bool:
        """Idefics3 itself shares the architecture, but has Llama 3's vocabulary and template."""
        config = self.model.config()
        is_family = config.get("model_type") in ("idefics3", "smolvlm")
        return is_family and config.get("text_config", {}).get("vocab_size") == 49_280
