"""The parts of the record that only an audit has."""

from collections.abc import Iterator
from pathlib import Path

from reportlab.platypus import Flowable, KeepTogether, Spacer

from groundsight.core.errors import shorten
from groundsight.core.strict_json import Json
from groundsight.report import wording
from groundsight.report.cards import Card
from groundsight.report.pdf import layout
from groundsight.report.presenters import audit as audits
from groundsight.report.thumbnails import thumbnail

_COLUMNS = 3


def method(view: audits.AuditPresenter) -> str:
    bands = ", ".join(f"{band.lower()} from {start}" for band, start, _ in audits.bands()[::-1])
    return (
        "The model is asked about pictures that are withheld, swapped, damaged or contradicted by "
        "the text, and each reply is graded by rule or else by the judge."
        + (f" {view.weighing} The risk is {bands}." if view.weights else "")
    )


def charts(view: audits.AuditPresenter) -> Iterator[Flowable]:
    if not (found := view.curves):
        return
    cells = [
        [
            layout.text(wording.in_words(kind), "strong"),
            layout.text(f"area {curve['area']:.2f}, n = {curve['cases']}", "small"),
            layout.curve(curve["credit"], curve["right"]),
        ]
        for kind, curve in found.items()
    ]
    yield from layout.heading("As the picture gets worse")
    yield layout.text("Credit (solid) and right answers (dashed), from 0 to 1, as severity rises.")
    yield layout.table((), [cells], [1] * len(cells))


def failure(card: Card, causes: str, run_folder: Path) -> Flowable:
    """Its first exchange, and those that went wrong."""
    result, exchanges = card.result, card.result["audit"]["exchanges"]
    later = sorted(exchanges[1:], key=lambda exchange: audits.tone(exchange) == "supported")
    shown = [it for it in exchanges if it is exchanges[0] or it in later[: _COLUMNS - 1]]
    cells = [list(_exchange(exchange, run_folder)) for exchange in shown[:_COLUMNS]] or [[]]
    return KeepTogether(
        [
            layout.text(shorten(result["id"]), "subheading"),
            layout.text(shorten(wording.reason(result["audit"]["reason"]), 300), "small"),
            layout.table((), [cells], [1] * len(cells)),
        ]
    )


def _exchange(exchange: Json, run_folder: Path) -> Iterator[Flowable]:
    jpegs = [thumbnail(run_folder, digest, 500) for digest in exchange["pictures"][:4]]
    for number, jpeg in enumerate(filter(None, jpegs), 1):
        if jpegs[1:]:
            yield layout.text(f"Picture {number}", "small")
        yield layout.picture(jpeg, 146, 100 if len(jpegs) == 1 else 56)
        yield Spacer(0, 3)
    role = wording.in_words(exchange["role"])
    yield layout.judged(audits.grade(exchange), role, like=audits.tone(exchange))
    yield layout.said("Asked", shorten(exchange["prompt"], 180))
    yield layout.said("Reply", shorten(exchange["reply"] or "(none)", 180))
    if expected := audits.expected(exchange):
        yield layout.said("Expected", shorten(expected, 100))
