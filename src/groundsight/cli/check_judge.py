"""Measure how well a judge agrees with people: on the records in FILE that have a `label`, or on
the claims that were labelled in a run folder."""

import argparse
from pathlib import Path

from groundsight.cli.eval import evaluate_and_print
from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit, status_of
from groundsight.core.errors import InputError
from groundsight.settings.checking import CheckJudgeSettings
from groundsight.settings.gates import GateSettings
from groundsight.settings.reporting import ReportSettings


def configure(parser: argparse.ArgumentParser) -> None:
    hidden = {"metrics", "details", *GateSettings.own_fields(), *ReportSettings.own_fields()}
    add_flags(parser, CheckJudgeSettings, without=hidden)


def run(args: argparse.Namespace) -> int:
    from groundsight.report.agreement import print_agreement
    from groundsight.report.public import publish
    from groundsight.run.labelling import judge_check
    from groundsight.run.storage.folder import MANIFEST, Run

    settings = settings_from(args, CheckJudgeSettings)
    if isinstance(settings.data, Path) and (settings.data / MANIFEST).exists():
        if args.judge or args.out:
            raise InputError(
                "a run folder is checked in place, with the judge that made it; for another, run "
                "eval into that folder with --overwrite, which keeps its labels"
            )
        print_agreement(judge_check.check_labelled_run(Run(settings.data), fit=settings.fit))
        return Exit.DONE
    settings = settings.model_copy(update={"metrics": judge_check.METRICS})
    source = judge_check.labelled_source(settings)
    if settings.dry_run:
        return evaluate_and_print(source, settings)
    finished = publish(judge_check.check_judge(source, settings))
    print_agreement(finished)
    return status_of(finished)
