"""The judge that asks how alike a claim and a picture are to a CLIP or SigLIP model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from groundsight.cache import Cache
from groundsight.core.check import Check, Ground, Modality, Status, Verdict
from groundsight.core.errors import Failure, RecordError
from groundsight.core.picture import Picture
from groundsight.judges.base import Accuracy, Judge, ReadingJudge
from groundsight.models.local.dual_encoder import DEFAULT_MODEL, DualEncoder
from groundsight.settings.judging import JudgeSettings
from groundsight.text.absence import as_presence, states_absence

RAW = "similarity"
"""The key, in a verdict's details, of (cosine + 1) / 2 for the text as it was written."""
_DOMAIN = "pictures"
_CHECKS_A_BATCH = 32
_CLOSE = 0.1

# The slope and intercept from a cosine to the log-odds of support: see benchmarks/similarity.py.
_FITTED = {DEFAULT_MODEL: (19.3, -1.35)}
_MEASURED = {DEFAULT_MODEL: Accuracy(0.57, 0.54, 180, "SugarCrepe and FaithScore, by people")}
# CLIP has no threshold of its own. This one, a cosine of 0.25, is a guess until --calibration.
_GUESSED = (40.0, -10.0)


def build(argument: str | None, settings: JudgeSettings, cache: Cache) -> Judge:
    return SimilarityJudge(DualEncoder(argument, cache, settings.device), cache)


class SimilarityJudge(ReadingJudge):
    """A claim too long for the model is read in parts, and its least supported part decides.

    These models do not read "no", so an absence is judged by its opposite, in every picture.
    """

    modalities = frozenset({Modality.IMAGE})

    def __init__(self, encoder: DualEncoder, cache: Cache) -> None:
        super().__init__(cache)
        self._encoder = encoder

    def signature(self) -> dict[str, Any]:
        return {"name": f"similarity:{self._encoder.name}", **self._encoder.signature()}

    def identity(self, check: Check) -> Any:
        pictures = [picture.digest for picture in _pictures(check)]
        return [RAW, self._encoder.signature(), check.claim, as_presence(check.claim), pictures]

    def read(self, checks: Sequence[Check]) -> Iterator[tuple[int, Any]]:
        for start in range(0, len(checks), _CHECKS_A_BATCH):
            batch = checks[start : start + _CHECKS_A_BATCH]
            parts = [self._parts(check.claim) for check in batch]
            texts = list({text: None for part in parts for text in (*part[0], *part[1])})
            vectors = dict(zip(texts, self._encoder.embed_texts(texts), strict=True))
            for position, (check, (windows, opposite)) in enumerate(
                zip(batch, parts, strict=True), start
            ):
                try:
                    pictures = self._encoder.embed_pictures(_pictures(check))
                except RecordError as error:
                    yield position, Failure(str(error))
                    continue
                yield (
                    position,
                    {
                        "windows": windows,
                        "cosines": [(pictures @ vectors[text]).tolist() for text in windows],
                        "opposite": [(pictures @ vectors[text]).tolist() for text in opposite],
                        "own_logit": self._encoder.own_logit(),
                    },
                )

    def verdict(self, check: Check, reading: Any) -> Verdict:
        cosines, windows = np.array(reading["cosines"]), reading["windows"]
        whole = np.average(cosines, axis=0, weights=[len(text) or 1 for text in windows]).max()
        details: dict[str, object] = {RAW: float(np.clip((whole + 1) / 2, 0, 1))}
        slope, intercept = _FITTED.get(self._encoder.name) or reading["own_logit"] or _GUESSED
        chances = 1 / (1 + np.exp(-(slope * np.array(reading["opposite"] or cosines) + intercept)))
        weakest = int(chances.max(axis=1).argmin())
        piece = int(chances[weakest].argmax())
        probability = float(chances[weakest, piece])
        if reading["opposite"]:
            probability = 1 - probability
        elif states_absence(check.claim):
            reason = "a similarity model cannot read this negation"
            return Verdict(Status.UNCHECKED, reason=reason, details=details)
        elif len(windows) > 1:
            details |= {"parts": len(windows), "weakest_part": windows[weakest]}
        return Verdict(
            Status.SUPPORTED if probability >= 0.5 else Status.UNSUPPORTED,
            probability,
            close_call=abs(probability - 0.5) < _CLOSE,
            grounds=(Ground(piece),),
            domain=_DOMAIN,
            details=details,
        )

    def accuracy(self) -> Mapping[str, Accuracy]:
        measured = _MEASURED.get(self._encoder.name)
        return {_DOMAIN: measured} if measured else {}

    def close(self) -> None:
        self._encoder.close()

    def _parts(self, claim: str) -> tuple[list[str], list[str]]:
        opposite = as_presence(claim)
        return self._encoder.windows(claim), [opposite] if opposite else []


def _pictures(check: Check) -> list[Picture]:
    return [piece.picture for piece in check.evidence if piece.picture]
