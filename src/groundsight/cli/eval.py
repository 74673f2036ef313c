"""Judge each claim of the answers in FILE against its pictures and passages, and score them."""

import argparse
from pathlib import Path
from typing import Any

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit, status_of
from groundsight.core.errors import InputError
from groundsight.settings.evaluation import EvalSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, EvalSettings)
    # No setting, since GROUNDSIGHT_OUTPUT is the folder of `audit`.
    parser.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        help="With --retrieved, write mmrag-eval's JSON result here (default: standard output).",
    )


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, EvalSettings)
    if settings.retrieved and not settings.dry_run:
        from groundsight.cli.mmrag_eval import evaluate_and_write

        return evaluate_and_write(settings, args.output)
    if args.output and not settings.retrieved:
        raise InputError("--output is for mmrag-eval's files; the run folder is named by --out")
    return evaluate_and_print(None, settings)


def evaluate_and_print(data: Any, settings: EvalSettings) -> Exit:
    from groundsight.api import evaluate_and_report
    from groundsight.report.terminal import print_estimate, print_summary
    from groundsight.run.evaluation import estimate_evaluation

    if settings.dry_run:
        print_estimate(estimate_evaluation(data, settings))
        return Exit.DONE
    finished = evaluate_and_report(data, settings)
    print_summary(finished, settings.details, named=bool(settings.metrics))
    return status_of(finished)
