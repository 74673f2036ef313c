"""The limits that a user can set on an audit."""

from collections.abc import Collection

from groundsight.audit.scoring import WEIGHTS, indicators
from groundsight.core.errors import InputError, unknown_name
from groundsight.core.results import (
    GateResult,
    MetricSummary,
    Summary,
)
from groundsight.run.comparing.gates import check_gates
from groundsight.settings.audit import AuditSettings

_SCORE = ("score", "lookagain_score")
_IN_PER_CENT = (*_SCORE, "visual_reliance", "corruption_robustness")
_UNSCORED = MetricSummary(
    mean=None, low=None, high=None, scored=0, unscored=1, reasons={}, clusters=0
)


def metric_names(scenarios: Collection[str]) -> list[str]:
    overall = ["score", "clean_accuracy"] if WEIGHTS.keys() & set(scenarios) else []
    return [*overall, *scenarios]


def refuse_idle_gates(settings: AuditSettings, scenarios: Collection[str]) -> None:
    """A limit that could never be met, or never be missed, is a mistake."""
    names = metric_names(scenarios)
    known = [*names, *(_IN_PER_CENT[1:] if "score" in names else ())]
    for name, least in settings.fail_under.items():
        if name not in known:
            raise InputError(f"--fail-under: {unknown_name('metric', name, known)}")
        if name in _IN_PER_CENT and 0 < least < 1:
            raise InputError(f"--fail-under: {name} runs from 0 to 100; write {100 * least:g}")
        if name not in _IN_PER_CENT and least > 1:
            raise InputError(f"--fail-under: {name} runs from 0 to 1; write {least / 100:g}")


def audit_gates(summary: Summary, settings: AuditSettings) -> list[GateResult]:
    metrics = summary["metrics"]
    overall = metrics.get("score", _UNSCORED)
    values = indicators(metrics) | dict.fromkeys(_SCORE, overall["mean"])
    # A limit is held against the figure that the reports show.
    shown = {name: value and round(value, 1) for name, value in values.items()}
    gated: dict[str, MetricSummary] = {
        name: overall | {"mean": shown.get(name)}
        for name in settings.fail_under
        if name in _IN_PER_CENT or name not in metrics
    }
    held = summary | {"metrics": metrics | gated}
    return check_gates(held, settings.fail_under, settings.min_coverage)
