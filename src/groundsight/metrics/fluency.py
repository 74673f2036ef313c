"""MAUVE: do the answers, as a whole, read like the references?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from groundsight.core.errors import import_extra
from groundsight.core.score import Reason, Score
from groundsight.core.strict_json import digest
from groundsight.metrics.base import Aggregate, Asking, metric
from groundsight.metrics.case import Case
from groundsight.metrics.correctness import NO_REFERENCES
from groundsight.metrics.measurement import Measurement
from groundsight.models.local import hub
from groundsight.text import strip_citations

_TOKENS = 512
_FEW_ANSWERS = 1000
"""MAUVE has one bin for every ten texts, and few bins cannot tell two distributions apart."""


@dataclass(frozen=True)
class Features(Measurement):
    """A language model's last hidden state after it has read a text, as float32 bytes."""

    text: str
    model: hub.Pretrained
    device: str | None

    @property
    def key(self) -> str:
        return digest("last hidden state", self.model.revision, _TOKENS, self.text)

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, bytes]]:
        from groundsight.models.local.networks.last_states import last_states

        texts = [features.text for features in batch]
        yield from enumerate(last_states(batch[0].model, texts, _TOKENS, batch[0].device))


def _compare(pairs: Sequence[tuple[bytes, bytes]]) -> Score:
    if len(pairs) < 2:
        return Score.unscored("too_few_answers")
    references, answers = (
        np.stack([np.frombuffer(state, np.float32) for state in side])
        for side in zip(*pairs, strict=True)
    )
    found = import_extra("mauve", "mauve").compute_mauve(references, answers)
    details: dict[str, object] = {"bins": found.num_buckets}
    if len(pairs) < _FEW_ANSWERS:
        details["notice"] = (
            f"{len(pairs):,} answers are a small sample. Below {_FEW_ANSWERS:,} the figure is "
            "rough and tends to be too high; compare only runs of equal size."
        )
    # For equal histograms the curve's points tie, and the library's area comes out as 0.75.
    is_equal = np.array_equal(found.p_hist, found.q_hist)
    return Score(1.0 if is_equal else min(float(found.mauve), 1.0), details=details)


@metric(
    fields=("answer", "references"),
    aggregate=Aggregate(_compare, resample=False),
    by_default=False,
    source="MAUVE, as MAVIS uses it",
)
def mauve(case: Case) -> Asking[tuple[bytes, bytes] | Score]:
    """How close the answers' distribution is to the first references', each read after its
    question by `--mauve-model`, to 512 tokens. It needs the `mauve` extra, and warns on small
    samples."""
    model = _model(case.settings.mauve_model)
    if not case.references:
        return Score.unscored(NO_REFERENCES)
    if not case.prose:
        return Score.unscored(Reason.EMPTY_ANSWER)
    question = case.record.question or ""
    texts = [f"{question} {text}" for text in (strip_citations(case.references[0]), case.prose)]
    reference, answer = yield [
        Features(" ".join(text.replace("**", "").split()), model, case.settings.device)
        for text in texts
    ]
    return reference, answer


@cache
def _model(name: str) -> hub.Pretrained:
    import_extra("mauve", "mauve")  # fails before any text is read
    return hub.find(name)
