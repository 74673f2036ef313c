"""What a metric gives for one record."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self


class Reason(StrEnum):
    """The usual causes of a missing number. A metric may give any other text too."""

    NO_EVIDENCE = "no_evidence"
    NOTHING_TO_CHECK = "nothing_to_check"
    REFUSAL = "refusal"
    EMPTY_ANSWER = "empty_answer"
    UNREADABLE_EVIDENCE = "judge_cannot_read_evidence"
    JUDGE_ERROR = "judge_error"
    RECORD_ERROR = "record_error"
    METRIC_ERROR = "metric_error"


@dataclass(frozen=True, slots=True)
class Score:
    """A number, or the reason why there is none. A failure is never a number."""

    value: float | None
    reason: str | None = None
    details: Any = None
    """JSON that the results keep under the metric's name, to show where the number came from.

    A sentence under the key `notice` also reaches the summary, with a count of its records.
    """

    @classmethod
    def unscored(cls, reason: str, details: Any = None) -> Self:
        return cls(None, str(reason), details)
