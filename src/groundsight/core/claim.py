"""The claim: one part of an answer that can be judged alone."""

from dataclasses import dataclass

REFUSAL = "refusal"
"""The `unchecked` reason of a claim that declines to answer."""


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
