"""Chooses the suite for whatever the user brought."""

import os
from pathlib import Path
from typing import Any

from groundsight.audit.suites.base import Suite
from groundsight.audit.suites.case_files import FILE_NAMES, CaseFiles, case_files_in
from groundsight.audit.suites.drawn import DrawnSuite
from groundsight.audit.suites.records import RecordSuite
from groundsight.core.errors import InputError
from groundsight.readers.catalogue import open_source
from groundsight.settings.audit import AuditSettings


def open_suite(data: Any, settings: AuditSettings) -> Suite:
    """`data` is a path or records; None means those of the settings, else the built-in suite."""
    if data is None:
        data = settings.data or settings.data_dir
    if data is None:
        return DrawnSuite(settings)
    if isinstance(data, str | os.PathLike) and os.path.isdir(data):  # noqa: PTH112 (never raises)
        folder = Path(data)
        if case_files_in(folder):
            return CaseFiles(folder, settings)
        data = _records_in(folder)
    return RecordSuite(open_source(data, settings), settings)


def _records_in(folder: Path) -> Path:
    found = sorted(folder.glob("*.jsonl"))
    if len(found) > 1:
        raise InputError(f"{folder} holds several files of records; name one, such as {found[0]}")
    if not found and any(folder.glob("**/*.parquet")):
        return folder
    if not found:
        raise InputError(
            f"there are no cases in {folder}: it needs {', '.join(FILE_NAMES)}, "
            "or one .jsonl file of records"
        )
    return found[0]
