"""`groundsight eval` on mmrag-eval's files, which also writes that tool's result."""

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from groundsight.api import evaluate_and_report
from groundsight.cli.status import Exit, status_of
from groundsight.core.errors import InputError, RunStopped
from groundsight.core.files import spare_inputs
from groundsight.report.mmrag_eval import result_of_run
from groundsight.report.terminal import print_summary
from groundsight.settings.evaluation import EvalSettings


def evaluate_and_write(settings: EvalSettings, output: Path | None) -> Exit:
    if output:
        _prepare(output, settings)
    run = evaluate_and_report(None, settings)
    result = result_of_run(run, settings.k, settings.diversity_threshold)
    text = json.dumps(result, indent=2, allow_nan=False)
    if output:
        try:
            output.write_text(text + "\n", encoding="utf-8")
        except OSError as error:
            raise RunStopped(f"cannot write to {output}: {error.strerror}") from error
    else:
        print(text)
    with redirect_stdout(sys.stdout if output else sys.stderr):
        print_summary(run, settings.details, named=True)
    return status_of(run)


def _prepare(output: Path, settings: EvalSettings) -> None:
    """Finds out before any work whether the result can be written."""
    inputs = (Path(it) for it in (settings.data, settings.retrieved, settings.answers) if it)
    spare_inputs([output], inputs)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {output}: {error.strerror}") from error
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise InputError(f"--output: {output} is not a file that can be written")
