"""The gate that fails when a run is significantly worse than an earlier one."""

from collections.abc import Sequence
from pathlib import Path

from groundsight.core.errors import InputError
from groundsight.core.results import (
    GateResult,
    Summary,
)
from groundsight.core.strict_json import Json
from groundsight.run.comparing.comparison import check_comparable, compare_runs
from groundsight.run.comparing.gates import gate
from groundsight.run.storage.folder import Run, mean_of
from groundsight.settings.gates import GateSettings


def open_baseline(
    settings: GateSettings, out: Path, metrics: Sequence[str], kind: str = "eval"
) -> Run | None:
    """Call it before any work: it refuses a baseline that could not gate this run."""
    if settings.baseline is None:
        if settings.baseline_metrics:
            raise InputError("--baseline-metrics needs --baseline")
        return None
    try:
        baseline = Run(settings.baseline)
        if baseline.path.resolve() == out.resolve():
            raise InputError(f"{settings.baseline} is this run's own folder; change --out")
        check_comparable(baseline, kind, metrics, settings.baseline_metrics)
        for _ in baseline.lines():
            pass
    except InputError as error:
        raise InputError(f"--baseline: {error}") from None
    return baseline


def against_baseline(run: Run, baseline: Run, metrics: Sequence[str] | None = None) -> Summary:
    """The run's summary once this gate is added."""
    comparison = compare_runs([baseline, run], metrics).summary
    found, name = comparison["runs"][0], comparison["baseline"]
    gates = [_gate(metric, change, name) for metric, change in found["metrics"].items()]
    # What cannot be compared must not pass for want of a number.
    gates += [
        gate("baseline", metric, False, f"{metric} has no record scored both here and in {name}")
        for metric in metrics or run.summary["metrics"]
        if metric not in found["metrics"] and _was_scored(baseline, metric, run, bool(metrics))
    ]
    if not gates:
        gates = [gate("baseline", "", False, f"no record is scored both here and in {name}")]
    notices = [f"Against the baseline: {warning}" for warning in found["warnings"]]
    if unpaired := [side["records"] for side in found["unpaired"].values() if side["records"]]:
        notices.append(f"Records with no partner, here or in the baseline: {sum(unpaired):,}.")
    return run.summary | {
        "gates": [it for it in run.summary["gates"] if it["gate"] != "baseline"] + gates,
        "notices": list(dict.fromkeys(run.summary["notices"] + notices)),
        "baseline": comparison,
    }


def _was_scored(baseline: Run, metric: str, run: Run, named: bool) -> bool:
    """A metric of the whole data set has a mean and no pairs; it is gated only by name."""
    before = mean_of(metric, baseline.summary)
    return named or (before is not None and run.summary["metrics"][metric]["mean"] is None)


def _gate(metric: str, change: Json, baseline: str) -> GateResult:
    loss = change["difference"] if change["lower_is_better"] else -change["difference"]
    undecided = change["verdict"] == "too few" and loss > 0
    found = f"it went from {change['before']:.3f} to {change['after']:.3f}"
    if undecided:
        found += f", and {change['clusters']} clusters are too few to call that chance"
    elif change["difference"]:
        found += f" (p = {change['adjusted_p_value']:.2g})"
    message = f"{metric} must not be significantly worse than in {baseline}; {found}"
    return gate("baseline", metric, change["verdict"] != "worse" and not undecided, message)
