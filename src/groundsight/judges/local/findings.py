"""What the judge found out about one check, before any threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from groundsight.core.check import Check, Ground
from groundsight.core.claim import Span
from groundsight.core.strict_json import Json
from groundsight.judges.local.fitted import Features
from groundsight.models.local.arrays import Numbers, nothing

PHOTOGRAPHS, CHARTS, PAGES, PASSAGES = "photographs", "charts", "pages", "passages"
RELEVANCE = "relevance"


class Role(Enum):
    """How a finding combines with the others on its claim."""

    SUPPORTS = auto()
    """It is one way in which the claim may hold, and the best such way decides."""
    SETTLES = auto()
    """It was computed, so it decides, and no later verifier is asked."""
    ADJUSTS = auto()
    """It speaks of a part of the claim. Its odds are added to those of the deciding finding."""


@dataclass(frozen=True)
class Finding:
    odds: float
    """The log-odds that the check passes, shifted so that a claim is flagged below 0."""
    domain: str
    grounds: tuple[Ground, ...] = ()
    contradicted: bool = False
    """Whether the evidence says otherwise, and is not merely silent."""
    features: Features = field(default_factory=dict)
    state: Numbers = field(default_factory=nothing, compare=False)
    """With `features`, the raw scores that `odds` was computed from."""
    spans: tuple[Span, ...] = ()
    """The fewest words at fault, within the claim."""
    reason: str | None = None
    role: Role = Role.SUPPORTS


class Verifier(Protocol):
    """One way of holding claims against evidence."""

    @property
    def identity(self) -> Json:
        """Its fitted numbers' digest, and a `method` that is raised when its rules change."""

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        """The findings on each check: none where it has nothing to say."""
