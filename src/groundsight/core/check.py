"""The check, which is the one question that judges answer, and the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from groundsight.core.claim import Span
from groundsight.core.picture import Picture
from groundsight.core.record import Box, Evidence, Region
from groundsight.core.strict_json import digest


class Kind(StrEnum):
    """What a check asks. In each, `supported` is the good outcome and `probability` its chance."""

    SUPPORT = "support"
    """Does the evidence, taken together, support the claim?"""
    RELEVANCE = "relevance"
    """Does the claim bear on the question in `context`? The evidence is the question's pictures."""
    COVERAGE = "coverage"
    """Does the answer, given as the one passage, state the fact that is the claim?"""
    CONTRADICTION = "contradiction"
    """Can the claim and the one passage both be true? If not, the verdict is `contradicted`."""
    CORRECTNESS = "correctness"
    """As an answer to `context`, does the claim agree with any passage, each being a reference?"""
    CONTEXT = "context"
    """Does the one piece of evidence bear on the question that is the claim?"""
    CRITERION = "criterion"
    """Does the answer, given as the first passage, meet the criterion that is the claim?"""


WITH_EVIDENCE = frozenset({Kind.SUPPORT, Kind.RELEVANCE, Kind.CONTEXT, Kind.CRITERION})
"""The kinds whose pieces are the record's own, and so may be pictures."""


class Modality(StrEnum):
    TEXT = "text"
    IMAGE = "image"
    ANNOTATIONS = "annotations"


@dataclass(frozen=True)
class Piece:
    """A piece of evidence as a judge sees it: a passage, a picture, both, or a picture's labels."""

    id: str
    text: str | None = None
    picture: Picture | None = None
    title: str | None = None
    objects: tuple[str, ...] = ()
    regions: tuple[Region, ...] = field(default=(), hash=False)
    more_pictures: tuple[Picture, ...] = ()
    """Empty in a check, where each of them has become a piece with the same id."""

    @cached_property
    def modalities(self) -> frozenset[Modality]:
        present = {
            Modality.TEXT: self.text and not self.text.isspace(),
            Modality.IMAGE: self.picture,
            Modality.ANNOTATIONS: self.objects or self.regions,
        }
        return frozenset(modality for modality, content in present.items() if content)

    @cached_property
    def key(self) -> str:
        """A hash of the content. The id is left out, so renaming costs nothing."""
        regions = [(region.label, region.bbox) for region in self.regions]
        pixels = self.picture and self.picture.digest
        more = (picture.digest for picture in self.more_pictures)
        return digest(self.text, pixels, self.title, self.objects, regions, *more)


def piece_of(item: Evidence) -> Piece:
    more = tuple(item.more_images or ())
    return Piece(item.id, item.text, item.image, item.title, more_pictures=more)


def _apart(piece: Piece) -> list[Piece]:
    others = (Piece(piece.id, picture=it, title=piece.title) for it in piece.more_pictures)
    return [replace(piece, more_pictures=()), *others]


@dataclass(frozen=True)
class Check:
    claim: str
    evidence: tuple[Piece, ...]
    context: str | None = None
    """The question. In a support check it helps to understand the claim, and is no evidence."""
    kind: Kind = Kind.SUPPORT
    purpose: str = field(default="", compare=False)
    """What the results call this check. No judge reads it."""
    about: int | None = field(default=None, compare=False)
    """The position of the answer's claim under which the results list it. No judge reads it."""
    lead_in: str | None = None
    """Earlier words of the answer that the claim leans on. They are neither judged nor evidence."""
    second_opinion: bool = False
    """Whether it is asked again, because the judge's `doubts` named it."""
    earlier_turns: str | None = None
    """The conversation before the question. It is neither judged nor evidence."""

    def __post_init__(self) -> None:
        if any(piece.more_pictures for piece in self.evidence):
            pieces = tuple(part for piece in self.evidence for part in _apart(piece))
            object.__setattr__(self, "evidence", pieces)

    @property
    def dialogue(self) -> str | None:
        """The question, after the turns that led to it, for a judge that can read them."""
        if not self.earlier_turns:
            return self.context
        return f"{self.earlier_turns}\nUser: {self.context or ''}"

    @cached_property
    def key(self) -> str:
        """Equal for checks that ask the same thing of the same content."""
        evidence = [piece.key for piece in self.evidence]
        optional = filter(None, [self.lead_in, self.second_opinion])
        return digest(self.kind, self.claim, self.dialogue, evidence, *optional)


class Status(StrEnum):
    SUPPORTED = "supported"
    PARTIAL = "partial"
    """Some of the claim holds. A judge that is unsure sets `close_call` instead."""
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    UNCHECKED = "unchecked"
    ERROR = "error"

    @property
    def credit(self) -> float | None:
        return _CREDIT.get(self)


_CREDIT = {
    Status.SUPPORTED: 1.0,
    Status.PARTIAL: 0.5,
    Status.UNSUPPORTED: 0.0,
    Status.CONTRADICTED: 0.0,
}


@dataclass(frozen=True, slots=True)
class Ground:
    """The part of the evidence that decided a verdict."""

    piece: int
    """A position in the check's `evidence`."""
    quote: str | None = None
    region: Box | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    probability: float | None = None
    close_call: bool = False
    reason: str | None = None
    """The judge's explanation, the error's message, or why nothing was checked."""
    grounds: tuple[Ground, ...] = ()
    """What decided it, weightiest first. Several, where the claim needs them together."""
    domain: str | None = None
    """The kind of evidence, as a key of `Judge.accuracy`: `photographs`, `passages`, …"""
    judge: str | None = None
    """Which judge decided, where a run has more than one."""
    details: dict[str, object] = field(default_factory=dict)
    """JSON values that the results keep beside the verdict, such as an unreadable raw reply."""
    spans: tuple[Span, ...] = ()
    """The fewest words at fault, within the check's `claim`."""

    @property
    def credit(self) -> float | None:
        return self.status.credit


Judged = Sequence[tuple[Check, Verdict]]
"""The claims of one answer, each with its verdict."""


class Decision(StrEnum):
    """The verdict on a whole answer, from best to worst."""

    PASS = "pass"
    REVIEW = "review"
    """The judge cannot tell, so a person or a stronger judge should look."""
    FAIL = "fail"


@dataclass(frozen=True, slots=True)
class Assessment:
    decision: Decision
    probability: float | None = None
    """That the whole answer is supported."""
