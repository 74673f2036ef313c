"""A claim in the making, which may still gain citations from the lines after it."""

from dataclasses import dataclass, field

from groundsight.core.claim import Claim, Span
from groundsight.text.citations import Marker
from groundsight.text.marked import MarkedAnswer
from groundsight.text.origins import trace
from groundsight.text.outline import LONGEST_CONTEXT


@dataclass(slots=True)
class Draft:
    text: str
    start: int
    end: int
    statement: str
    unchecked: str | None
    markers: list[Marker] = field(default_factory=list)
    context: list[Span] = field(default_factory=list)
    """Other parts of the answer from which the statement may have taken words."""
    lead_in: str | None = None

    def finish(self, written: str, marked: MarkedAnswer) -> Claim:
        context = [(start, min(end, start + LONGEST_CONTEXT)) for start, end in self.context]
        sources = [marked.unmarked(*span) for span in [(self.start, self.end), *context]]
        cited = dict.fromkeys(at for marker in self.markers for at in marker.cited)
        dangling = dict.fromkeys(name for marker in self.markers for name in marker.dangling)
        return Claim(
            self.text,
            self.start,
            self.end,
            self.statement,
            tuple(cited),
            tuple(dangling),
            self.unchecked,
            self.lead_in,
            trace(self.statement, written, sources),
        )
