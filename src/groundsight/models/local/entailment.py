"""Asks an entailment model whether premises imply claims, and remembers its answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from groundsight.core.strict_json import digest
from groundsight.models.local.arrays import Numbers, from_text, nothing
from groundsight.models.local.base import LocalModel
from groundsight.models.local.hub import TEXT_MODEL
from groundsight.models.local.precision import Precision

if TYPE_CHECKING:
    from groundsight.models.local.networks.classifier import Classifier

Pair = tuple[str, str]
"""A premise and a claim."""


@dataclass(frozen=True, slots=True, eq=False)
class Inference:
    """Log-odds of each outcome against the rest."""

    entailment: float
    contradiction: float | None
    """None from a model that tells only entailment from its lack."""
    state: Numbers = field(default_factory=nothing)
    """The hidden state that is about to classify, then the claim's mean one; each of length 1."""


class EntailmentModel(LocalModel["Classifier"]):
    def infer(self, pairs: Iterable[Pair]) -> dict[Pair, Inference]:
        keyed = {
            digest("inference", self.model.revision, self.precision, *pair): pair for pair in pairs
        }
        found = self._through(keyed, lambda network, missing: network.run(missing))
        return {
            keyed[key]: Inference(entailment, contradiction, from_text(state))
            for key, ((entailment, contradiction), state) in found.items()
        }

    def _precisions(self) -> Sequence[Precision]:
        if self.name == TEXT_MODEL:  # the only one whose drift with integers has been measured
            return Precision.BFLOAT16, Precision.INT8
        return (Precision.BFLOAT16,)

    def _load(self) -> "Classifier":
        from groundsight.models.local.networks.classifier import Classifier
        from groundsight.models.local.networks.loading import Loader

        return Classifier(Loader(self.model, "an entailment model", self._device, self.precision))
