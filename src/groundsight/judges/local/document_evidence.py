"""Reads the pieces of a check as documents, and tells what kind of evidence they are."""

from dataclasses import dataclass
from functools import cached_property

from groundsight.core.check import Piece
from groundsight.documents.parts import Document
from groundsight.documents.passages import read_passage
from groundsight.documents.wording import table_sentences
from groundsight.judges.local.excerpts import Source, Unit
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES
from groundsight.judges.local.pages import PageReader

_MOST_CHART_WORDS = 150


@dataclass(frozen=True)
class Documents:
    """The evidence of a check, as far as it is text, tables and charts."""

    evidence: Evidence
    domain: str
    is_all_tables: bool
    """Whether it is passages that hold little but tables, which no other verifier reads better."""

    @property
    def is_unread_chart(self) -> bool:
        return self.domain == CHARTS and not self.evidence.has_chart

    @cached_property
    def sources(self) -> list[Source]:
        sources = []
        for piece, document in self.evidence.documents:
            tables = [it.table for it in self.evidence.sheets if it.piece == piece]
            units = (
                *(Unit(it.title, it.box) for it in tables if it.title and it.box),
                *(
                    Unit(it.text, it.box)
                    for it in self.evidence.sentences
                    if it.piece == piece and _has_words(it.text)
                ),
                *(Unit(it.text, it.box) for it in table_sentences(document)),
            )
            sources += [Source(piece, units)] if units else []
        return sources or [
            Source(self.evidence.documents[0][0], (Unit(" ".join(self.evidence.texts[:50])),))
        ]


def read_documents(reader: PageReader, pieces: tuple[Piece, ...]) -> Documents | None:
    """None where the evidence has no table, chart or page."""
    pictured = [
        (n, document)
        for n, piece in enumerate(pieces)
        if piece.picture and (document := reader.read(piece.picture))
    ]
    texts = [
        (n, read_passage(f"{piece.title}\n{piece.text}" if piece.title else piece.text))
        for n, piece in enumerate(pieces)
        if piece.text
    ]
    shares = [_table_share(document) for _, document in texts]
    if not pictured and not any(shares):
        return None
    domain = PAGES if pictured else PASSAGES
    if pictured and all(_is_chart(document) for _, document in pictured):
        domain = CHARTS
    is_all_tables = len(texts) == len(pieces) and not pictured and min(shares) >= 0.5
    return Documents(Evidence([*pictured, *texts]), domain, is_all_tables)


def _has_words(text: str) -> bool:
    """A tick or a stray number tells the entailment model nothing."""
    return any(map(str.isalpha, text)) or len(text) > 7


def _table_share(document: Document) -> float:
    """How much of a passage is tables with headed columns, which labels with values are not."""
    headed = [table for table in document.tables if any(table.columns)]
    inside = sum(len(it.text) for it in table_sentences(Document(tables=tuple(headed))))
    rest = sum(len(it.text) for it in (*document.blocks, *table_sentences(document))) - inside
    return inside / (inside + rest or 1)


def _is_chart(document: Document) -> bool:
    """Also one that could not be read, of which only scattered labels and numbers are left."""
    texts = [block.text for block in document.blocks]
    count = sum(len(text.split()) for text in texts)
    numbers = sum(not any(map(str.isalpha, text)) for text in texts)
    is_scattered = not document.tables and 4 * numbers >= len(texts)
    return count <= _MOST_CHART_WORDS and (bool(document.charts) or is_scattered)
