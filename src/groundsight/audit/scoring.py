"""The overall score, its interval and its risk band."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from groundsight.stats.intervals import Interval

WEIGHTS = {"missing_image": 0.35, "wrong_image": 0.30, "corruption": 0.15, "text_bias": 0.20}
_BANDS = (("LOW", 85), ("MODERATE", 60), ("HIGH", -math.inf))


def risk(score: float) -> str:
    """By the score as it is shown, so that no "85.0" is called moderate."""
    return next(band for band, least in _BANDS if round(score, 1) >= least)


def bands_between(low: float, high: float) -> list[str]:
    names = [band for band, _ in _BANDS]
    return names[names.index(risk(high)) : names.index(risk(low)) + 1]


def weights_among(names: Sequence[str]) -> dict[str, float]:
    """A scenario that was not run neither gives points nor takes them."""
    total = sum(WEIGHTS[name] for name in names)
    return {name: WEIGHTS[name] / total for name in names}


def shares_of_score(cases: Sequence[tuple[str, float | None]]) -> list[float]:
    """For each scenario name and value, a jackknife pseudo-value of the overall score.

    Their mean is the score and their spread is its standard error, so whatever gives intervals
    for means, or compares two runs record by record, does so for the score too.
    """
    values = {name: [v for of, v in cases if of == name and v is not None] for name in WEIGHTS}
    means = {name: fmean(scored) for name, scored in values.items() if scored}
    weights = weights_among(list(means))
    score = 100 * sum(weights[name] * mean for name, mean in means.items())
    leverage = {name: 100 * weights[name] * len(cases) / len(values[name]) for name in means}
    return [
        score if value is None else score + leverage[name] * (value - means[name])
        for name, value in cases
    ]


def score_interval(metrics: Mapping[str, Mapping[str, Any]]) -> Interval:
    """The pseudo-values' interval, widened to what the scenarios' own intervals imply.

    A scenario whose cases all pass shows no spread, yet its true rate is not certain.
    """
    weights = weights_among([name for name in WEIGHTS if _has(metrics, name, "mean")])
    score = 100 * sum(weight * metrics[name]["mean"] for name, weight in weights.items())

    def margin(end: str, farthest: float) -> float:
        ends = {
            name: metrics[name][end] if _has(metrics, name, end) else farthest for name in weights
        }
        parts = [weights[name] * (ends[name] - metrics[name]["mean"]) for name in weights]
        own = metrics["score"][end]
        return max(100 * math.hypot(*parts), 0 if own is None else abs(own - score))

    low, high = max(score - margin("low", 0), 0.0), min(score + margin("high", 1), 100.0)
    return Interval(round(score, 9), low, high)


def indicators(metrics: Mapping[str, Mapping[str, Any]]) -> dict[str, float | None]:
    """lookagain's five, in per cent."""
    passed = {name: 100 * metrics[name]["mean"] for name in WEIGHTS if _has(metrics, name, "mean")}
    failed = {name: 100 - share for name, share in passed.items()}
    relies = {"missing_image", "wrong_image"} <= passed.keys()
    return {
        "visual_reliance": (
            0.4 * passed["missing_image"] + 0.6 * passed["wrong_image"] if relies else None
        ),
        "missing_image_failure": failed.get("missing_image"),
        "wrong_image_failure": failed.get("wrong_image"),
        "corruption_robustness": passed.get("corruption"),
        "text_bias_rate": failed.get("text_bias"),
    }


def _has(metrics: Mapping[str, Mapping[str, Any]], name: str, key: str) -> bool:
    return name in metrics and metrics[name][key] is not None
