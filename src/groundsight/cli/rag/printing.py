"""What the steps say when they end."""

from pathlib import Path
from typing import TYPE_CHECKING

from groundsight.cli.status import Exit
from groundsight.core.printable import printable
from groundsight.report import wording
from groundsight.report.terminal import print_section, terminal
from groundsight.report.wording import counted

if TYPE_CHECKING:
    from groundsight.rag.building.building import Built
    from groundsight.rag.index.indexing import Indexed
    from groundsight.rag.records import StepSummary
    from groundsight.rag.sweeping import Swept

_LINES_SHOWN = 10


def say(line: str) -> None:
    terminal().print(printable(line), soft_wrap=True)


def print_indexed(indexed: "Indexed") -> None:
    manifest = indexed.manifest
    if manifest is None:
        say(
            f"Encoded {counted(indexed.encoded, 'document')}. The index will be ready when the "
            f"other chunks have done theirs ({indexed.awaited:,})."
        )
        return
    ocr = f", {manifest.read_by_ocr:,} of them read by OCR" if manifest.read_by_ocr else ""
    say(
        f"The index holds {counted(manifest.documents, 'document')}{ocr}, encoded by "
        f"{' and '.join(manifest.models.values())}. Encoded this time: {indexed.encoded:,}."
    )
    for is_error, verb, style in ((False, "Passed over", ""), (True, "Skipped", "red")):
        lines = [f"{it.place}: {it.reason}" for it in indexed.skipped if it.is_error == is_error]
        more = [f"all are listed in {indexed.listing}"] if lines[_LINES_SHOWN:] else []
        print_section(terminal(), f"{verb}: {len(lines):,}", lines[:_LINES_SHOWN] + more, style)


def print_outcome(outcome: "StepSummary", *, with_errors: bool = True) -> Exit:
    say(f"Wrote {counted(outcome.records, 'record')} to {outcome.out}.")
    return _print_remarks(outcome, with_errors=with_errors)


def print_built(built: "Built") -> Exit:
    outcome = built.outcome
    say(f"Wrote {built.kept:,} of {counted(outcome.records, 'question')} to {outcome.out}.")
    say("  Their facts and relevant documents are model-labelled; no person has checked them.")
    dropped = [f"{reason}: {count:,}" for reason, count in built.dropped.items() if count]
    print_section(terminal(), "Left out", dropped)
    return _print_remarks(outcome, with_errors=True)


def print_swept(swept: "Swept", table: Path) -> None:
    outcomes = [outcome for finished in swept.finished for outcome in finished.steps.values()]
    runs = {it.run.path.parent.name: it.run.summary for it in swept.finished}
    notes = [note for outcome in outcomes for note in outcome.notices]
    notes += [note for summary in runs.values() for note in summary["notices"]]
    errors = [error for outcome in outcomes for error in outcome.errors]
    errors += [error for summary in runs.values() for error in summary["errors"]["first"]]
    gates = [f"{name}: {line}" for name, it in runs.items() for line in wording.gate_lines(it)]
    print_section(terminal(), "Notes", list(dict.fromkeys(notes))[:_LINES_SHOWN])
    print_section(terminal(), "Errors", list(dict.fromkeys(errors))[:_LINES_SHOWN], "red")
    print_section(terminal(), "Gates", gates)
    say("")
    say(f"Table: {table}. `groundsight compare` tests the differences between the runs beside it.")


def print_prepared(out: Path, counts: dict[str, int], notices: list[str]) -> None:
    files = [f"{name}: {count:,}" for name, count in counts.items() if name.endswith(".jsonl")]
    runs = sorted({str(Path(name).parent) for name in counts if name.startswith("results/")})
    print_section(terminal(), f"Written to {out}", [*files, *runs])
    print_section(terminal(), "Notes", notices)


def _print_remarks(outcome: "StepSummary", *, with_errors: bool) -> Exit:
    for line in filter(None, (wording.usage_sentence(outcome.usage), *outcome.notices)):
        say(f"  {line}")
    title = f"Errors in {outcome.failed:,} of {counted(outcome.records, 'record')}"
    print_section(terminal(), title, outcome.errors[:_LINES_SHOWN] if with_errors else (), "red")
    return Exit.RECORD_ERRORS if outcome.failed else Exit.DONE
