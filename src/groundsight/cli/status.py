"""The command's exit statuses."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from groundsight.run.storage.folder import Run


class Exit(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    RECORD_ERRORS = 3
    STOPPED = 4
    CRASHED = 70
    """Python's own 1 would read as a failed gate."""


def status_of(run: "Run") -> Exit:
    return gated_status(run.passed, [run])


def gated_status(passed: bool, runs: "Iterable[Run]") -> Exit:
    """Gates that hold for the records with no error do not make the others a pass."""
    if not passed:
        return Exit.GATE_FAILED
    has_errors = any(run.summary["errors"]["records"] for run in runs)
    return Exit.RECORD_ERRORS if has_errors else Exit.DONE
