"""A run or a comparison as Markdown, short enough for a comment on a pull request."""

import html
import re
from collections.abc import Iterable, Sequence

from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.core.strict_json import Json
from groundsight.report import trust, wording
from groundsight.report.causes import Cause
from groundsight.report.findings import Findings
from groundsight.report.wording import why_unscored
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
        (view.label(it), view.mean(it), view.interval(it), view.coverage(it), why_unscored(score))
        for it, score in summary["metrics"].items()
    )

    def cause_line(cause: Cause) -> str:
        records = wording.counted(findings.counts[cause.key], view.unit)
        return f"{cause.title}: {records}. {cause.remedy}"

    sentences = filter(None, [wording.claims_sentence(summary), *view.sentences])
    heads = ("metric", "mean", "95% interval", view.coverage_title.lower(), "unscored")
    blocks = [
        f"## {escape(view.headline)}",
        escape(view.provenance),
        escape(view.warning or ""),
        _section("Gates", wording.gate_lines(summary)),
        _section("What went wrong", map(cause_line, findings.explanations)),
        _section("Also found", map(cause_line, findings.also_found)),
        _section(view.worst_title, view.worst_lines(10)),
        "### Scores",
        _table(heads, scores),
        *map(escape, sentences),
        _section("How far to trust the judge", trust.sentences(summary)),
        _section(view.errors_title, summary["errors"]["first"][:5]),
        _section("Notes", view.notes),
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
            _section("Records", wording.moves_sentences(run)),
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
