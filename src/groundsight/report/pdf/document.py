"""The record's sections, in order."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, KeepTogether, PageTemplate

from groundsight.core.errors import shorten
from groundsight.core.results import (
    Summary,
)
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.findings import Findings
from groundsight.report.html import MOST_RECORDS
from groundsight.report.pdf import audit, frameworks, layout
from groundsight.report.pdf.failures import FAILURES_SHOWN, failures
from groundsight.report.pdf.layout import MARGIN, WIDTH, bullets, heading, table, text
from groundsight.report.pdf.lettering import REGULAR
from groundsight.run.storage.folder import RECORDS, RESULTS, Run, span_of

_METHOD = (
    "Each answer is cut into claims. A judge decides for each claim whether the pictures and "
    "passages support it: supported earns 1, partial 0.5, unsupported or contradicted 0. "
    "Greetings, questions, opinions and refusals are not checked."
)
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
    story = [
        text("Evaluation record", "title"),
        text(f"{wording.headline(summary)}.", "lead"),
        *_tested(run),
        *_results(summary),
        *(audit.curves(summary) if "audit" in summary else ()),
        *_gates(summary),
        *_judge(summary),
        *_method(summary),
        *_failures(findings),
        *heading("Limits"),
        *bullets([*_LIMITS, *wording.notes(summary)[:20]]),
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


def _tested(run: Run) -> Iterator[Flowable]:
    summary = run.summary
    records = f"{summary['records']:,}"
    if sample := summary.get("sample"):
        records += f", drawn at random with seed {sample['seed']}"
    model = summary.get("audit", {}).get("model")
    facts = {
        **({"Model": f"{model['name']} ({model['provider']})"} if model else {}),
        "Source": shorten(summary["source"], 300),
        f"{wording.unit(summary).capitalize()}s": records,
        "With errors": f"{summary['errors']['records']:,}",
        "Judge": wording.judge_name(summary) or "none",
        "Finished": wording.when(summary),
    }
    for name in (RECORDS, RESULTS):
        with (run.path / name).open("rb") as file:
            facts[name] = f"SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()}"
    yield from heading("What was tested")
    yield table((), ((text(name, "strong"), fact) for name, fact in facts.items()), (1, 4.6))


def _results(summary: Summary) -> Iterator[Flowable]:
    rows = [
        (
            [text(name, "strong"), text(wording.meaning(name, summary), "small")],
            text(wording.number(score["mean"]), "strong"),
            layout.track(score["mean"], score["low"], score["high"], span_of(name, summary)),
            wording.interval(score),
            [
                text(f"{score['scored']:,} of {score['scored'] + score['unscored']:,}", "cell"),
                text(shorten(wording.why_unscored(score), 200), "small"),
            ],
        )
        for name, score in summary["metrics"].items()
    ]
    yield from heading("Results")
    yield table(("Metric", "Mean", "", "95% interval", "Scored"), rows, (176, 42, 96, 74, 95))
    yield from map(text, wording.score_sentences(summary))


def _gates(summary: Summary) -> Iterator[Flowable]:
    if summary["gates"]:
        yield from heading("Gates")
        yield from bullets(wording.gate_lines(summary))


def _judge(summary: Summary) -> Iterator[Flowable]:
    if summary["trust"]:
        yield from heading("The judge")
        yield from bullets(wording.trust_sentences(summary))


def _method(summary: Summary) -> Iterator[Flowable]:
    yield from heading("Method")
    if "audit" in summary:
        yield text(audit.method(summary))
    if summary["claims"]["verdicts"]:
        yield text(_METHOD)
    tag = summary.get("cluster_by")
    yield text(_COUNTING.format(f"value of the tag {tag}" if tag else "picture or question"))


def _failures(findings: Findings) -> Iterator[Flowable]:
    keys = {cause.key for cause in findings.causes}
    failed = [it for it in findings.worst(MOST_RECORDS) if keys.intersection(it.marks)]
    # The worst of each cause, and then the worst of all.
    firsts = (next((it for it in failed if key in it.marks), None) for key in sorted(keys))
    worst = sorted(list(dict.fromkeys(filter(None, [*firsts, *failed])))[:FAILURES_SHOWN])
    yield from heading("Failures")
    is_audit = "audit" in findings.run.summary
    if listed := [it for it in findings.causes if findings.counts[it.key] or not is_audit]:
        rows = (
            (text(cause.title, "strong"), f"{findings.counts[cause.key]:,}", cause.meaning)
            for cause in listed
        )
        yield table(("Cause", "Count", "Meaning"), rows, (2.6, 1, 6))
    yield from (
        heading("The worst, with one of each cause") if worst else [text("None was identified.")]
    )
    yield from failures(findings, worst)
    if errors := findings.run.summary["errors"]["first"][:5]:
        yield from heading(wording.errors_title(findings.run.summary))
        yield from bullets(errors)


def _frameworks(summary: Summary) -> Iterator[Flowable]:
    yield from heading("Evidence for risk frameworks")
    yield text(frameworks.DISCLAIMER)
    for name, headings in frameworks.headings(summary).items():
        rows = ((text(it.name, "strong"), it.subject, it.evidence) for it in headings)
        listing = table(("Heading", "Subject", "Where in this record"), rows, (0.9, 1.3, 1))
        yield KeepTogether([text(name, "subheading"), listing])
