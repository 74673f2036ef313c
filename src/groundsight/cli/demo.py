"""Judge a few shipped answers, with true and false claims mixed. Takes the options of `eval`."""

import argparse

from groundsight.cli.eval import evaluate_and_print
from groundsight.cli.flags import add_flags, settings_from
from groundsight.samples import DEMO
from groundsight.settings.evaluation import EvalSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, EvalSettings, without={"data"})


def run(args: argparse.Namespace) -> int:
    from dataclasses import replace

    from groundsight.readers.catalogue import open_source

    settings = settings_from(args, EvalSettings)
    status = evaluate_and_print(replace(open_source(DEMO, settings), name="demo"), settings)
    print(f"Records, as `groundsight eval FILE` reads them: {DEMO}")
    return status
