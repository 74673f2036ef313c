"""Set each later run against the first, record by record, and tell whether they really differ."""

import argparse
from pathlib import Path

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit
from groundsight.core.errors import InputError
from groundsight.settings.base import Settings
from groundsight.settings.reporting import CompareSettings

_BY_SUFFIX = {".md": "markdown", ".html": "html", ".json": "json"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help="Run folders, the baseline first.")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="Short for --format json."
    )
    add_flags(parser, CompareSettings, without=Settings.model_fields)


def run(args: argparse.Namespace) -> int:
    from groundsight.report.formats import report_file
    from groundsight.report.public import compare
    from groundsight.report.terminal import print_comparison

    settings = settings_from(args, CompareSettings)
    form = _format(settings.format, settings.out)
    comparison = compare(*args.runs, metrics=settings.metrics)
    if settings.out:
        with report_file(settings.out) as unfinished:
            unfinished.write_text(_written(comparison.summary, form), encoding="utf-8")
    if settings.out or form == "terminal":
        print_comparison(comparison.summary)
    else:
        print(_written(comparison.summary, form), end="")
    for compared in comparison.summary["runs"]:
        if not compared["metrics"]:
            raise InputError(f"{compared['name']} shares no scored record with the baseline")
    return Exit.GATE_FAILED if settings.fail_on_drop and comparison.dropped else Exit.DONE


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
