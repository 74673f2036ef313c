"""A run in a few lines of terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from groundsight.core.estimate import Estimate
from groundsight.core.printable import printable
from groundsight.core.strict_json import Json
from groundsight.report import trust, wording
from groundsight.report.presenters import presenter_of
from groundsight.report.presenters.evaluation import Presenter
from groundsight.run.storage.folder import REPORT, Run

_CLAIMS_SHOWN, _CLAIMS_IN_DETAIL = 3, 10
_FEW = 5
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


def plain_table(*titles: str, gap: int = 2) -> Table:
    return Table(*titles, box=None, padding=(0, gap, 0, 0), pad_edge=False, header_style="dim")


def print_table(console: Console, table: Table) -> None:
    """Indented under a blank line, and with no blanks at the ends of its lines."""
    console.print()
    for segments in console.render_lines(table, console.options.update_width(console.width - 2)):
        line = Text.assemble("  ", *((it.text, it.style or "") for it in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def print_summary(run: Run, details: bool = False, named: bool = False) -> None:
    """On one screen, unless `details` asks for all. Metrics that were `named` all show."""
    console, summary, view = terminal(), run.summary, presenter_of(run)
    console.print(printable(view.headline), style="bold", soft_wrap=True)
    if view.warning:
        console.print(printable(view.warning), style="yellow", soft_wrap=True)
    console.print(printable(view.provenance), style="dim", soft_wrap=True)
    metrics = list(summary["metrics"]) if details or named else view.chosen_metrics((), _FEW)
    print_table(console, _scores(view, metrics))
    digits = len(f"{max(view.causes.values(), default=0):,}")
    causes = [f"{count:{digits},}  {it.title}. {it.remedy}" for it, count in view.causes.items()]
    print_section(console, "What went wrong", causes)
    count, width = (_CLAIMS_IN_DETAIL, 300) if details else (_CLAIMS_SHOWN, console.width - 3)
    print_section(console, view.worst_title, view.worst_lines(count, width))
    notes = [*view.sentences, wording.usage_sentence(summary["usage"])]
    if details:
        print_section(console, "How far to trust the judge", trust.sentences(summary))
        notes = [wording.claims_sentence(summary), *notes, *view.notes]
    else:
        judge = (f"Judge: {it.brief}" for it in trust.statements(summary)[:1])
        notes = [*judge, *notes, *view.notices]
    print_section(console, "Notes", filter(None, notes))
    print_section(console, view.errors_title, summary["errors"]["first"][:_ERRORS_SHOWN], "red")
    print_section(console, "Gates", wording.gate_lines(summary), "green" if run.passed else "red")
    report, here = run.path / REPORT, Path.cwd()
    shown = report.relative_to(here) if report.is_relative_to(here) else report
    hidden = len(summary["metrics"]) - len(metrics)
    console.print()
    if hidden:
        console.print(f"--details prints {wording.counted(hidden, 'more score')}.", style="dim")
    console.print(f"Report: {printable(str(shown))}", soft_wrap=True)


def print_comparison(comparison: Json) -> None:
    console = terminal()
    for run in comparison["runs"]:
        console.print(printable(f"{run['name']} against {comparison['baseline']}"), style="bold")
        if run["metrics"]:
            print_table(console, _differences(run, 2 if console.width > 90 else 1))
        print_section(console, "Records", wording.moves_sentences(run))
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


def _scores(view: Presenter, names: list[str]) -> Table:
    table = plain_table()
    table.add_column("metric", overflow="fold")
    table.add_column("mean", justify="right", no_wrap=True, style="bold")
    table.add_column("95% interval", no_wrap=True)
    table.add_column(view.coverage_title.lower(), no_wrap=True)
    reasons = {name: wording.why_unscored(view.summary["metrics"][name]) for name in names}
    table.add_column("unscored" if any(reasons.values()) else "", overflow="fold")
    for it in names:
        cells = view.label(it), view.mean(it), view.interval(it), view.coverage(it), reasons[it]
        table.add_row(*(Text(printable(cell)) for cell in cells))
    return table


def _differences(run: Json, gap: int) -> Table:
    table = plain_table(gap=gap)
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
