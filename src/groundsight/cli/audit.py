"""Test whether a live model really looks at the picture: ask it with the picture missing, swapped,
damaged and contradicted, and score it from 0 to 100. It also reads lookagain's LOOKAGAIN_*
variables and .lookagain.yaml."""

import argparse

from groundsight.cli.flags import add_flags, given_flags
from groundsight.cli.status import Exit, status_of
from groundsight.core.printable import printable
from groundsight.settings.audit import AuditSettings
from groundsight.settings.audit_loading import load_audit_settings

_ONLY_FOR_EVAL = {
    *("claims", "qrels", "run", "drop_self_hits"),
    *("retrieved", "answers", "random_labels"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, AuditSettings, without=_ONLY_FOR_EVAL)


def run(args: argparse.Namespace) -> int:
    settings = load_audit_settings(given_flags(args, AuditSettings), args.config)
    if folder := settings.export_suite:
        from groundsight.audit.export import CASES, export_suite

        manifest = export_suite(None, settings, folder)
        counts = f"{sum(manifest['cases'].values()):,} cases, as {manifest['requests']:,} requests"
        print(printable(f"Wrote {counts}, to {folder / CASES}"))
        return Exit.DONE

    from groundsight.api import audit_and_report
    from groundsight.audit.engine import estimate_audit
    from groundsight.report import lookagain

    if settings.dry_run:
        lookagain.print_estimate(*estimate_audit(None, settings))
        return Exit.DONE
    finished = audit_and_report(None, settings)
    if "terminal" in settings.format:
        lookagain.print_report(finished)
    else:
        lookagain.print_problems(finished)
    return status_of(finished)
