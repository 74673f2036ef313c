"""Any judge, with its probabilities and threshold fitted to the user's own labels."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from groundsight.core import strict_json
from groundsight.core.check import Assessment, Check, Judged, Kind, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure, InputError
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Accuracy, Judge
from groundsight.stats.calibration import Curve, Thresholds, logit

_CLOSE_LOGITS = 0.5
_BEFORE = "before_calibration"
_ANY_DOMAIN = "evidence like that of your labels"


class AnswerCalibration(BaseModel):
    curve: Curve
    thresholds: Thresholds
    """On the judge's own probability, before the curve."""


class Calibration(BaseModel):
    """The file that `check-judge --fit` writes."""

    format: Literal[1] = 1
    judge: dict[str, Any]
    """The signature of the judge that it was fitted for."""
    domains: list[str | None]
    """The kinds of evidence among the labels. Verdicts on any other kind are left as they are."""
    curve: Curve
    """For claims."""
    answers: AnswerCalibration | None = None
    """Absent where claims alone were labelled."""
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
        fitted: dict[str, Any] = asdict(self._calibration.curve)
        if answers := self._calibration.answers:
            fitted["answers"] = answers.model_dump()
        return {**self._judge.signature(), "fitted_calibration": fitted}

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        for position, verdict in self._judge.decide(checks):
            is_support = checks[position].kind is Kind.SUPPORT
            fitted = is_support and verdict.domain in self._calibration.domains
            yield position, self._calibrate(verdict) if fitted else verdict

    def assess(self, judged: Judged) -> Assessment:
        own = [(check, _uncalibrated(verdict)) for check, verdict in judged]
        found, answers = self._judge.assess(own), self._calibration.answers
        is_fitted = [_BEFORE in verdict.details for _, verdict in judged]
        if not any(is_fitted):
            return found
        if not answers or not all(is_fitted) or found.probability is None:
            return super().assess(judged)
        decision = answers.thresholds(found.probability)
        return Assessment(decision, float(answers.curve(found.probability)))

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
        is_supported = probability >= curve.threshold
        was_supported = verdict.status is Status.SUPPORTED
        failing = Status.UNSUPPORTED if was_supported else verdict.status
        before = {
            it: getattr(verdict, it) for it in ("status", "probability", "close_call", "domain")
        }
        return replace(
            verdict,
            status=Status.SUPPORTED if is_supported else failing,
            probability=probability,
            close_call=abs(margin) < _CLOSE_LOGITS,
            domain=verdict.domain or _ANY_DOMAIN,
            details=verdict.details | {_BEFORE: before},
            reason=verdict.reason if is_supported == was_supported else None,
        )


def _uncalibrated(verdict: Verdict) -> Verdict:
    before: Any = verdict.details.get(_BEFORE)
    return replace(verdict, **before) if before else verdict


def _as_stored(signature: dict[str, Any]) -> Any:
    return json.loads(strict_json.dumps(signature))
