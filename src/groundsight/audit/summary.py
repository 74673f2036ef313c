"""What an audit adds to a run's summary."""

import inspect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from groundsight.audit.cases import Trial
from groundsight.audit.results import lacks_truth
from groundsight.audit.scenario import Scenario
from groundsight.audit.scoring import WEIGHTS, bands_between, indicators, risk
from groundsight.core.results import (
    MetricSummary,
)
from groundsight.core.strict_json import Json


def scenario_summary(name: str, scenario: Scenario, trials: Sequence[Trial], extra: Json) -> Json:
    verdicts = Counter(trial.outcome.passed for trial in trials)
    return {
        "about": " ".join(inspect.cleandoc(type(scenario).__doc__ or "").split()),
        "weight": WEIGHTS.get(name),
        "cases": len(trials),
        "passed": verdicts[True],
        "failed": verdicts[False],
        "by_similarity": sum(map(lacks_truth, trials)),
        **extra,
    }


def verdict(metrics: Mapping[str, MetricSummary], trials: Sequence[Trial]) -> Json:
    overall: Mapping[str, Any] = metrics.get("score", dict.fromkeys(("mean", "low", "high")))
    is_whole = WEIGHTS.keys() <= metrics.keys()
    failures = Counter(
        trial.case.category
        for trial in trials
        if trial.outcome.passed is False and trial.case.category and trial.case.scenario in WEIGHTS
    )
    methods = Counter(it.method for trial in trials for it in trial.exchanges if not it.error)
    return {
        "score": overall["mean"],
        "low": overall["low"],
        "high": overall["high"],
        "risk": risk(overall["mean"]) if is_whole else None,
        "bands": bands_between(overall["low"], overall["high"]) if is_whole else [],
        "indicators": indicators(metrics),
        "risk_categories": dict(failures.most_common()),
        "graded_by": dict(methods.most_common()),
    }


def notices(audit: Json, trials: Sequence[Trial]) -> list[str]:
    scenarios = audit["scenarios"]
    found = [it["notice"] for it in scenarios.values() if "notice" in it]
    if len(audit["bands"]) > 1:
        span = f"{audit['bands'][0]} to {audit['bands'][-1]}"
        count = "two" if len(audit["bands"]) == 2 else "three"
        found.append(
            f"The score's interval spans {count} bands, {span}; more cases would narrow it."
        )
    absent = [name for name in WEIGHTS if name not in scenarios]
    if absent and audit["score"] is not None:
        found.append(
            f"The score is partial and has no risk band: with no cases of {', '.join(absent)}, "
            "it weighs the other scenarios alone."
        )
    if compared := sum(it["by_similarity"] for it in scenarios.values()):
        found.append(
            f"{compared:,} cases have no known answer, so they were graded by the similarity of "
            "answers, which shows that a model is consistent and not that it is right."
        )
    if empty := sum(not it.reply and not it.error for trial in trials for it in trial.exchanges):
        found.append(f"{empty:,} replies were empty, and count as wrong.")
    if cut := sum(it.cut_off for trial in trials for it in trial.exchanges):
        found.append(
            f"{cut:,} replies were cut off at the token limit, and graded as they stood; "
            "--max-tokens raises the limit."
        )
    return found
