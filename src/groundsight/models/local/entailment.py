"""Asks an entailment model whether premises imply claims, and remembers its answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from groundsight.core.strict_json import digest
from groundsight.models.local.base import LocalModel
from groundsight.models.local.hub import TEXT_MODEL
from groundsight.models.local.precision import Precision

if TYPE_CHECKING:
    from groundsight.models.local.networks.classifier import Classifier
    from groundsight.models.local.networks.pairs import PairReader

Pair = tuple[str, str]
"""A premise and a claim."""


@dataclass(frozen=True, slots=True, eq=False)
class Inference:
    """Log-odds of each outcome against the rest."""

    entailment: float
    contradiction: float | None
    """None from a model that tells only entailment from its lack."""


class EntailmentModel(LocalModel["Classifier | PairReader"]):
    def infer(self, pairs: Iterable[Pair]) -> dict[Pair, Inference]:
        keyed = {
            digest("entailment", self.model.revision, self.precision, *pair): pair for pair in pairs
        }
        found = self._through(keyed, lambda network, missing: network.run(missing))
        return {keyed[key]: Inference(*odds) for key, odds in found.items()}

    def _precisions(self) -> Sequence[Precision]:
        if self.name == TEXT_MODEL:  # the only one whose drift with integers has been measured
            return Precision.BFLOAT16, Precision.INT8
        return (Precision.BFLOAT16,)

    def _load(self) -> "Classifier | PairReader":
        from groundsight.models.local.networks.classifier import Classifier
        from groundsight.models.local.networks.loading import Loader
        from groundsight.models.local.networks.pairs import PairReader

        loader = Loader(self.model, "an entailment model", self._device, self.precision)
        return PairReader(loader) if self.name == TEXT_MODEL else Classifier(loader)
