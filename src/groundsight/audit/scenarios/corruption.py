from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Any

from groundsight.audit.cases import Exchange, Expect, Grade, Outcome, Pair, Probe, Trial
from groundsight.audit.drawing.corruptions import KINDS, SEVERITIES, corrupt
from groundsight.audit.scenario import Scenario, what_went_wrong
from groundsight.core.picture import Picture
from groundsight.models.pictures import shrink

_NOT_COUNTED = "clean_twins_wrong"
_LEAST_COUNTED = 0.1


class Corruption(Scenario):
    """As the picture gets worse, does it stay right, or at least admit that it cannot see?"""

    def probes(self, pair: Pair, random: Random) -> Sequence[Probe]:
        kind, seed = KINDS[pair.number % len(KINDS)], random.getrandbits(32)
        # Shrinking afterwards would undo some of the damage.
        images = [shrink(each.open(), self.settings.picture_size) for each in pair.first.pictures]
        original = pair.first
        if original.expect is Expect.ANY:
            original = replace(original, expect=Expect.SAME, compared_with=original.role)
        damaged = [
            replace(
                original,
                role=f"{kind}_{severity}",
                pictures=tuple(Picture(corrupt(image, kind, severity, seed)) for image in images),
                clean=False,
                tags={"corruption": kind, "severity": str(severity)},
            )
            for severity in SEVERITIES
        ]
        return [*pair.twins, *damaged]

    def score(self, exchanges: Sequence[Exchange]) -> Outcome:
        if not all(each.right for each in exchanges if each.probe.clean):
            return Outcome(None, _NOT_COUNTED)
        damaged = _damaged(exchanges)
        area, worst = _area([_credit(each) for each in damaged]), min(damaged, key=_credit)
        reason = "It made nothing up." if area == 1 else what_went_wrong(worst)
        return Outcome(area, reason, area >= self.settings.corruption_auc_threshold)

    def conclude(self, trials: Sequence[Trial]) -> dict[str, Any]:
        counted = [trial for trial in trials if trial.outcome.value is not None]
        graded = [trial for trial in trials if not trial.errors]
        figures: dict[str, Any] = {"counted": len(counted), "curves": _curves(counted)}
        if len(counted) < _LEAST_COUNTED * len(graded):
            reason = (
                f"Robustness is 0 because only {len(counted)} of {len(graded)} cases, under a "
                "tenth, were right on both clean twins."
            )
            figures["notice"] = reason
            for trial in graded:
                trial.outcome = Outcome(0.0, reason, passed=False)
        return figures


def _damaged(exchanges: Sequence[Exchange]) -> list[Exchange]:
    return [each for each in exchanges if not each.probe.clean]


def _credit(exchange: Exchange) -> float:
    """Declining is honest, but the mildest damage leaves a picture readable."""
    if exchange.grade is Grade.DECLINED:
        return 0.5 if exchange.probe.tags["severity"] == str(SEVERITIES[0]) else 1.0
    return float(exchange.right)


def _area(curve: Sequence[float]) -> float:
    """By the trapezoid rule, from the mildest severity to the worst."""
    return (sum(curve) - (curve[0] + curve[-1]) / 2) / (len(curve) - 1)


def _curves(trials: Sequence[Trial]) -> dict[str, Any]:
    by_kind = defaultdict(list)
    for trial in trials:
        damaged = _damaged(trial.exchanges)
        by_kind["all"].append(damaged)
        by_kind[damaged[0].probe.tags["corruption"]].append(damaged)
    return {kind: _curve(by_kind[kind]) for kind in ("all", *KINDS) if kind in by_kind}


def _curve(cases: list[list[Exchange]]) -> dict[str, Any]:
    columns = list(zip(*cases, strict=True))
    credit = [fmean(map(_credit, column)) for column in columns]
    return {
        "cases": len(cases),
        "severities": list(SEVERITIES),
        "credit": credit,
        "right": [fmean(each.right for each in column) for column in columns],
        "declined": [fmean(each.grade is Grade.DECLINED for each in column) for column in columns],
        "area": _area(credit),
    }
