"""What `check-judge` prints."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.presenters import presenter_of
from groundsight.report.terminal import plain_table, print_section, print_table, terminal
from groundsight.run.labelling.judge_check import CALIBRATION
from groundsight.run.storage.folder import Run

_MISTAKES_SHOWN = 8
_NAMES = {
    "auc": "AUC (guessing: 0.5)",
    "balanced_accuracy": "balanced accuracy (guessing: 0.5)",
    "unsupported_precision": "precision on unsupported",
    "unsupported_recall": "recall of unsupported",
    "kappa": "Cohen's kappa (guessing: 0)",
    "calibration_error": "calibration error (best: 0)",
    "brier": "Brier score (best: 0)",
}
_RATES = {
    "right_failed": "right answers that fail",
    "wrong_passed": "wrong answers that pass",
    "decided": "decided, without review",
    "right_among_decided": "right among those",
    "true_claims_flagged": "true claims flagged",
    "errors_caught": "marked errors caught",
    "span_f1": "F1 of the words at fault",
    "judged_share": "share of the text judged",
}


def print_agreement(run: Run) -> None:
    console, summary = terminal(), run.summary
    found = summary["agreement"]
    heading = (
        f"{presenter_of(run).judge} against {found['rows']:,} labelled {found['unit']} of "
        f"{summary['source']}, {found['unsupported']:,} of them unsupported"
    )
    console.print(printable(heading), style="bold", soft_wrap=True)
    if found.get("rates"):
        _print_figures(console, found, "rates", _RATES)
    _print_figures(console, found, "figures", _NAMES)
    for tag, groups in found["by_tag"].items():
        shown = ("auc", "balanced_accuracy", "unsupported_recall")
        rows = (
            [
                shorten(value, 24),
                f"{group['rows']:,}",
                *(_figure(group["figures"][it]) for it in shown),
            ]
            for value, group in groups.items()
        )
        _print_table(console, [f"by {tag}", "rows", "AUC", "balanced accuracy", "recall"], rows)
    bins = (
        [f"{it['from']:.1f} to {it['to']:.1f}", f"{it['rows']:,}", f"{it['supported']:.0%}"]
        for it in found["reliability"]
    )
    _print_table(console, ["judge's probability", "rows", "labelled supported"], bins)
    title = f"The most confident of {found['mistakes']:,} mistakes"
    print_section(console, title, map(_mistake, found["confident_mistakes"][:_MISTAKES_SHOWN]))
    print_section(console, "Notes", _notes(run))
    print_section(console, "Errors", summary["errors"]["first"][:_MISTAKES_SHOWN], "red")
    console.print(f"\nAll figures are in {printable(str(run.path))}/summary.json", soft_wrap=True)


def _print_figures(console: Console, found: Json, key: str, titles: dict[str, str]) -> None:
    parts = {
        "value (95% interval)": found,
        "fitted, cross-validated": found.get("calibrated", {}),
        "by claim": found.get("claims", {}),
    }
    columns = {title: part[key] for title, part in parts.items() if key in part}
    rows = (
        [title, *(_figure(it[name]) if name in it else "" for it in columns.values())]
        for name, title in titles.items()
    )
    _print_table(console, ["", *columns], rows)


def _print_table(console: Console, header: list[str], rows: Iterable[list[str]]) -> None:
    table = plain_table()
    for title in header:
        table.add_column(Text(printable(title)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    print_table(console, table)


def _figure(figure: Json) -> str:
    if figure["low"] is None:
        return wording.number(figure["value"])
    return f"{figure['value']:.3f} ({figure['low']:.2f}–{figure['high']:.2f})"


def _mistake(mistake: Json) -> str:
    label = "supported" if mistake["label"] else "unsupported"
    return (
        f"judge {mistake['probability']:.2f}, labelled {label}  "
        f"{shorten(mistake['id'], 30)}: {shorten(mistake['text'], 100)}"
    )


def _notes(run: Run) -> list[str]:
    found, notes = run.summary["agreement"], list(run.summary["notices"])
    notes += [
        f"{count:,} labelled {found['unit']} got no verdict ({wording.in_words(why)})."
        for why, count in found["unjudged"].items()
    ]
    if first := found.get("unread_spans", {}).get("first"):
        count = found["unread_spans"]["records"]
        notes.append(f"The marks of {count:,} records were not read. The first is {first}.")
    if picked := found.get("picked"):
        notes.append(f"{picked:,} labels were not drawn at random, which may skew these figures.")
    if "fitted_calibration" in run.summary["signature"]["judge"]:
        notes.append("If the calibration was fitted on these labels, these figures flatter it.")
    if "not_fitted" in found:
        notes.append(f"No calibration was written: {found['not_fitted']}.")
    if "calibrated" in found:
        notes.append(
            f"Use the fit with: groundsight eval FILE --calibration {run.path / CALIBRATION}"
        )
    return notes
