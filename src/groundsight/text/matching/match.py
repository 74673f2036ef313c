"""What comparing an answer with a reference gives."""

from dataclasses import dataclass
from enum import StrEnum


class Correctness(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Match:
    outcome: Correctness
    rule: str
    """What was compared: `number`, `option`, `list`, `yes_no`, `refusal`, `words`, …"""
    guess: bool | None = None
    """With `unknown`: whether the wording alone matches, for when there is no judge to ask."""
    answer: str = ""
    """The final answer as it was read, to put before a judge."""


def decided(right: bool, rule: str) -> Match:
    return Match(Correctness.RIGHT if right else Correctness.WRONG, rule)


def unknown(rule: str, guess: bool | None = None) -> Match:
    return Match(Correctness.UNKNOWN, rule, guess)
