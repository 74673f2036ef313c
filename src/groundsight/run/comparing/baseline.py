"""The gate that fails when a run is significantly worse than an earlier one."""

from collections.abc import Sequence
from pathlib import Path

from groundsight.core.errors import InputError
from groundsight.core.results import GateResult, Summary
from groundsight.run.comparing.comparison import check_comparable, compare_runs
from groundsight.run.storage.folder import Run, verify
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
        verify(baseline)
    except InputError as error:
        raise InputError(f"--baseline: {error}") from None
    return baseline


def against_baseline(run: Run, baseline: Run, settings: GateSettings) -> Summary:
    """The run's summary once this gate is added."""
    held = settings.baseline_metrics
    comparison = compare_runs([baseline, run], held, settings.min_coverage).summary
    found = comparison["runs"][0]
    notices = [f"Against the baseline: {warning}" for warning in found["warnings"]]
    if unpaired := [side["records"] for side in found["unpaired"].values() if side["records"]]:
        notices.append(f"Records with no partner, here or in the baseline: {sum(unpaired):,}.")
    gates: list[GateResult] = [it for it in run.summary["gates"] if it["gate"] != "baseline"]
    gates += found["gates"]
    return run.summary | {
        "gates": gates,
        "notices": list(dict.fromkeys(run.summary["notices"] + notices)),
        "baseline": comparison,
    }
