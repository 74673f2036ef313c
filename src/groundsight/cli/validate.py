"""Show how FILE is read, every problem in it, and which metrics it allows. No model is loaded."""

import argparse
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit
from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.reading import ReadingSettings

if TYPE_CHECKING:
    from groundsight.core.record import Record

_ITEMS_SHOWN = 3
_OF_A_TEST_SET = {"id", "question", "images", "references", "facts", "relevant", "tags"}


def configure(parser: argparse.ArgumentParser) -> None:
    shown = ReadingSettings.own_fields() - {"limit", "seed"} | {"judge", "metrics"}
    add_flags(parser, EvalSettings, without=EvalSettings.model_fields.keys() - shown)


def run(args: argparse.Namespace) -> int:
    from groundsight.core.record import Record
    from groundsight.readers.catalogue import open_source
    from groundsight.report.terminal import print_section, terminal
    from groundsight.run.validation import Validation

    settings, console = settings_from(args, EvalSettings), terminal()
    source = open_source(None, settings)
    console.print(printable(f"{source.name}: {source.description}"), style="bold", soft_wrap=True)
    for notice in (shown := list(source.notices)):
        console.print(f"  {printable(notice)}", soft_wrap=True)
    validation = Validation(source, settings)
    for fails, finding in validation.findings():
        line = f"{'error' if fails else 'warning'}: {printable(finding)}"
        console.print(line, style="red" if fails else "yellow", soft_wrap=True)
    for notice in (notice for notice in source.notices if notice not in shown):
        console.print(f"warning: {printable(notice)}", style="yellow", soft_wrap=True)

    counts = validation.fields.most_common()
    known = [f"{name} ({count:,})" for name, count in counts if name in Record.model_fields]
    unused = [shorten(name, 40) for name, _ in counts if name not in Record.model_fields]
    fields = [f"read: {', '.join(known) or 'none'}"]
    fields += [f"kept but not used: {', '.join(unused)}"] if unused else []
    print_section(
        console, f"{validation.records:,} records, {validation.failing:,} with errors", fields
    )
    print_section(
        console, "The first record", _fields(validation.first) if validation.first else ()
    )
    # An unused column may be the answers under another name, which the error then points out.
    only_asks = "question" in validation.fields and validation.fields.keys() <= _OF_A_TEST_SET
    if only_asks and not settings.metrics:
        print_section(console, "Metrics", ["None without answers; `audit` and `rag` can get some."])
    else:
        metrics, left_out = validation.metrics()
        print_section(console, "Metrics", [", ".join(metrics)])
        print_section(console, "Left out", _by_reason(left_out))
    return Exit.RECORD_ERRORS if validation.failing else Exit.DONE


def _by_reason(left_out: Mapping[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(left_out.values()):
        yield f"{', '.join(name for name, why in left_out.items() if why == reason)}: {reason}"


def _fields(record: "Record") -> Iterator[str]:
    for name in type(record).model_fields:
        if name == "evidence":
            for item in record.evidence[:_ITEMS_SHOWN]:
                content = [repr(it) for it in (item.image, item.text and shorten(item.text)) if it]
                yield f"evidence {shorten(item.id, 40)}: {', '.join(content) or 'no content'}"
        elif record.has(name):
            yield f"{name}: {shorten(repr(getattr(record, name)), 120)}"
