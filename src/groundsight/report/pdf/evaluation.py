"""The parts of the record that only an evaluation has."""

import io
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup
from PIL import Image, ImageDraw
from reportlab.platypus import Flowable, Spacer

from groundsight.core.errors import shorten
from groundsight.report import wording
from groundsight.report.answers import Piece
from groundsight.report.cards import Card
from groundsight.report.checks import claim_grounds, miscites
from groundsight.report.pdf import layout
from groundsight.report.presenters.evaluation import Presenter
from groundsight.report.thumbnails import thumbnail
from groundsight.run.storage.content import Item

_METHOD = (
    "Each answer is cut into claims. A judge decides for each claim whether the pictures and "
    "passages support it: supported earns 1, partial 0.5, unsupported or contradicted 0. "
    "Greetings, questions, opinions and refusals are not checked. From its claims, a whole answer "
    "passes, fails, or needs review where the judge cannot tell."
)
_CLAIMS_SHOWN = 4
_PICTURES_SHOWN = 2


def method(view: Presenter) -> str:
    return _METHOD if view.has_answers else ""


def charts(view: Presenter) -> list[Flowable]:
    return []


def failure(card: Card, causes: str, run_folder: Path) -> Flowable:
    name = layout.text(shorten(card.result["id"]), "strong")
    verdict = card.result.get("verdict")
    found = layout.judged(verdict, causes) if verdict else layout.text(causes, "small")
    words = [name, found, Spacer(0, 3), *_account(card)]
    sources = list(_pictures(card, run_folder)) or list(_passages(card))
    return layout.table((), [[sources, words]], (1, 2.1))


def _account(card: Card) -> Iterator[Flowable]:
    content = card.content
    said = {
        "Question": content.question,
        "Answer": "".join(map(_plain, card.answer)),
        "Reference": "; ".join(content.references),
    }
    if retrieval := card.retrieval:
        said["Retrieval"] = retrieval.sentence
        said["Missed"] = ", ".join(name for name, _ in retrieval.missed[:40])
    for name, words in said.items():
        if words.strip():
            yield layout.said(name, shorten(words, 420 if name == "Answer" else 200))
    wrong = [it for it in card.result["claims"] if it["verdict"] in wording.FAILING or miscites(it)]
    for claim in wrong[:_CLAIMS_SHOWN]:
        verdict = (
            wording.verdict_of(claim) if claim["verdict"] in wording.FAILING else "wrong citation"
        )
        yield layout.judged(verdict, shorten(claim["text"], 240))
        if claim["reason"]:
            yield layout.text(shorten(wording.reason(claim["reason"]), 240), "small")
        for ground in claim_grounds(claim)[:1]:
            if ground["quote"]:
                source = card.name(ground["decided_by"])
                yield layout.text(f"{source} says: {shorten(ground['quote'], 200)}", "small")
    if more := len(wrong[_CLAIMS_SHOWN:]):
        yield layout.text(f"and {wording.counted(more, 'more claim')}", "small")


def _plain(part: Markup | Piece) -> str:
    return "".join(words.text for words in part.words) if isinstance(part, Piece) else " "


def _passages(card: Card) -> Iterator[Flowable]:
    for item in card.content.evidence[:4]:
        yield layout.text(f"{card.name(item.id)} {shorten(item.text or item.id, 110)}", "small")
        yield Spacer(0, 4)


def _pictures(card: Card, run_folder: Path) -> Iterator[Flowable]:
    failing = [claim for claim in card.result["claims"] if claim["verdict"] in wording.FAILING]
    grounds = [ground for claim in failing for ground in claim_grounds(claim)]
    deciding = {ground.get("picture") for ground in grounds}
    items = [item for item in card.content.images + card.content.evidence if item.digest]
    for item in sorted(items, key=lambda it: it.digest not in deciding)[:_PICTURES_SHOWN]:
        if jpeg := thumbnail(run_folder, item.digest or "", 600):
            boxes = [
                g["region"] for g in grounds if g.get("picture") == item.digest and g["region"]
            ]
            yield layout.picture(_with_boxes(jpeg, item, boxes), 142, 130)
            yield Spacer(0, 4)


def _with_boxes(jpeg: bytes, item: Item, boxes: list[list[float]]) -> bytes:
    if not boxes or not item.size:
        return jpeg
    image = Image.open(io.BytesIO(jpeg)).convert("RGB")
    scale, pen = image.width / item.size[0], ImageDraw.Draw(image)
    for x, y, width, height in boxes:
        left, top = x * scale - 4, y * scale - 4  # the line lies outside, to hide no cell
        corners = left, top, left + max(width, 0) * scale + 8, top + max(height, 0) * scale + 8
        pen.rectangle(corners, outline="white", width=5)
        pen.rectangle(corners, outline="#d92d20", width=3)
    image.save(marked := io.BytesIO(), "JPEG", quality=80)
    return marked.getvalue()
