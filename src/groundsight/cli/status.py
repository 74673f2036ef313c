"""The command's exit statuses."""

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
    if not run.passed:
        return Exit.GATE_FAILED
    return Exit.RECORD_ERRORS if run.summary["errors"]["records"] else Exit.DONE
