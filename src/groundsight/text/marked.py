"""An answer together with its citation markers."""

from bisect import bisect_left
from collections.abc import Sequence

from groundsight.core.claim import Span
from groundsight.core.record import Evidence
from groundsight.text import inline
from groundsight.text.citations import Marker, find_markers


class MarkedAnswer:
    def __init__(self, answer: str, evidence: Sequence[Evidence]) -> None:
        self._answer = answer
        self._markers = inline.group(answer, list(find_markers(answer, evidence)))
        self._starts = [marker.start for marker in self._markers]

    def unmarked(self, start: int, end: int) -> list[Span]:
        """The parts of a span that lie between its markers. A link's words and a caption stay."""
        hidden = (it for it in self.markers_in(start, end) if not it.label)
        edges = [start, *(edge for it in hidden for edge in (it.start, it.end)), end]
        return (
            [(start, end)]
            if edges[1:-1] == [start, end]
            else list(zip(edges[::2], edges[1::2], strict=True))
        )

    def markers_in(self, start: int, end: int) -> list[Marker]:
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        return self._markers[first:last]

    def plain(self, start: int, end: int) -> str:
        return inline.plain(self._answer, start, end, self.markers_in(start, end))
