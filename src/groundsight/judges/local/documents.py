"""Weighs a claim against tables, charts and pages: by code first, and then by entailment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from groundsight.core.check import Check, Ground, Piece
from groundsight.core.strict_json import Json, digest
from groundsight.documents.parts import Document
from groundsight.documents.passages import read_passage
from groundsight.documents.wording import table_sentences
from groundsight.judges.local.excerpts import Excerpt, Source, Unit, excerpt
from groundsight.judges.local.figures import weighing
from groundsight.judges.local.figures.checking import check_claim
from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.outcomes import Outcome
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, Finding, Role
from groundsight.judges.local.fitted import Features, Head, shipped
from groundsight.judges.local.pages import PageReader
from groundsight.judges.local.passages import overlap
from groundsight.judges.local.words import words
from groundsight.models.local.arrays import nothing
from groundsight.models.local.entailment import EntailmentModel, Inference, Pair

_METHOD = 1
_DISPROVEN = -0.5
_PREMISE = 280
"""Characters. Code has read the whole document, so the model needs only the closest lines."""
_FURTHEST = 6.0
_SURE_CONTRADICTION = 3.5
_MOST_CHART_WORDS = 150


@dataclass(frozen=True)
class Documents:
    """The evidence of a check, as far as it is text, tables and charts."""

    evidence: Evidence
    domain: str
    is_all_tables: bool
    """Whether it is passages that hold little but tables, which no other verifier reads better."""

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
            Source(self.evidence.documents[0][0], (Unit(" ".join(self.evidence.texts)[:_PREMISE]),))
        ]


@dataclass(frozen=True, eq=False)
class Computed:
    """What code found on one claim."""

    claim: str
    documents: Documents
    outcomes: Sequence[Outcome]

    @cached_property
    def features(self) -> Features:
        return weighing.features_of(self.outcomes)

    @cached_property
    def excerpt(self) -> Excerpt:
        return excerpt(self.claim, self.documents.sources, _PREMISE)

    @cached_property
    def overlap(self) -> Features:
        return {**overlap(self.claim, self.excerpt), "unsaid": self.features.get("words fails", 0)}

    @property
    def pair(self) -> Pair:
        return self.excerpt.premise, self.claim

    @property
    def is_proven(self) -> bool:
        return weighing.is_proven(self.outcomes)


def is_settled(odds: float, is_proven: bool) -> bool:
    """Whether the entailment model has nothing to add to these odds from code."""
    return is_proven or odds < _DISPROVEN


def final_features(odds: float, shared: Features, inference: Inference | None) -> Features:
    """The odds from code, the wording in common, and the model's odds if it was asked."""
    features = {"code": odds, "covered": shared["covered"]}
    if inference is None:
        return features | {"disproven" if odds < _DISPROVEN else "proven": 1.0}
    entailment = max(-_FURTHEST, min(inference.entailment, _FURTHEST)) / _FURTHEST
    contradiction = max((inference.contradiction or -_FURTHEST) + 2, 0.0)
    # A remark in the answer's own words is seldom entailed. One that quotes the page should be.
    doubt = max(-entailment, 0)
    return features | {
        "entailment": entailment,
        "contradiction": contradiction,
        "quoting fails": doubt * shared["pairs"],
        "adding fails": doubt * shared["unsaid"],
    }


class DocumentVerifier:
    def __init__(self, reader: PageReader, entailment: EntailmentModel) -> None:
        self._reader = reader
        self._entailment = entailment
        self._documents = lru_cache(maxsize=16)(self._read)
        self._heads: Mapping[str, Mapping[str, Head]] = {
            step: {domain: Head(**numbers) for domain, numbers in heads.items()}
            for step, heads in shipped("documents").items()
        }

    @property
    def identity(self) -> Json:
        return {"method": _METHOD, "heads": digest(shipped("documents"))}

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        computed = [self.compute(check) for check in checks]
        odds = {
            n: self._heads["code"][it.documents.domain](it.features, nothing())
            for n, it in enumerate(computed)
            if it
        }
        pairs = {
            n: it.pair
            for n, it in enumerate(computed)
            if it and not is_settled(odds[n], it.is_proven) and _is_ours(it.documents)
        }
        inferences = self._entailment.infer(pairs.values())
        return [
            [self._finding(it, odds[n], inferences[pairs[n]] if n in pairs else None)]
            if it and (n in pairs or is_settled(odds[n], it.is_proven))
            else []
            for n, it in enumerate(computed)
        ]

    def compute(self, check: Check) -> Computed | None:
        """None where the evidence has no table, chart or page."""
        if (documents := self._documents(check.evidence)) is None:
            return None
        statement = Statement(check.claim, check.lead_in or "", check.context or "")
        return Computed(check.claim, documents, check_claim(statement, documents.evidence))

    def _read(self, pieces: tuple[Piece, ...]) -> Documents | None:
        pictured = [
            (n, document)
            for n, piece in enumerate(pieces)
            if piece.picture and (document := self._reader.read(piece.picture))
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

    def _finding(self, found: Computed, code: float, inference: Inference | None) -> Finding:
        domain = found.documents.domain
        features = final_features(code, found.overlap, inference)
        odds = self._heads["final"][domain](features, nothing())
        faults = weighing.faults_by_weight(found.outcomes, self._heads["code"][domain])
        # A figure that is missing from the pages may yet be in a photograph beside them.
        is_decided = inference is None and (odds > 0 or any(map(weighing.contradicts, faults)))
        role = Role.SETTLES if is_decided or found.documents.is_all_tables else Role.SUPPORTS
        finding = Finding(odds, domain, _quoted(found), features=features, role=role)
        if odds >= 0:
            cells = dict.fromkeys(g for it in found.outcomes if it.holds for g in it.grounds)
            return replace(
                finding,
                grounds=tuple(cells) or finding.grounds,
                reason=weighing.working(found.outcomes),
            )
        is_denied = features.get("contradiction", 0) > _SURE_CONTRADICTION
        if is_denied and (not faults or faults[0].kind == "words"):
            is_prose = domain != CHARTS and features["covered"] >= 0.4
            reason = f"It does not follow from the closest text: “{finding.grounds[0].quote}”"
            spans = tuple(it.span for it in faults)
            return replace(finding, contradicted=is_prose, reason=reason, spans=spans)
        return replace(
            finding,
            grounds=tuple(dict.fromkeys(g for it in faults for g in it.grounds)) or finding.grounds,
            contradicted=any(map(weighing.contradicts, faults[:1])),
            spans=tuple(sorted({it.span for it in faults})),
            reason=next((it.reason for it in faults if it.reason), _NOT_FOUND),
        )


_NOT_FOUND = "Nothing that was read from the evidence supports it."


def _has_words(text: str) -> bool:
    """A tick or a stray number tells the entailment model nothing."""
    return any(map(str.isalpha, text)) or len(text) > 7


def _is_ours(documents: Documents) -> bool:
    """What code leaves open about prose with a table in it goes to the verifier of passages."""
    return documents.domain != PASSAGES or documents.is_all_tables


def _quoted(found: Computed) -> tuple[Ground, ...]:
    """The weightiest line of the excerpt, and one more if it has words that the first lacks."""
    (piece, first), *rest = found.excerpt.chosen
    lacking = words(found.claim).terms - words(first.text).terms
    more = [Ground(n, it.text, it.box) for n, it in rest if lacking & words(it.text).terms]
    return Ground(piece, first.text, first.box), *more[:1]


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
