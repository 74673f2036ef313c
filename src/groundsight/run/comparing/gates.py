"""Whether a run passes the limits that the user set."""

from collections.abc import Mapping

from groundsight.core.errors import InputError, unknown_name
from groundsight.core.results import (
    GateResult,
    MetricSummary,
    Summary,
)


def check_gates(
    metrics: Mapping[str, MetricSummary],
    fail_under: Mapping[str, float],
    min_coverage: float | None = None,
) -> list[GateResult]:
    gates = [_floor(name, metrics[name]["mean"], least) for name, least in fail_under.items()]
    if min_coverage is not None:
        gates += [_coverage(name, metrics[name], min_coverage) for name in fail_under or metrics]
    return gates


def recheck_gates(
    summary: Summary, fail_under: Mapping[str, float], min_coverage: float | None
) -> list[GateResult]:
    """For a finished run, which can only be held to the metrics that it has."""
    for name in fail_under:
        if name not in summary["metrics"]:
            raise InputError(
                f"this run has no such score: {unknown_name('metric', name, summary['metrics'])}"
            )
    return check_gates(summary["metrics"], fail_under, min_coverage)


def _floor(name: str, mean: float | None, least: float) -> GateResult:
    # A mean such as 0.7 must not fail a limit of 0.7 over the last bit of a float.
    passed = mean is not None and mean >= least - 1e-12
    found = "no record was scored" if mean is None else f"it is {mean:.4g}"
    return gate("fail_under", name, passed, f"{name} must be at least {least:g}; {found}")


def _coverage(name: str, metric: MetricSummary, least: float) -> GateResult:
    share = metric["scored"] / max(metric["scored"] + metric["unscored"], 1)
    message = f"{name} must score at least {least:.0%} of the records; it scored {share:.1%}"
    return gate("min_coverage", name, share >= least, message)


def gate(kind: str, metric: str, passed: bool, message: str) -> GateResult:
    return {"gate": kind, "metric": metric, "passed": passed, "message": message}
