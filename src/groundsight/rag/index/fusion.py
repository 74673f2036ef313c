"""Makes one ranking from signals whose scores cannot be compared. Nothing here is fitted."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from statistics import fmean
from typing import TypeVar

from groundsight.rag.corpus.documents import Form

Thing = TypeVar("Thing", bound=Hashable)


@dataclass(frozen=True)
class Signal:
    """One way of matching a query: the best documents' scores, by number."""

    scores: Mapping[int, float]
    reads_words: bool
    reads_pixels: bool
    floor: float | None = None
    """The score of the documents that are not listed, if that is known."""

    def scaled(self) -> dict[int, float]:
        """From 1 for the best document to 0 for the last."""
        high = max(self.scores.values(), default=0.0)
        low = min(self.scores.values(), default=0.0) if self.floor is None else self.floor
        return {
            number: (score - low) / (high - low) if high > low else 1.0
            for number, score in self.scores.items()
        }


def combine(signals: Sequence[Signal], shapes: Mapping[int, tuple[str, bool]]) -> dict[int, float]:
    """Each document's mean over the signals that can see it, best first.

    A passage loses nothing by having no pixels, nor a bare picture by having few words.
    """
    scaled = [(signal, signal.scaled()) for signal in signals]
    combined = {}
    for number, (form, is_bare) in shapes.items():
        seen = [
            (signal, scores.get(number, 0.0))
            for signal, scores in scaled
            if signal.reads_words or form != Form.PASSAGE
        ]
        by_pixels = [score for signal, score in seen if signal.reads_pixels and is_bare]
        combined[number] = max(fmean(score for _, score in seen), fmean(by_pixels or [0.0]))
    return dict(sorted(combined.items(), key=lambda pair: (-pair[1], pair[0])))


def in_turns(rankings: Iterable[Iterable[Thing]]) -> list[Thing]:
    """The first of each ranking, then the second of each, and so on, without repeats."""
    turns = chain.from_iterable(zip_longest(*rankings))
    return [thing for thing in dict.fromkeys(turns) if thing is not None]
