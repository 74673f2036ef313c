"""Whether a run passes the limits that the user set. What could not be tested does not pass."""

from collections.abc import Mapping

from groundsight.core.errors import InputError, unknown_name
from groundsight.core.results import GateResult, MetricSummary, Summary
from groundsight.core.score import Reason

LEAST_COVERAGE = 0.5
"""With no `--min-coverage`, a gate needs this share of the scores that there should be."""
_LOSSES = {*Reason, "no_answer"}
"""The other reasons, such as `no_references`, mean that a metric does not apply to the record."""


def check_gates(
    summary: Summary, fail_under: Mapping[str, float], min_coverage: float | None
) -> list[GateResult]:
    metrics = summary["metrics"]
    for name in fail_under:
        if name not in metrics:
            raise InputError(f"this run has no such score: {unknown_name('metric', name, metrics)}")
    gates = [_floor(name, metrics[name], least) for name, least in fail_under.items()]
    if min_coverage is None:
        gates += filter(None, (_mostly_lost(name, metrics[name]) for name in fail_under))
    else:
        gates += [_coverage(name, metrics[name], min_coverage) for name in fail_under or metrics]
        if all(it["passed"] for it in gates) and summary["errors"]["records"]:
            gates.append(_few_errors(summary, min_coverage))
    return gates


def gate(kind: str, metric: str, passed: bool, message: str) -> GateResult:
    return {"gate": kind, "metric": metric, "passed": passed, "message": message}


def reaches(value: float, least: float) -> bool:
    """A mean such as 0.7 must not fail a limit of 0.7 over the last bit of a float."""
    return value >= least - 1e-12


def _floor(name: str, metric: MetricSummary, least: float) -> GateResult:
    mean = metric["mean"]
    found = "no record was scored" if mean is None else f"it is {mean:.4g}"
    if mean is not None and metric["unscored"]:
        reasons = (f"{count:,} {why.replace('_', ' ')}" for why, count in metric["reasons"].items())
        found += f", leaving out {metric['unscored']:,} unscored ({', '.join(reasons)})"
    passed = mean is not None and reaches(mean, least)
    return gate("fail_under", name, passed, f"{name} must be at least {least:g}; {found}")


def _coverage(name: str, metric: MetricSummary, least: float) -> GateResult:
    share = metric["scored"] / max(metric["scored"] + metric["unscored"], 1)
    message = f"{name} must score at least {least:.0%} of the records; it scored {share:.1%}"
    return gate("min_coverage", name, reaches(share, least), message)


def _mostly_lost(name: str, metric: MetricSummary) -> GateResult | None:
    scored = metric["scored"]
    due = scored + sum(count for why, count in metric["reasons"].items() if why in _LOSSES)
    if not scored or reaches(scored / due, LEAST_COVERAGE):
        return None
    message = (
        f"{name} must score at least {LEAST_COVERAGE:.0%} of the records, unless --min-coverage "
        f"allows fewer; it scored {scored:,} of {due:,}"
    )
    return gate("min_coverage", name, False, message)


def _few_errors(summary: Summary, least: float) -> GateResult:
    """An answer on which the judge failed in part has a score, and still was not all tested."""
    broken, records = summary["errors"]["records"], summary["records"]
    message = f"at least {least:.0%} of the records must have no error; {broken} of {records} have"
    return gate("min_coverage", "errors", reaches(1 - broken / records, least), message)
