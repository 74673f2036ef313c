"""Write a finished run in another form, or hold it to gates. No model is loaded."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit, status_of
from groundsight.core.errors import InputError
from groundsight.settings.base import Settings
from groundsight.settings.reporting import ReportCommandSettings

if TYPE_CHECKING:
    from groundsight.run.storage.folder import Run

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="The run's folder.")
    add_flags(parser, ReportCommandSettings, without=Settings.model_fields)


def run(args: argparse.Namespace) -> int:
    from groundsight.report import formats, wording
    from groundsight.report.public import check_reports, write_wanted
    from groundsight.run.conclusion import reconsider
    from groundsight.run.labelling.labels import Labels
    from groundsight.run.storage.folder import Run, verify

    settings = settings_from(args, ReportCommandSettings)
    finished = Run(args.run)
    destinations = _destinations(finished, settings)
    check_reports(settings)
    verify(finished)
    if settings.labels_from:
        log.info("Copied %d labels.", Labels(finished.path).adopt(settings.labels_from))
    gated = reconsider(finished, settings, record_labels=settings.random_labels)
    for form, path in destinations.items():
        formats.write_as(finished, form, path, settings.rows)
        if path != formats.STANDARD_OUTPUT:
            log.info("Wrote %s", path)
    write_wanted(finished, settings)
    for line in wording.corrected_sentences(finished.summary):
        log.info("%s", line)
    for line in wording.gate_lines(finished.summary) if gated else ():
        log.info("%s", line)
    return status_of(finished) if gated else Exit.DONE


def _destinations(finished: "Run", settings: ReportCommandSettings) -> dict[str, Path]:
    from groundsight.report import formats

    forms = list(dict.fromkeys(map(formats.format_named, settings.format or ())))
    out = settings.out or finished.path
    if out == formats.STANDARD_OUTPUT or (out.suffix and not out.is_dir()) or out.is_file():
        if len(forms) > 1:
            raise InputError(f"--out {out} holds one format; name a folder for several")
        default = "markdown" if out == formats.STANDARD_OUTPUT else None
        return {next(iter(forms), default) or formats.format_of(out): out}
    return {form: out / formats.FILE_NAMES[form] for form in forms or ["html"]}
