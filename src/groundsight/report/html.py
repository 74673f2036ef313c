"""`report.html`: the run as one page that works offline."""

from markupsafe import Markup

from groundsight.core.files import write_text
from groundsight.report.cards import Card
from groundsight.report.findings import Findings, Standing
from groundsight.report.pages import render, render_card
from groundsight.report.presenters import presenter_of
from groundsight.report.thumbnails import EmbeddedPictures
from groundsight.run.storage.folder import REPORT, Run

MOST_RECORDS = 1_000
_MOST_RANKINGS = 100
"""Retrieval alone is scored so fast that the page would take longer than the run."""
_TEXT_BYTES = 8_000_000
_PICTURE_BYTES = 9_000_000
LIMITS = {"answer": 20_000, "text": 2_000, "items": 40}
"""In a card: the characters of the answer and of any other text, and the items of a list."""


def write_html(run: Run) -> None:
    most = MOST_RECORDS if presenter_of(run).has_answers else _MOST_RANKINGS
    write_text(run.path / REPORT, html_of(run, most))


def html_of(run: Run, most_records: int = MOST_RECORDS) -> str:
    findings = Findings(run)
    chosen = findings.worst(most_records)
    fitting, digests = _fit(findings, chosen)
    pictures = EmbeddedPictures(run.path, len(digests), _PICTURE_BYTES)
    cards = [_with_pictures(fitting[standing], pictures) for standing in sorted(fitting)]
    return render(
        "report.html",
        summary=run.summary,
        view=findings.view,
        findings=findings,
        cards=cards,
        linked_pictures=pictures.linked,
    )


def _fit(findings: Findings, chosen: list[Standing]) -> tuple[dict[Standing, str], set[str]]:
    """The cards that have room, and their pictures."""
    fitting, room = {}, _TEXT_BYTES
    digests: set[str] = set()
    lines = findings.run.lines_at(standing.place for standing in chosen)
    for standing, line in zip(chosen, lines, strict=True):
        card = render_card(
            Card(line, findings.run.summary, LIMITS["answer"], LIMITS["items"]),
            findings,
            marks=standing.marks,
            limits=LIMITS,
            address=lambda digest: Markup("\0{}\0").format(digest),
        )
        if (size := len(card.encode())) <= room:
            fitting[standing], room = str(card), room - size
            digests.update(card.split("\0")[1::2])
        elif room < _TEXT_BYTES // 20:
            break
    return fitting, digests


def _with_pictures(card: str, pictures: EmbeddedPictures) -> Markup:
    """Fills the slots between NULs, which users' text cannot hold once it is rendered."""
    parts = card.split("\0")
    parts[1::2] = [pictures(digest) or "data:," for digest in parts[1::2]]
    return Markup("".join(parts))
