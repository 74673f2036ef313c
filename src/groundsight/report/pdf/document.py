"""The record's sections, in order."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, KeepTogether, PageTemplate

from groundsight.core.errors import shorten
from groundsight.core.results import Summary
from groundsight.core.strict_json import Json
from groundsight.report import trust, wording
from groundsight.report.cards import Card
from groundsight.report.findings import Findings
from groundsight.report.html import MOST_RECORDS
from groundsight.report.pdf import audit, evaluation, frameworks, layout
from groundsight.report.pdf.layout import MARGIN, WIDTH, bullets, heading, table, text
from groundsight.report.pdf.lettering import REGULAR
from groundsight.report.presenters.evaluation import Presenter
from groundsight.run.storage.folder import RECORDS, RESULTS, Run, span_of

_FAILURES_SHOWN = 12
_COUNTING = (
    "A record that cannot be scored gets no number and is counted beside the mean. Intervals are "
    "95% intervals that treat records about the same {} as one observation."
)
_LIMITS = (
    "The results describe these records only. They say nothing of other questions, pictures or "
    "languages, or of a later version of the system.",
    "Intervals show chance in the choice of records. They do not include a judge's own mistakes, "
    "except where an estimate is marked as corrected.",
    "The test does not show that the evidence itself is true, and does not examine safety, "
    "fairness, privacy or security.",
    "Long texts are shortened here, characters without a font appear as [U+…], and right-to-left "
    "scripts are not shaped. The run folder holds every text in full.",
)


def write_pdf(run: Run, path: Path) -> None:
    summary, findings = run.summary, Findings(run)
    view, parts = findings.view, {"audit": audit}.get(summary["kind"], evaluation)
    story = [
        text("Evaluation record", "title"),
        text(f"{view.headline}.", "lead"),
        text(view.warning or ""),
        *_tested(view),
        *_results(view),
        *parts.charts(view),
        *_gates(summary),
        *_judge(summary),
        *_method(summary, parts.method(view)),
        *_failures(findings, parts),
        *heading("Limits"),
        *bullets([*_LIMITS, *view.notes[:20]]),
        *_frameworks(summary),
        *heading("Signature"),
        text("Two runs' numbers are comparable when all of this is the same."),
        table((), wording.flattened(summary["signature"]).items(), (1, 2)),
    ]

    def footer(canvas: Any, document: Any) -> None:
        canvas.setFont(REGULAR, 8)
        canvas.setFillColor(layout.MUTED)
        canvas.drawString(MARGIN, 32, f"groundsight evaluation record, {wording.when(summary)}")
        canvas.drawRightString(MARGIN + WIDTH, 32, f"Page {document.page}")

    frame = Frame(MARGIN, MARGIN, WIDTH, A4[1] - 2 * MARGIN, 0, 0, 0, 0)
    pages = [PageTemplate(frames=[frame], onPage=footer)]
    about: Json = {
        "title": "Evaluation record",
        "author": "",
        "creator": "groundsight",
        "lang": "en",
    }
    BaseDocTemplate(str(path), pagesize=A4, pageTemplates=pages, **about).build(story)


def _tested(view: Presenter) -> Iterator[Flowable]:
    run, summary = view.run, view.summary
    records = f"{summary['records']:,}"
    if sample := summary.get("sample"):
        records += f", drawn at random with seed {sample['seed']}"
    model = summary.get("audit", {}).get("model")
    facts = {
        **({"Model": f"{model['name']} ({model['provider']})"} if model else {}),
        "Source": shorten(summary["source"], 300),
        f"{view.unit.capitalize()}s": records,
        "With errors": f"{summary['errors']['records']:,}",
        "Judge": view.judge or "none",
        "Finished": wording.when(summary),
    }
    for name in (RECORDS, RESULTS):
        with (run.path / name).open("rb") as file:
            facts[name] = f"SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()}"
    yield from heading("What was tested")
    yield table((), ((text(name, "strong"), fact) for name, fact in facts.items()), (1, 4.6))


def _results(view: Presenter) -> Iterator[Flowable]:
    rows = [
        (
            [text(view.label(name), "strong"), text(view.meaning(name), "small")],
            text(view.mean(name), "strong"),
            layout.track(score["mean"], score["low"], score["high"], span_of(name, view.summary)),
            view.interval(name),
            [
                text(view.coverage(name), "cell"),
                text(shorten(wording.why_unscored(score), 200), "small"),
            ],
        )
        for name, score in view.summary["metrics"].items()
    ]
    yield from heading("Results")
    heads = ("Metric", "Mean", "", "95% interval", view.coverage_title)
    yield table(heads, rows, (176, 42, 96, 74, 95))
    yield from map(text, filter(None, [wording.claims_sentence(view.summary), *view.sentences]))


def _gates(summary: Summary) -> Iterator[Flowable]:
    if summary["gates"]:
        yield from heading("Gates")
        yield from bullets(wording.gate_lines(summary))


def _judge(summary: Summary) -> Iterator[Flowable]:
    if summary["trust"]:
        yield from heading("The judge")
        yield from bullets(trust.sentences(summary))


def _method(summary: Summary, method: str) -> Iterator[Flowable]:
    yield from heading("Method")
    yield text(method)
    tag = summary.get("cluster_by")
    yield text(_COUNTING.format(f"value of the tag {tag}" if tag else "picture or question"))


def _failures(findings: Findings, parts: ModuleType) -> Iterator[Flowable]:
    keys = {it.key for it in (*findings.causes, *findings.symptoms)}
    failed = [it for it in findings.worst(MOST_RECORDS) if keys.intersection(it.marks)]
    # The worst of each cause, and then the worst of all.
    firsts = (next((it for it in failed if key in it.marks), None) for key in sorted(keys))
    worst = sorted(list(dict.fromkeys(filter(None, [*firsts, *failed])))[:_FAILURES_SHOWN])
    yield from heading("Failures")
    for title, causes in (("Cause", findings.explanations), ("Also found", findings.also_found)):
        rows = [
            (text(it.title, "strong"), f"{findings.counts[it.key]:,}", f"{it.meaning} {it.remedy}")
            for it in causes
        ]
        if rows:
            yield table((title, "Count", "Meaning"), rows, (2.8, 0.8, 6))
    yield from (
        heading("The worst, with one of each cause") if worst else [text("None was identified.")]
    )
    for standing, line in zip(worst, findings.run.lines_at(it.place for it in worst), strict=True):
        titles = "; ".join(findings.titles_of(standing.marks))
        yield parts.failure(Card(line, findings.run.summary), titles, findings.run.path)
    if errors := findings.run.summary["errors"]["first"][:5]:
        yield from heading(findings.view.errors_title)
        yield from bullets(errors)


def _frameworks(summary: Summary) -> Iterator[Flowable]:
    yield from heading("Evidence for risk frameworks")
    yield text(frameworks.DISCLAIMER)
    for name, headings in frameworks.headings(summary).items():
        rows = ((text(it.name, "strong"), it.subject, it.evidence) for it in headings)
        listing = table(("Heading", "Subject", "Where in this record"), rows, (0.9, 1.3, 1))
        yield KeepTogether([text(name, "subheading"), listing])
