"""The claim: one part of an answer that can be judged alone."""

from dataclasses import dataclass

Span = tuple[int, int]
"""A start and an end, in characters."""

REFUSAL = "refusal"
"""The `unchecked` reason of a claim that declines to answer."""

THINKING = "thinking"
"""The `unchecked` reason of a statement in a model's thinking, which only chain metrics judge."""


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """The words, without citation markers or Markdown."""
    start: int
    end: int
    """`answer[start:end]` is the claim as written."""
    statement: str
    """What a judge is asked: `text`, made to stand alone if it is a bare "3" or opens with "It"."""
    cited: tuple[int, ...] = ()
    """Positions in the record's `evidence`, each once. Ids may repeat, positions cannot."""
    dangling: tuple[str, ...] = ()
    """Markers that name no evidence, each once, such as `[9]`."""
    unchecked: str | None = None
    """Why there is nothing to check (`greeting`, `question`, `opinion`, `refusal`, …)."""
    lead_in: str | None = None
    """Earlier words of the answer that the statement leans on, where it could not take them in."""
    origins: tuple[tuple[int, int, int], ...] = ()
    """Each stretch of `statement` that the answer wrote: its start here and there, and length."""

    def locate(self, start: int, end: int) -> list[Span]:
        """Where the answer has `statement[start:end]`. Words that it never wrote have no place."""
        return [
            (there + max(start - here, 0), there + min(end - here, length))
            for here, there, length in self.origins
            if max(start, here) < min(end, here + length)
        ]
