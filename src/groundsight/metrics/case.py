"""A record as metrics see it."""

from collections.abc import Sequence
from functools import cached_property

from groundsight.core.check import Check, Piece
from groundsight.core.claim import Claim
from groundsight.core.record import Record
from groundsight.core.score import Reason
from groundsight.settings.scoring import ScoringSettings
from groundsight.text import has_citations, is_refusal, split_claims


class Case:
    def __init__(self, record: Record, settings: ScoringSettings) -> None:
        self.record = record
        self.settings = settings

    @cached_property
    def claims(self) -> list[Claim]:
        return split_claims(self.record.answer or "", self.record.question, self.record.evidence)

    @cached_property
    def checkable(self) -> list[int]:
        """The positions of the claims that count: under MAVIS's protocol, every sentence."""
        return [
            position
            for position, claim in enumerate(self.claims)
            if self.follows_mavis or not claim.unchecked
        ]

    @property
    def follows_mavis(self) -> bool:
        return self.settings.protocol == "mavis"

    @cached_property
    def refuses(self) -> bool:
        return is_refusal(self.claims)

    @cached_property
    def cites(self) -> bool:
        return has_citations(self.record.answer or "", self.record.evidence)

    @property
    def why_no_claims(self) -> Reason:
        if not (self.record.answer or "").strip():
            return Reason.EMPTY_ANSWER
        return Reason.REFUSAL if self.refuses else Reason.NOTHING_TO_CHECK

    @cached_property
    def references(self) -> list[str]:
        """Those that are not blank."""
        return [reference for reference in self.record.references if reference.strip()]

    @cached_property
    def images(self) -> tuple[Piece, ...]:
        """The pictures that came with the question."""
        return tuple(
            Piece(picture.name or f"images[{position}]", picture=picture)
            for position, picture in enumerate(self.record.images)
        )

    @cached_property
    def evidence(self) -> tuple[Piece, ...]:
        """What was retrieved, one for one with the record's `evidence`."""
        return tuple(Piece(it.id, it.text, it.image, it.title) for it in self.record.evidence)

    @cached_property
    def all_evidence(self) -> tuple[Piece, ...]:
        """All that a claim may rest on: the question's pictures, their labels, and `evidence`."""
        objects, regions = self.record.detected_objects, self.record.image_regions
        labels = Piece("annotations", objects=tuple(objects), regions=tuple(regions))
        return tuple(piece for piece in (*self.images, labels, *self.evidence) if piece.modalities)

    def support(self, position: int, evidence: Sequence[Piece], purpose: str) -> Check:
        """The check whether `evidence` supports the claim at `position`."""
        claim = self.claims[position]
        if self.follows_mavis:
            return Check(claim.text, tuple(evidence), purpose=purpose, about=position)
        question = self.record.question
        return Check(claim.statement, tuple(evidence), question, purpose=purpose, about=position)
