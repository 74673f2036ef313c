"""What the judge found out about one check, before any threshold."""

from dataclasses import dataclass, field

from groundsight.core.check import Ground
from groundsight.judges.local.fitted import Features
from groundsight.models.local.arrays import Numbers, nothing

PHOTOGRAPHS, CHARTS, PAGES, PASSAGES = "photographs", "charts", "pages", "passages"
RELEVANCE = "relevance"


@dataclass(frozen=True)
class Finding:
    odds: float
    """The log-odds that the check passes."""
    domain: str
    grounds: tuple[Ground, ...] = ()
    contradicted: bool = False
    """Whether the evidence says otherwise, and is not merely silent."""
    features: Features = field(default_factory=dict)
    state: Numbers = field(default_factory=nothing, compare=False)
    """With `features`, the raw scores that `odds` was computed from."""
