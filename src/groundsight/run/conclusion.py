"""What a summary gains once the run's results are all on disk."""

from contextlib import suppress

from groundsight.core.errors import InputError
from groundsight.core.files import locked, write_json
from groundsight.core.results import Summary
from groundsight.run.comparing.baseline import against_baseline, open_baseline
from groundsight.run.comparing.gates import check_gates
from groundsight.run.labelling.correction import corrections
from groundsight.run.storage.folder import LABELS, SUMMARY, Run
from groundsight.settings.gates import GateSettings


def conclude(
    run: Run, settings: GateSettings, baseline: Run | None, *, record_labels: bool = False
) -> Run:
    """Adds the corrected estimates and the baseline's gates. The caller holds the folder's lock."""
    before = run.summary
    if record_labels or (run.path / LABELS).exists():
        run.summary = corrections(run, record_labels=record_labels)
    if baseline:
        run.summary = against_baseline(run, baseline, settings)
    if run.summary != before:
        write_json(run.path / SUMMARY, run.summary)
    return run


def reconsider(run: Run, settings: GateSettings, *, record_labels: bool = False) -> bool:
    """Brings an earlier run's corrections up to date, and tells whether `settings` set any gate.

    Those gates replace the run's own in `run.summary`, but not in its file.
    """
    summary = run.summary
    baseline = open_baseline(settings, run.path, list(summary["metrics"]), summary["kind"])
    gates = check_gates(summary, settings.fail_under, settings.min_coverage)
    if record_labels or summary.get("corrected") or (run.path / LABELS).exists():
        amend(run, corrections(run, record_labels=record_labels))
    if gates or baseline:
        run.summary["gates"] = gates
    if baseline:
        run.summary = against_baseline(run, baseline, settings)
    return bool(gates or baseline)


def amend(run: Run, amended: Summary) -> None:
    """Saves it too, unless the folder is read-only or a new run has taken it."""
    if amended == run.summary:
        return
    with suppress(InputError, OSError), locked(run.path):
        if Run(run.path).summary == run.summary:
            write_json(run.path / SUMMARY, amended)
    run.summary = amended
