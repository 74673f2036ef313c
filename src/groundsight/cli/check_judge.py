"""Run a judge on the records in FILE that have a `label`, and measure how well it agrees."""

import argparse

from groundsight.cli.eval import evaluate_and_print
from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import status_of
from groundsight.settings.checking import CheckJudgeSettings
from groundsight.settings.gates import GateSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, CheckJudgeSettings, without={"metrics", *GateSettings.own_fields()})


def run(args: argparse.Namespace) -> int:
    from groundsight.report.agreement import print_agreement
    from groundsight.report.html import write_html
    from groundsight.run.judge_check import METRICS, check_judge, labelled_source

    settings = settings_from(args, CheckJudgeSettings).model_copy(update={"metrics": METRICS})
    source = labelled_source(settings)
    if settings.dry_run:
        return evaluate_and_print(source, settings)
    finished = check_judge(source, settings)
    write_html(finished)
    print_agreement(finished)
    return status_of(finished)
