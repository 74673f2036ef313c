"""What comparing an answer with a reference gives."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Match:
    outcome: Outcome
    rule: str
    """What was compared: `number`, `option`, `list`, `yes_no`, `refusal`, `words`, …"""
    guess: bool | None = None
    """With `unknown`: whether the wording alone matches, for when there is no judge to ask."""
    answer: str = ""
    """The final answer as it was read, to put before a judge."""


def decided(right: bool, rule: str) -> Match:
    return Match(Outcome.RIGHT if right else Outcome.WRONG, rule)


def unknown(rule: str, guess: bool | None = None) -> Match:
    return Match(Outcome.UNKNOWN, rule, guess)
