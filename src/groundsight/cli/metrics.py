"""List each metric with its definition, the fields that it needs and its source."""

import argparse
import shutil
import textwrap
from typing import TYPE_CHECKING

from groundsight.cli.status import Exit
from groundsight.core.printable import printable

if TYPE_CHECKING:
    from groundsight.metrics.listing import Entry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="Show only these.")
    parser.add_argument(
        "--markdown", action="store_true", help="Print the built-in metrics as a page of the docs."
    )


def run(args: argparse.Namespace) -> int:
    from groundsight.metrics.listing import entries, markdown_page

    if args.markdown:
        print(markdown_page(), end="")
    else:
        print(printable("\n\n".join(map(_paragraph, entries(args.names)))))
    return Exit.DONE


def _paragraph(entry: "Entry") -> str:
    facts = {"Needs": entry.needs, "Runs": entry.runs, "Source": entry.source}
    lines = [entry.definition, " ".join(f"{name}: {text}." for name, text in facts.items())]
    width = min(shutil.get_terminal_size().columns, 100)
    wrapped = [
        textwrap.fill(line, width, initial_indent="    ", subsequent_indent="    ")
        for line in lines
        if line
    ]
    return "\n".join([entry.name, *wrapped])
