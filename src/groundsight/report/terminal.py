"""A run in a few lines of terminal."""

import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from groundsight.core.errors import shorten
from groundsight.core.estimate import Estimate
from groundsight.core.printable import printable
from groundsight.report import wording
from groundsight.report.wording import FAILING, Json
from groundsight.run.folder import REPORT, Run

_CLAIMS_SHOWN = 5
_ERRORS_SHOWN = 5


def terminal() -> Console:
    """A console on which nothing in users' text is markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_section(console: Console, title: str, lines: Iterable[str], style: str = "") -> None:
    if lines := list(lines):
        console.print(f"\n{title}", style="bold")
        for line in lines:
            console.print(f"  {printable(line)}", style=style, soft_wrap=True)


def print_summary(run: Run) -> None:
    console, summary = terminal(), run.summary
    judge = wording.judge_name(summary)
    heading = f"{summary['source']}: {summary['records']:,} records"
    console.print(printable(heading + (f", judged by {judge}" if judge else "")), style="bold")
    console.print(Padding(_scores(summary), (1, 0, 0, 2), expand=False))
    for sentence in filter(
        None, (wording.claims_sentence(summary), wording.usage_sentence(summary))
    ):
        console.print(f"\n  {printable(sentence)}", soft_wrap=True)
    print_section(console, "Worst claims", _worst_claims(run))
    print_section(console, "How far to trust the judge", wording.trust_sentences(summary))
    notes = [*summary["notices"], wording.left_out_sentence(summary)]
    print_section(console, "Notes", filter(None, notes))
    errors = summary["errors"]
    title = f"Errors in {errors['records']:,} of {summary['records']:,} records"
    print_section(console, title, errors["first"][:_ERRORS_SHOWN], "red")
    verdicts = {True: "passed", False: "FAILED"}
    gates = [f"{verdicts[gate['passed']]}: {gate['message']}" for gate in summary["gates"]]
    print_section(console, "Gates", gates, "green" if run.passed else "red")
    report, here = run.path / REPORT, Path.cwd()
    shown = report.relative_to(here) if report.is_relative_to(here) else report
    console.print(f"\nReport: {printable(str(shown))}", soft_wrap=True)


def print_estimate(estimate: Estimate) -> None:
    lines = [f"checks not in the cache: {estimate.checks:,}", f"calls: {estimate.calls:,}"]
    if estimate.calls:
        cost = "unknown for this model" if estimate.cost is None else f"about ${estimate.cost:,.4f}"
        lines += [
            f"tokens: about {estimate.input_tokens:,} in and {estimate.output_tokens:,} out",
            f"cost: {cost}",
        ]
    print_section(terminal(), "Dry run", [*lines, *estimate.caveats])


def _scores(summary: Json) -> Table:
    table = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    table.add_column("metric", overflow="fold")
    table.add_column("mean", justify="right", no_wrap=True, style="bold")
    table.add_column("95% interval", no_wrap=True)
    table.add_column("scored", justify="right", no_wrap=True)
    table.add_column("unscored")
    for name, metric in summary["metrics"].items():
        cells = (name, wording.number(metric["mean"]), wording.interval(metric))
        counts = (f"{metric['scored']:,}", wording.why_unscored(metric))
        table.add_row(*(Text(printable(cell)) for cell in (*cells, *counts)))
    return table


def _worst_claims(run: Run) -> Iterator[str]:
    if not any(verdict in run.summary["claims"]["verdicts"] for verdict in FAILING):
        return
    failing = (
        (result["id"], claim)
        for result in run.iter_results()
        for claim in result["claims"]
        if claim["verdict"] in FAILING
    )
    for record, claim in heapq.nsmallest(_CLAIMS_SHOWN, failing, key=lambda it: _badness(it[1])):
        probability = "" if claim["probability"] is None else f" {claim['probability']:.2f}"
        place = f"{shorten(record, 30)}: {shorten(claim['text'], 110)}"
        yield f"{claim['verdict']}{probability}  {place}"


def _badness(claim: Json) -> tuple[float, int]:
    return claim["probability"] or 0.0, FAILING.index(claim["verdict"])
