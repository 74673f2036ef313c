"""Set each later run against the first, record by record, and tell whether they really differ."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit, gated_status
from groundsight.core.errors import InputError
from groundsight.core.files import spare_inputs
from groundsight.settings.base import Settings
from groundsight.settings.reporting import CompareSettings

if TYPE_CHECKING:
    from groundsight.report.public import Comparison, Run

_BY_SUFFIX = {".md": "markdown", ".html": "html", ".json": "json"}
log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help="Run folders, the baseline first.")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="Short for --format json."
    )
    add_flags(parser, CompareSettings, without=Settings.model_fields)


def run(args: argparse.Namespace) -> int:
    from groundsight.report.formats import report_file
    from groundsight.report.public import Run, compare
    from groundsight.report.terminal import print_comparison
    from groundsight.run.storage.folder import inputs_of

    settings = settings_from(args, CompareSettings)
    form = _format(settings.format, settings.out)
    runs = [Run(path) for path in args.runs]
    comparison = compare(*runs, metrics=settings.metrics)
    if settings.out:
        spare_inputs([settings.out], (file for it in runs for file in inputs_of(it)))
        with report_file(settings.out) as unfinished:
            unfinished.write_text(_written(comparison.summary, form), encoding="utf-8")
    if settings.out or form == "terminal":
        print_comparison(comparison.summary)
    else:
        print(_written(comparison.summary, form), end="")
    for compared in comparison.summary["runs"]:
        if not compared["metrics"]:
            raise InputError(f"{compared['name']} shares no scored record with the baseline")
    return _status(comparison, runs[1:]) if settings.fail_on_drop else Exit.DONE


def _status(comparison: "Comparison", later: "list[Run]") -> Exit:
    from groundsight.report import wording
    from groundsight.report.presenters import presenter_of

    for compared, run in zip(comparison.summary["runs"], later, strict=True):
        lines = wording.gate_lines(run.summary | {"gates": compared["gates"]})
        if run.summary["errors"]["records"]:
            lines.append(presenter_of(run).errors_title)
        for line in lines:
            log.info("%s: %s", compared["name"], line)
    return gated_status(not comparison.dropped, later)


def _format(named: str | None, out: Path | None) -> str:
    form = named or (_BY_SUFFIX.get(out.suffix.lower()) if out else None) or "terminal"
    if out and form == "terminal":
        raise InputError(f"cannot tell the format of {out}; end it in {', '.join(_BY_SUFFIX)}")
    return form


def _written(comparison: dict[str, object], form: str) -> str:
    import json

    from groundsight.report.markdown import markdown_of_comparison
    from groundsight.report.pages import render

    if form == "json":
        return json.dumps(comparison, indent=2, allow_nan=False) + "\n"
    if form == "html":
        return render("comparison.html", comparison=comparison)
    return markdown_of_comparison(comparison)
