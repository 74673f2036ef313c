"""Reads claims beside chunks of evidence, and scores each token with linear probes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from groundsight.core.claim import Span
from groundsight.core.strict_json import digest
from groundsight.models.local.arrays import Numbers, from_text, to_text
from groundsight.models.local.base import LocalModel
from groundsight.models.local.precision import Precision

if TYPE_CHECKING:
    from groundsight.models.local.networks.shared_evidence import SharedEvidence

Asked = tuple[str, tuple[str, ...]]
"""A claim, and the chunks that it is read beside."""


@dataclass(frozen=True, slots=True, eq=False)
class TokenScores:
    spans: list[Span]
    tokens: Numbers
    """A row for each of the claim's tokens, and a column for each probe."""
    summary: Numbers
    """The same for the token that classifies the whole claim."""
    contradiction: float
    """The model's own log-odds."""

    def pooled(self, spans: Iterable[Span]) -> Numbers:
        """The mean row of the tokens in each span."""
        starts, ends = np.array(self.spans).reshape(-1, 2).T
        within = np.array([(starts < end) & (ends > start) for start, end in spans], np.float32)
        return np.asarray(within @ self.tokens / np.maximum(within.sum(1, keepdims=True), 1))


class WordReader(LocalModel["SharedEvidence"]):
    def read(self, asked: Iterable[Asked], probes: Numbers | None) -> dict[Asked, TokenScores]:
        """Without `probes` it gives the whole states, to which probes are fitted."""
        method = digest(self.model.revision, self.precision, probes is None or to_text(probes))
        keyed = {digest("token scores", method, *each): each for each in asked}
        found = self._through(keyed, lambda network, missing: network.run(missing, probes))
        scores = {}
        for key, (spans, numbers, contradiction) in found.items():
            rows = from_text(numbers).reshape(len(spans) + 1, -1)
            scores[keyed[key]] = TokenScores(spans, rows[1:], rows[0], contradiction)
        return scores

    def _precisions(self) -> tuple[Precision, ...]:
        return Precision.BFLOAT16, Precision.INT8

    def _load(self) -> "SharedEvidence":
        from groundsight.models.local.networks.loading import Loader
        from groundsight.models.local.networks.shared_evidence import SharedEvidence

        return SharedEvidence(Loader(self.model, "a DeBERTa model", self._device, self.precision))
