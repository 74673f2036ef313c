"""Judge each claim of the answers in FILE against its pictures and passages, and score them."""

import argparse
from typing import Any

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit, status_of
from groundsight.settings.evaluation import EvalSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, EvalSettings)


def run(args: argparse.Namespace) -> int:
    return evaluate_and_print(None, settings_from(args, EvalSettings))


def evaluate_and_print(data: Any, settings: EvalSettings) -> Exit:
    from groundsight.api import evaluate_and_report
    from groundsight.report.terminal import print_estimate, print_summary
    from groundsight.run.evaluation import estimate_evaluation

    if settings.dry_run:
        print_estimate(estimate_evaluation(data, settings))
        return Exit.DONE
    finished = evaluate_and_report(data, settings)
    print_summary(finished)
    return status_of(finished)
