"""A record as metrics see it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from groundsight.core.check import Check, Piece, piece_of
from groundsight.core.claim import Claim
from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Record
from groundsight.core.score import Reason
from groundsight.judges.base import Judge
from groundsight.metrics.native_citations import with_native_citations
from groundsight.settings.scoring import ScoringSettings
from groundsight.text import has_citations, is_refusal, split_claims, strip_citations
from groundsight.text.failures import is_failure_text
from groundsight.text.thinking import find_thinking, spoken_part

_RANGE = lazy_regex(r"\[(\d[\d, ]{0,40}[-–][-–\d, ]{1,40})\]")
_LONGEST_DIALOGUE = 8000


class Case:
    def __init__(
        self, record: Record, settings: ScoringSettings, judge: Judge | None = None
    ) -> None:
        self.judge = judge
        self.settings = settings
        self.reads_thinking = True
        """Whether `claims` holds the model's thinking too, unchecked, for the chain metrics."""
        if is_failure_text(record.answer or ""):
            record = _unanswered(record)
        self.record = _as_mavis_reads(record) if self.follows_mavis else record

    @cached_property
    def claims(self) -> list[Claim]:
        record = self.record
        claims = split_claims(
            record.answer or "", record.question, record.evidence, thinking=self.reads_thinking
        )
        return with_native_citations(claims, record)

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
        record = self.record
        is_marked = record.answer and has_citations(record.answer, record.evidence)
        return bool(record.native_citations or is_marked)

    @property
    def why_no_claims(self) -> Reason:
        if not spoken_part(self.record.answer or ""):
            return Reason.EMPTY_ANSWER
        return Reason.REFUSAL if self.refuses else Reason.NOTHING_TO_CHECK

    @cached_property
    def prose(self) -> str:
        """The answer as a reader gets it: without thinking or citation markers."""
        said = spoken_part(self.record.answer or "")
        uncited = strip_citations(said, self.record.evidence)
        # With nothing to cite, "[3, 4]" alone is the answer.
        return uncited if uncited or self.record.evidence else said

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
        return tuple(map(piece_of, self.record.evidence))

    @cached_property
    def all_evidence(self) -> tuple[Piece, ...]:
        """All that a claim may rest on: the question's pictures, their labels, and `evidence`."""
        objects, regions = self.record.detected_objects, self.record.image_regions
        labels = Piece("annotations", objects=tuple(objects), regions=tuple(regions))
        return tuple(piece for piece in (*self.images, labels, *self.evidence) if piece.modalities)

    def wording(self, position: int) -> str:
        """The claim at `position`, as a judge gets it."""
        claim = self.claims[position]
        return claim.text if self.follows_mavis else claim.statement

    def support(self, position: int, evidence: Sequence[Piece], purpose: str) -> Check:
        """The check whether `evidence` supports the claim at `position`."""
        pieces, question = tuple(evidence), self.record.question
        lead_in = self.claims[position].lead_in
        if self.follows_mavis:
            pieces, question, lead_in = tuple(map(_without_caption, pieces)), None, None
        claim = self.wording(position)
        check = Check(claim, pieces, question, purpose=purpose, about=position, lead_in=lead_in)
        return replace(check, earlier_turns=self.earlier_turns) if self.earlier_turns else check

    @cached_property
    def earlier_turns(self) -> str | None:
        """The end of the conversation before the question, as a judge gets it."""
        turns = () if self.follows_mavis else self.record.earlier_turns
        said = "\n".join(f"{turn.role.capitalize()}: {turn.text}" for turn in turns)
        return f"…{said[-_LONGEST_DIALOGUE:]}" if said[_LONGEST_DIALOGUE:] else said or None


def _without_caption(piece: Piece) -> Piece:
    return replace(piece, text=None, title=None) if piece.picture else piece


def _unanswered(record: Record) -> Record:
    failed = record.model_copy(update={"answer": None})
    failed.model_fields_set.discard("answer")
    return failed


def _as_mavis_reads(record: Record) -> Record:
    """MAVIS skips a failed generation, and reads neither thinking nor ranges of citations."""
    if (record.answer or "").strip() == "Error":
        return _unanswered(record)
    if not record.answer:
        return record
    # Every character keeps its place, so that claims' offsets hold in the answer as written.
    said = record.answer[max((end for _, end in find_thinking(record.answer)), default=0) :]
    answer = _RANGE.sub(r"(\1)", said).replace("]-[", "] [").rjust(len(record.answer), "\n")
    return record.model_copy(update={"answer": answer})
