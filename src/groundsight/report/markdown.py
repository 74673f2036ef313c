"""A run or a comparison as Markdown, short enough for a comment on a pull request."""

import html
import re
from collections.abc import Iterable, Sequence

from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.findings import Findings
from groundsight.run.storage.folder import Run

# Markup, what would start a block, and what code hosts turn into a link unasked.
_ACTIVE = re.compile(
    r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|"
    r":(?=//)|(?<=www)\.|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )",
    re.I,
)


def escape(text: str) -> str:
    """One line that shows as written, and links to or notifies nobody."""
    line = _ACTIVE.sub(r"\\\g<0>", printable(" ".join(text.split())))
    return re.sub(r"@(?=\w*[^\W\d])", "@\u2060", html.escape(line, quote=False))


def markdown_of(run: Run) -> str:
    summary, findings = run.summary, Findings(run)
    view = findings.view
    findings.worst(1)
    scores = (
        (
            name,
            wording.number(metric["mean"]),
            wording.interval(metric),
            f"{metric['scored']:,}",
            wording.why_unscored(metric),
        )
        for name, metric in summary["metrics"].items()
    )
    causes = (
        f"{cause.title}: {wording.counted(findings.counts[cause.key], view.unit)}"
        for cause in findings.causes
        if findings.counts[cause.key]
    )
    blocks = [
        f"## {escape(view.headline)}",
        escape(view.provenance),
        _table(("metric", "mean", "95% interval", "scored", "unscored"), scores),
        *map(escape, view.sentences),
        _section("Gates", wording.gate_lines(summary)),
        _section("What went wrong", causes),
        _section("Worst first", view.worst_lines(10)),
        _section("How far to trust the judge", wording.trust_sentences(summary)),
        _section(view.errors_title, summary["errors"]["first"][:5]),
        _section("Notes", wording.notes(summary)),
    ]
    return _joined(blocks)


def markdown_of_comparison(comparison: Json) -> str:
    blocks = []
    for run in comparison["runs"]:
        rows = (
            (name, *wording.difference_cells(found), found["verdict"])
            for name, found in run["metrics"].items()
        )
        blocks += [
            f"## {escape(run['name'])} against {escape(comparison['baseline'])}",
            _table(("metric", *wording.DIFFERENCE_COLUMNS, "verdict"), rows),
            *map(escape, wording.pairing_sentences(run)),
            _section("Warnings", run["warnings"]),
            _section("Changed most", map(wording.change_sentence, run["changed_most"])),
        ]
    return _joined([*blocks, wording.method_sentence(comparison)])


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---", *["--:"] * (len(heads) - 2), "---"]]
    lines += [[escape(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if lines[2:] else ""


def _section(title: str, lines: Iterable[str]) -> str:
    items = "\n".join(f"- {escape(shorten(line, 600))}" for line in lines)
    return f"### {title}\n\n{items}" if items else ""


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
