"""What `groundsight` exports."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from groundsight.core.errors import InputError
from groundsight.report.public import Run, check_reports, publish
from groundsight.run.evaluation import run_evaluation
from groundsight.run.storage import folder
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings
from groundsight.settings.output import OutputSettings

if TYPE_CHECKING:
    from groundsight.judges.base import Judge
    from groundsight.settings.audit import AuditSettings

PathLike = str | os.PathLike[str]
Chosen = TypeVar("Chosen", bound=OutputSettings)


def evaluate(
    records_or_path: Any = None,
    metrics: str | Sequence[Any] | None = None,
    judge: str | Callable[..., Any] | None = None,
    out: PathLike | None = None,
    *,
    config: PathLike | None = None,
    **settings: Any,
) -> Run:
    """Judges the answers in a file, data frame or list of records, and returns the run.

    `settings` are the flags of `groundsight eval`, such as `limit=50` or `cache=False`. With
    `system=function`, the function is called with each record, and its answers are judged. Without
    `out`, the run's folder is temporary and lasts as long as the returned object.

    Raises `InputError` before any work if the records or settings are unusable, and `RunStopped`
    if the run had to stop; the same call then resumes it.
    """
    given = {"metrics": metrics, "judge": judge, "out": out, **settings}
    chosen = load_settings(EvalSettings, given, config)
    return in_a_folder(partial(evaluate_and_report, records_or_path), chosen)


def audit(
    model: str | Callable[..., Any] | None = None,
    cases: Any = None,
    out: PathLike | None = None,
    *,
    config: PathLike | None = None,
    **settings: Any,
) -> Run:
    """Tests whether a model really looks at its pictures, and returns the run.

    `model` is `PROVIDER:MODEL` or a function `(images, prompt) -> str`. `cases` are records, a file
    of them or a folder of lookagain's cases; by default the built-in suite. `settings` are the
    flags of `groundsight audit`.
    """
    from groundsight.settings.audit_loading import load_audit_settings

    chosen = load_audit_settings({"model": model, "out": out, **settings}, config)
    return in_a_folder(partial(audit_and_report, cases), chosen)


def evaluate_and_report(data: Any, settings: EvalSettings) -> Run:
    check_reports(settings)
    return Run(run_evaluation(data, settings, publish=partial(publish, settings=settings)).path)


def audit_and_report(cases: Any, settings: "AuditSettings", judge: "Judge | None" = None) -> Run:
    from groundsight.audit.engine import run_audit
    from groundsight.report.lookagain import write_files

    def write_reports(run: folder.Run) -> None:
        write_files(run, settings.format)
        publish(run, settings)

    check_reports(settings)
    return Run(run_audit(cases, settings, judge, write_reports).path)


def in_a_folder(make_run: Callable[[Chosen], Run], settings: Chosen) -> Run:
    if settings.dry_run:
        raise InputError("a dry run gives no run to return; use the command's --dry-run")
    if settings.out:
        return make_run(settings)
    scratch = Path(tempfile.mkdtemp(prefix="groundsight-"))
    try:
        run = make_run(settings.model_copy(update={"out": scratch}))
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(run, shutil.rmtree, scratch, ignore_errors=True)
    return run
