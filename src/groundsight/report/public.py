"""Runs and comparisons as Python users get them: they display, export and become data frames."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from groundsight.core.errors import import_extra
from groundsight.report import formats, tables
from groundsight.report.html import html_of, write_html
from groundsight.report.pages import render
from groundsight.run.comparing import comparison
from groundsight.run.storage import folder
from groundsight.settings.reporting import ReportSettings

_RECORDS_IN_A_NOTEBOOK = 10


class Run(folder.Run):
    """A finished run. `Run(path)` opens the folder of an earlier one."""

    def to_frame(self, rows: tables.Rows = "records") -> Any:
        """A pandas data frame with a row for each record, or for each claim."""
        return tables.frame_of(tables.table_of(self, rows))

    def export(self, path: str | os.PathLike[str], rows: tables.Rows = "records") -> None:
        """Writes the form that the name ends in: .html, .md, .xml, .csv, .parquet or .pdf."""
        formats.write_as(self, formats.format_of(Path(path)), Path(path), rows)

    def _repr_html_(self) -> str:
        return _framed(html_of(self, _RECORDS_IN_A_NOTEBOOK), 720)


class Comparison(comparison.Comparison):
    def to_frame(self) -> Any:
        """A pandas data frame of `differences`."""
        return import_extra("pandas", "tables").DataFrame(self.differences)

    def _repr_html_(self) -> str:
        return _framed(render("comparison.html", comparison=self.summary), 520)


def compare(
    *runs: folder.Run | str | os.PathLike[str], metrics: str | Sequence[str] | None = None
) -> Comparison:
    """Sets each later run, or run folder, against the first, record by record."""
    opened = [run if isinstance(run, folder.Run) else Run(run) for run in runs]
    names = [name.strip() for name in metrics.split(",")] if isinstance(metrics, str) else metrics
    return Comparison(comparison.compare_runs(opened, names).summary)


def check_reports(settings: ReportSettings) -> None:
    """Call it before any work, so that a long run does not end on a path that cannot be used."""
    for path in _wanted(settings).values():
        formats.check_destination(path)


def publish(run: folder.Run, settings: ReportSettings | None = None) -> Run:
    """Writes `report.html` and the forms that the settings ask for."""
    write_html(run)
    if settings:
        write_wanted(run, settings)
    return Run(run.path)


def write_wanted(run: folder.Run, settings: ReportSettings) -> None:
    for form, path in _wanted(settings).items():
        formats.write_as(run, form, path)


def _wanted(settings: ReportSettings) -> dict[str, Path]:
    paths = {"junit": settings.junit, "markdown": settings.markdown}
    return {form: path for form, path in paths.items() if path}


def _framed(page: str, height: int) -> str:
    """A frame keeps the page's styles out of the notebook, and the notebook's out of the page."""
    return (
        f'<iframe title="groundsight" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width:100%;height:{height}px;border:1px solid #8884;border-radius:8px"></iframe>'
    )
