"""A run in a few lines of terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from groundsight.core.estimate import Estimate
from groundsight.core.printable import printable
from groundsight.core.results import Summary
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.presenters import presenter_of
from groundsight.run.storage.folder import REPORT, Run

_CLAIMS_SHOWN = 5
_ERRORS_SHOWN = 5
_VERDICT_STYLES = {"better": "bold green", "worse": "bold red"}


def terminal() -> Console:
    """A console on which nothing in users' text is markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_section(console: Console, title: str, lines: Iterable[str], style: str = "") -> None:
    if lines := list(lines):
        console.print(f"\n{title}", style="bold")
        for line in lines:
            console.print(f"  {printable(line)}", style=style, soft_wrap=True)


def print_table(console: Console, table: Table) -> None:
    """Indented under a blank line, and with no blanks at the ends of its lines."""
    console.print()
    for segments in console.render_lines(table, console.options.update_width(console.width - 2)):
        line = Text.assemble("  ", *((it.text, it.style or "") for it in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def print_summary(run: Run) -> None:
    console, summary, view = terminal(), run.summary, presenter_of(run)
    console.print(printable(view.provenance), style="bold")
    print_table(console, _scores(summary))
    sentences = [*view.sentences, wording.usage_sentence(summary["usage"])]
    for sentence in filter(None, sentences):
        console.print(f"\n  {printable(sentence)}", soft_wrap=True)
    print_section(console, "Why unscored", _why_unscored(summary))
    print_section(console, view.worst_title, view.worst_lines(_CLAIMS_SHOWN, 110))
    print_section(console, "How far to trust the judge", wording.trust_sentences(summary))
    print_section(console, "Notes", [*summary["notices"], *_left_out(summary)])
    errors = summary["errors"]["first"][:_ERRORS_SHOWN]
    print_section(console, view.errors_title, errors, "red")
    print_section(console, "Gates", wording.gate_lines(summary), "green" if run.passed else "red")
    report, here = run.path / REPORT, Path.cwd()
    shown = report.relative_to(here) if report.is_relative_to(here) else report
    console.print(f"\nReport: {printable(str(shown))}", soft_wrap=True)


def print_comparison(comparison: Json) -> None:
    console = terminal()
    for run in comparison["runs"]:
        console.print(printable(f"{run['name']} against {comparison['baseline']}"), style="bold")
        if run["metrics"]:
            print_table(console, _differences(run, 2 if console.width > 90 else 1))
        print_section(console, "Pairs", wording.pairing_sentences(run))
        print_section(console, "Changed most", map(wording.change_sentence, run["changed_most"]))
        print_section(console, "Warnings", run["warnings"], "yellow")
        console.print()
    console.print(wording.method_sentence(comparison), style="dim", soft_wrap=True)


def print_estimate(estimate: Estimate) -> None:
    lines = [f"checks not in the cache: {estimate.checks:,}", f"calls: {estimate.calls:,}"]
    if estimate.calls:
        cost = "unknown for this model" if estimate.cost is None else f"about ${estimate.cost:,.4f}"
        lines += [
            f"tokens: about {estimate.input_tokens:,} in and {estimate.output_tokens:,} out",
            f"cost: {cost}",
        ]
    print_section(terminal(), "Dry run", [*lines, *estimate.caveats])


def _why_unscored(summary: Summary) -> list[str]:
    by_reasons: dict[str, list[str]] = {}
    for name, metric in summary["metrics"].items():
        if metric["unscored"]:
            by_reasons.setdefault(wording.why_unscored(metric), []).append(name)
    return [
        f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {reasons}"
        for reasons, names in by_reasons.items()
    ]


def _left_out(summary: Summary) -> list[str]:
    counted = wording.counted(len(summary["left_out"]), "metric")
    return [f"Left out: {counted}; summary.json says why."] if summary["left_out"] else []


def _scores(summary: Summary) -> Table:
    table = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    table.add_column("metric", overflow="fold")
    table.add_column("mean", justify="right", no_wrap=True, style="bold")
    table.add_column("95% interval", no_wrap=True)
    table.add_column("scored", justify="right", no_wrap=True)
    table.add_column("unscored", justify="right", no_wrap=True)
    for name, metric in summary["metrics"].items():
        cells = (name, wording.number(metric["mean"]), wording.interval(metric))
        counts = (f"{metric['scored']:,}", f"{metric['unscored']:,}")
        table.add_row(*(Text(printable(cell)) for cell in (*cells, *counts)))
    return table


def _differences(run: Json, gap: int) -> Table:
    table = Table(box=None, padding=(0, gap, 0, 0), pad_edge=False, header_style="dim")
    table.add_column("metric", overflow="fold")
    for title in ("before", "after", "change", "95% interval", "detectable"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("verdict", no_wrap=True)
    for name, found in run["metrics"].items():
        before, after, difference, interval, _, detectable, _ = wording.difference_cells(found)
        verdict = Text(found["verdict"], _VERDICT_STYLES.get(found["verdict"], ""))
        cells = (printable(name), before, after, difference, interval, detectable)
        table.add_row(*map(Text, cells), verdict)
    return table
