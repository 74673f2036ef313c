"""Writes a run in any of its forms, whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from groundsight.core.errors import InputError, unknown_name
from groundsight.core.files import replacing, spare_inputs, writing_to
from groundsight.report import tables
from groundsight.report.html import html_of
from groundsight.report.junit import junit_of
from groundsight.report.markdown import markdown_of
from groundsight.run.storage.folder import (
    LABELS,
    MANIFEST,
    RECORDS,
    REPORT,
    RESULTS,
    SUMMARY,
    Run,
    inputs_of,
)

FILE_NAMES = {
    "html": REPORT,
    "markdown": "report.md",
    "junit": "junit.xml",
    "csv": "results.csv",
    "parquet": "results.parquet",
    "pdf": "report.pdf",
}
STANDARD_OUTPUT = Path("-")
_BY_SUFFIX = {Path(name).suffix: form for form, name in FILE_NAMES.items()}
_TEXTS = {"html": html_of, "markdown": markdown_of, "junit": junit_of}


def format_named(name: str) -> str:
    form = _BY_SUFFIX.get(f".{name.lower()}", name.lower())
    if form not in FILE_NAMES:
        raise InputError(unknown_name("format", name, FILE_NAMES))
    return form


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise InputError(f"cannot tell the format of {path}; end it in {', '.join(_BY_SUFFIX)}")
    return _BY_SUFFIX[path.suffix.lower()]


def check_destination(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"cannot write to {path}: it is a folder")
    if path.name in (LABELS, MANIFEST, RECORDS, RESULTS, SUMMARY):
        raise InputError(f"{path.name} is the name of a run's own data; choose another")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot write to {path}: {nearest} is not a folder")
    if not path.exists() and not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write to {path}: {nearest} is read-only")


def write_as(run: Run, form: str, path: Path, rows: tables.Rows = "records") -> None:
    if path == STANDARD_OUTPUT:
        if form in ("parquet", "pdf"):
            raise InputError(f"{form} is not text; name a file with --out")
        return _write_text(run, form, rows, sys.stdout)
    spare_inputs([path], inputs_of(run))
    with report_file(path) as unfinished:
        if form == "parquet":
            return tables.write_parquet(tables.table_of(run, rows), unfinished)
        if form == "pdf":
            from groundsight.report.pdf import write_pdf

            return write_pdf(run, unfinished)
        with unfinished.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
            return _write_text(run, form, rows, file)


@contextmanager
def report_file(path: Path) -> Iterator[Path]:
    """Gives a file to fill, which then takes the place of `path`."""
    check_destination(path)
    with writing_to(path), replacing(path) as unfinished:
        yield unfinished


def _write_text(run: Run, form: str, rows: tables.Rows, file: TextIO) -> None:
    if form == "csv":
        tables.write_csv(tables.table_of(run, rows), file)
    else:
        file.write(_TEXTS[form](run))
