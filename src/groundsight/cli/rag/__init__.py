"""Answer questions from your documents, with citations, and score the answers."""

import argparse

from groundsight.cli.flags import add_flags, given_flags
from groundsight.cli.rag import steps
from groundsight.cli.status import Exit
from groundsight.settings import rag, rag_index, rag_pipeline
from groundsight.settings.base import Settings
from groundsight.settings.loading import load_settings

_STEPS: dict[str, type[Settings]] = {
    "run": rag_pipeline.PipelineSettings,
    "index": rag_index.IndexSettings,
    "queries": rag.QueriesSettings,
    "retrieve": rag.RetrieveSettings,
    "answer": rag.AnswerSettings,
    "analyse": rag_pipeline.AnalyseSettings,
    "sweep": rag_pipeline.SweepSettings,
    "build": rag.BuildSettings,
    "prepare": rag.PrepareSettings,
}
_ONLY_FOR_EVAL = ("qrels", "run", "drop_self_hits", "retrieved", "answers")


def configure(parser: argparse.ArgumentParser) -> None:
    choices = parser.add_subparsers(dest="step", metavar="STEP")
    parser.set_defaults(print_help=parser.print_help)
    for name, model in _STEPS.items():
        summary = getattr(steps, name).__doc__
        step = choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        hidden: tuple[str, ...] = () if name == "analyse" else _ONLY_FOR_EVAL
        if issubclass(model, rag_pipeline.PipelineSettings):
            step.add_argument("file", nargs="?", metavar="SETTINGS", help="The same as --config.")
            hidden += ("data",)
        add_flags(step, model, without=hidden)


def run(args: argparse.Namespace) -> int:
    if args.step is None:
        args.print_help()
        return Exit.DONE
    model = _STEPS[args.step]
    config = getattr(args, "file", None) or args.config
    return int(getattr(steps, args.step)(load_settings(model, given_flags(args, model), config)))
