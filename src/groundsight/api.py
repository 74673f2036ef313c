"""What `groundsight` exports."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError
from groundsight.report.html import write_html
from groundsight.run.evaluation import run_evaluation
from groundsight.run.folder import Run
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings

PathLike = str | os.PathLike[str]


def evaluate(
    records_or_path: PathLike | Iterable[Mapping[str, Any]] | None = None,
    metrics: str | Sequence[Any] | None = None,
    judge: str | Callable[[str, str], Any] | None = None,
    out: PathLike | None = None,
    *,
    config: PathLike | None = None,
    **settings: Any,
) -> Run:
    """Judges the answers in a file or list of records, and returns the run.

    `settings` are the flags of `groundsight eval`, such as `limit=50` or `cache=False`. Without
    `out`, the run's folder is temporary and lasts as long as the returned object.

    Raises `InputError` before any work if the records or settings are unusable, and `RunStopped`
    if the run had to stop; the same call then resumes it.
    """
    given = {"metrics": metrics, "judge": judge, "out": out, **settings}
    chosen = load_settings(EvalSettings, given, config)
    if chosen.dry_run:
        raise InputError("a dry run gives no run to return; use `groundsight eval --dry-run`")
    if chosen.out:
        return evaluate_and_report(records_or_path, chosen)
    scratch = Path(tempfile.mkdtemp(prefix="groundsight-"))
    try:
        run = evaluate_and_report(records_or_path, chosen.model_copy(update={"out": scratch}))
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(run, shutil.rmtree, scratch, ignore_errors=True)
    return run


def evaluate_and_report(data: Any, settings: EvalSettings) -> Run:
    run = run_evaluation(data, settings)
    write_html(run)
    return run
