"""Finds the subcommand, runs it, and turns what went wrong into one line and an exit status."""

import argparse
import atexit
import gc
import importlib
import io
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from groundsight.cli.allocator import reuse_freed_memory
from groundsight.cli.status import Exit
from groundsight.core.errors import GroundsightError, InputError, RunStopped, unknown_name
from groundsight.core.files import DISK_FULL
from groundsight.core.printable import printable
from groundsight.core.version import __version__

# Summaries stand here so that `--help` imports no command.
COMMANDS = {
    "demo": "judge a few shipped answers with the local models",
    "eval": "judge the answers in a file and score them",
    "check-judge": "measure a judge against people's labels",
    "metrics": "list the metrics with their definitions",
    "validate": "show how a file is read, without loading a model",
    "serve": "check answers over HTTP",
    "audit": "test whether a live model really looks at the picture",
    "rag": "index, retrieve and answer with citations",
    "compare": "tell whether runs really differ",
    "report": "write a run as HTML, Markdown, JUnit, CSV, Parquet or PDF",
    "view": "browse and label runs in a local dashboard",
    "cache": "show the cache's size, or prune it",
    "plugin": "create, list and sync plugins",
}
_RESUME = "Finished work is kept; the same command goes on from here."


class _ShortUsage(argparse.HelpFormatter):
    """Leaves the optional flags out of the usage line, since they are all listed below it."""

    def add_usage(
        self, usage: str | None, actions: Iterable[Any], groups: Any, prefix: str | None = None
    ) -> None:
        needed = [action for action in actions if action.required or not action.option_strings]
        rest = [argparse.Action([], "options", nargs="?")] if prefix is None else []
        super().add_usage(usage, needed + rest, [], prefix)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", _ShortUsage)
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: --"):
            flag = message.split()[2].partition("=")[0]
            raise InputError(unknown_name("flag", flag, self._option_string_actions))
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours, and need not search its objects for cycles as it ends
        atexit.register(gc.freeze)
    with _console():
        try:
            return int(_dispatch(list(sys.argv[1:] if argv is None else argv)))
        except KeyboardInterrupt:
            return _say(f"interrupted. {_RESUME}", Exit.STOPPED)
        except RunStopped as error:
            return _say(f"stopped: {str(error).rstrip('.')}. {_RESUME}", Exit.STOPPED)
        except GroundsightError as error:
            return _say(f"error: {error}", Exit.BAD_INPUT)
        except BrokenPipeError:  # as under `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 128 + 13
        except Exception as error:
            if isinstance(error, OSError) and error.errno in DISK_FULL:
                return _say(f"stopped: {error.strerror}. {_RESUME}", Exit.STOPPED)
            traceback.print_exc()
            return Exit.CRASHED


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0].startswith("-"):
        parser = _overview()
        parser.parse_args(arguments)
        parser.print_help()
        return Exit.DONE
    name, *rest = arguments
    if name not in COMMANDS:
        raise InputError(unknown_name("command", name, COMMANDS))
    command = importlib.import_module(f"groundsight.cli.{name.replace('-', '_')}")
    parser = Parser(prog=f"groundsight {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    reuse_freed_memory()
    return int(command.run(parser.parse_args(rest)))


def _overview() -> Parser:
    listing = "\n".join(f"  {name:<12} {summary}" for name, summary in COMMANDS.items())
    parser = Parser(
        prog="groundsight",
        usage="groundsight COMMAND [options]",
        description="Tells whether the answers of vision-language models and multimodal RAG\n"
        f"systems are grounded in their evidence.\n\ncommands:\n{listing}",
        epilog="groundsight COMMAND --help shows a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"groundsight {__version__}")
    return parser


def _say(message: str, status: Exit) -> int:
    print(f"groundsight: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return status


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since a progress bar swaps the stream to keep lines above itself.
        print(printable(self.format(record)), file=sys.stderr)


@contextmanager
def _console() -> Iterator[None]:
    """Shows our log, prints in any locale, and lets a scheduler's SIGTERM act as Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logger, handler = logging.getLogger("groundsight"), _Messages(logging.INFO)
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    collection = gc.get_threshold()
    gc.set_threshold(50_000)  # the default spends much of a large run searching for cycles
    can_signal = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if can_signal else None
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        gc.set_threshold(*collection)
        if can_signal:
            signal.signal(signal.SIGTERM, previous)
