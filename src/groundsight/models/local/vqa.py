"""Puts short questions to a model for visual question answering, and remembers its replies."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest
from groundsight.models.local.base import LocalModel
from groundsight.models.local.precision import Precision
from groundsight.text.english import BASIC_COLOURS

if TYPE_CHECKING:
    from groundsight.models.local.networks.blip import Blip

Asked = tuple[Picture, str]
Logits = Mapping[str, float]
"""For each of `ANSWERS`, as the first word of the reply."""

NUMBERS = tuple(map(str, range(21)))
ANSWERS = ("yes", "no", *NUMBERS, "many", *sorted(BASIC_COLOURS))


class VqaModel(LocalModel["Blip"]):
    def ask(self, questions: Iterable[Asked]) -> dict[Asked, Logits]:
        method = digest(self.model.revision, self.precision, ANSWERS)
        keys = {it: digest("short answer", method, it[0].digest, it[1]) for it in questions}
        found = self._through(
            {key: it for it, key in keys.items()}, lambda network, missing: network.answer(missing)
        )
        return {it: dict(zip(ANSWERS, found[key], strict=True)) for it, key in keys.items()}

    def _precisions(self) -> Sequence[Precision]:
        return Precision.BFLOAT16, Precision.INT8

    def _load(self) -> "Blip":
        from groundsight.models.local.networks.blip import Blip
        from groundsight.models.local.networks.loading import Loader

        loader = Loader(self.model, "a BLIP model", self._device, self.precision)
        return Blip(loader.checkpoint(), ANSWERS)
