"""Measures a judge against people's labels, and fits a calibration to them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from groundsight.core.errors import InputError
from groundsight.core.strict_json import Json
from groundsight.judges.base import Accuracy
from groundsight.judges.calibrated import AnswerCalibration, Calibration
from groundsight.stats.agreement import FIGURES, Ratings, reliability
from groundsight.stats.answer_rates import rates, verdict_shares
from groundsight.stats.calibration import cross_validated, fit_curve, fit_thresholds, folds
from groundsight.stats.intervals import Indices, Interval, cluster_bootstrap

_MISTAKES_KEPT = 50
_MOST_VALUES_OF_A_TAG = 30
_FEWEST_TO_FIT = 10


@dataclass(frozen=True, slots=True)
class Labelled:
    """An answer or a claim, with a person's verdict and the judge's. True means supported."""

    id: str
    text: str
    label: bool
    verdict: bool
    probability: float
    cluster: str
    tags: dict[str, str]
    domains: frozenset[str | None]


def agreement(items: Sequence[Labelled]) -> Json:
    wrong = [item for item in items if item.label != item.verdict]
    wrong.sort(key=lambda item: -abs(item.probability - item.label))
    return {
        **_figures(_ratings(items), items, draws=2000),
        "reliability": reliability(_ratings(items)) if items else [],
        "by_tag": {
            tag: {
                value: _figures(_ratings(group), group, draws=400)
                for value, group in sorted(groups.items())
            }
            for tag, groups in _by_tag(items).items()
        },
        "mistakes": len(wrong),
        "confident_mistakes": [
            {"id": item.id, "text": item.text, "label": item.label, "probability": item.probability}
            for item in wrong[:_MISTAKES_KEPT]
        ],
    }


def fit_calibration(
    items: Sequence[Labelled], claims: Sequence[Labelled], judge: dict[str, Any], source: str
) -> tuple[Calibration, Json]:
    """The calibration for `claims`, and figures on `items` that were held out while fitting."""
    ratings = _ratings(items)
    for label in (True, False):
        if len({item.cluster for item in items if item.label is label}) < _FEWEST_TO_FIT:
            raise InputError(
                f"fitting needs labels of each kind on at least {_FEWEST_TO_FIT} pictures or "
                f"questions, and too few are {str(label).lower()}"
            )
    if set(ratings.probabilities) <= {0.0, 0.5, 1.0}:
        raise InputError("this judge gives no probabilities, so there is nothing to fit")
    held_out = _figures(cross_validated(ratings, [item.cluster for item in items]), items, 2000)
    accuracy = Accuracy(
        held_out["figures"]["auc"]["value"],
        held_out["figures"]["balanced_accuracy"]["value"],
        len(items),
        f"your labels in {source}, cross-validated",
    )
    domains = sorted({domain for item in items for domain in item.domains}, key=str)
    curve = fit_curve(_ratings(claims))
    return Calibration(judge=judge, domains=domains, curve=curve, accuracy=accuracy), held_out


def fit_answers(
    items: Sequence[Labelled], right_failed: float, wrong_passed: float
) -> tuple[AnswerCalibration, Json]:
    """The thresholds for whole answers, and their rates on clusters that were held out."""
    ratings, clusters = _ratings(items), [item.cluster for item in items]
    shares = {}
    for fitted, held_out in folds(clusters):
        decide = fit_thresholds(ratings[fitted], right_failed, wrong_passed)
        for at in held_out:
            shares[at] = verdict_shares(decide(items[at].probability), items[at].label)
    found = AnswerCalibration(
        curve=fit_curve(ratings), thresholds=fit_thresholds(ratings, right_failed, wrong_passed)
    )
    return found, as_figures(rates([shares[at] for at in range(len(items))], clusters))


def as_figures(intervals: Mapping[str, Interval]) -> Json:
    return {
        name: {"value": it.value, "low": it.low, "high": it.high} for name, it in intervals.items()
    }


def _ratings(items: Sequence[Labelled]) -> Ratings:
    return Ratings(
        np.array([item.label for item in items], dtype=bool),
        np.array([item.verdict for item in items], dtype=bool),
        np.array([item.probability for item in items], dtype=float),
    )


def _figures(ratings: Ratings, items: Sequence[Labelled], draws: int) -> Json:
    def figure(name: str, rows: Indices) -> float | None:
        return FIGURES[name](ratings[rows])

    clusters = [item.cluster for item in items]
    true, false = ({it.cluster for it in items if it.label is label} for label in (True, False))
    resting_on = dict.fromkeys(("auc", "balanced_accuracy", "kappa"), min(len(true), len(false)))
    resting_on["unsupported_recall"] = len(false)
    resting_on["unsupported_precision"] = len({it.cluster for it in items if not it.verdict})
    intervals = {
        name: cluster_bootstrap(partial(figure, name), clusters, draws, resting_on.get(name))
        for name in FIGURES
    }
    return {
        "rows": len(items),
        "unsupported": int((~ratings.labels).sum()),
        "figures": as_figures(intervals),
    }


def _by_tag(items: Sequence[Labelled]) -> dict[str, dict[str, list[Labelled]]]:
    """A tag with a great many values names records rather than kinds of them, and is left out."""
    tags: dict[str, dict[str, list[Labelled]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        for tag, value in item.tags.items():
            tags[tag][value].append(item)
    return {tag: groups for tag, groups in tags.items() if len(groups) <= _MOST_VALUES_OF_A_TAG}
