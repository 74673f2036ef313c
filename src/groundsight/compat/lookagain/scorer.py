from typing import Any

from groundsight.audit.scoring import WEIGHTS, indicators, weights_among
from groundsight.compat.lookagain.scenarios.base import TestResult, aggregate_risk_categories
from groundsight.core.errors import InputError
from groundsight.report.lookagain import scores_of

__all__ = ["WEIGHTS", "aggregate_risk_categories", "compute_lookagain_score"]


def compute_lookagain_score(
    missing_image_results: list[TestResult],
    wrong_image_results: list[TestResult],
    corruption_results: list[TestResult],
    text_bias_results: list[TestResult],
    corruption_score: float,
) -> dict[str, Any]:
    """A scenario with no results is left out of the score, and is not taken as perfect."""
    given = (missing_image_results, wrong_image_results, corruption_results, text_bias_results)
    counts = {}
    for name, results in zip(WEIGHTS, given, strict=True):
        passed = sum(result.passed for result in results)
        counts[name] = {"cases": len(results), "passed": passed, "failed": len(results) - passed}
    means = {name: it["passed"] / it["cases"] for name, it in counts.items() if it["cases"]}
    if corruption_results or corruption_score:
        means["corruption"] = corruption_score / 100
    if not means:
        raise InputError("there are no results to score")
    score = 100 * sum(weight * means[name] for name, weight in weights_among(list(means)).items())
    figures = indicators({name: {"mean": mean} for name, mean in means.items()})
    scores = scores_of({"score": score, "indicators": figures, "scenarios": counts})
    return {**scores.pop("indicators"), **scores}
