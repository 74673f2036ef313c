"""Any judge, with its probabilities and threshold fitted to the user's own labels."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from groundsight.core import strict_json
from groundsight.core.check import Check, Kind, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure, InputError
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Accuracy, Judge
from groundsight.stats.calibration import Curve, logit

_CLOSE_LOGITS = 0.5
_ANY_DOMAIN = "evidence like that of your labels"


class Calibration(BaseModel):
    """The file that `check-judge --fit` writes."""

    format: Literal[1] = 1
    judge: dict[str, Any]
    """The signature of the judge that it was fitted for."""
    domains: list[str | None]
    """The kinds of evidence among the labels. Verdicts on any other kind are left as they are."""
    curve: Curve
    accuracy: Accuracy
    """Cross-validated."""


class CalibratedJudge(Judge):
    def __init__(self, judge: Judge, path: Path) -> None:
        try:
            self._calibration = Calibration.model_validate_json(path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot read the calibration {path}: {error.strerror}") from error
        except ValidationError:
            raise InputError(f"{path} is not a calibration that this version reads") from None
        then, now = self._calibration.judge, _as_stored(judge.signature())
        if then.get("name") != now.get("name"):
            raise InputError(
                f"{path} was fitted for another judge ({then.get('name')}); "
                "fit it again with check-judge --fit"
            )
        self._path, self._fits = path, then == now
        self._judge = judge
        self.kinds, self.modalities, self.threads = judge.kinds, judge.modalities, judge.threads

    def signature(self) -> dict[str, Any]:
        return {**self._judge.signature(), "fitted_calibration": asdict(self._calibration.curve)}

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        for position, verdict in self._judge.decide(checks):
            is_support = checks[position].kind is Kind.SUPPORT
            fitted = is_support and verdict.domain in self._calibration.domains
            yield position, self._calibrate(verdict) if fitted else verdict

    def estimate(self, checks: Sequence[Check]) -> Estimate:
        return self._judge.estimate(checks)

    def split_claims(
        self, answers: Sequence[tuple[str, Sequence[Claim]]]
    ) -> list[list[Claim] | Failure]:
        return self._judge.split_claims(answers)

    def estimate_split(self, answers: Sequence[tuple[str, Sequence[Claim]]]) -> Estimate:
        return self._judge.estimate_split(answers)

    def accuracy(self) -> Mapping[str, Accuracy]:
        if not self._fits:
            return {}
        domains = (domain or _ANY_DOMAIN for domain in self._calibration.domains)
        return {**self._judge.accuracy(), **dict.fromkeys(domains, self._calibration.accuracy)}

    def usage(self) -> dict[str, Any]:
        return self._judge.usage()

    def notices(self) -> list[str]:
        stale = (
            f"The calibration {self._path} was fitted for another version of this judge. It was "
            "applied, but may no longer fit; fit it again with check-judge --fit."
        )
        return self._judge.notices() + ([] if self._fits else [stale])

    def parts(self) -> Sequence[Judge]:
        return (self._judge,)

    def close(self) -> None:
        self._judge.close()

    def _calibrate(self, verdict: Verdict) -> Verdict:
        if verdict.probability is None:
            return verdict
        curve = self._calibration.curve
        probability = float(curve(verdict.probability))
        margin = float(logit(probability) - logit(curve.threshold))
        failing = Status.UNSUPPORTED if verdict.status is Status.SUPPORTED else verdict.status
        return replace(
            verdict,
            status=Status.SUPPORTED if probability >= curve.threshold else failing,
            probability=probability,
            close_call=abs(margin) < _CLOSE_LOGITS,
            domain=verdict.domain or _ANY_DOMAIN,
        )


def _as_stored(signature: dict[str, Any]) -> Any:
    return json.loads(strict_json.dumps(signature))
