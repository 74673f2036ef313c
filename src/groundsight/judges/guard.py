"""Keeps a fault in a plugin's judge to the check on which it happened."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Real
from typing import Any

from groundsight.core.check import Check, Ground, Status, Verdict
from groundsight.core.errors import Failure, InputError, RunStopped, describe, shorten
from groundsight.judges.base import Judge, failed

Decide = Callable[[Sequence[Check]], Iterator[tuple[int, Verdict]]]


def guard_judge(judge: Any) -> Judge:
    if not isinstance(judge, Judge):
        raise InputError(f"it built {type(judge).__name__}, which is no Judge")
    vars(judge)["decide"] = partial(_decide, judge.decide)
    return judge


def _decide(decide: Decide, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
    """After an exception, what is still open is asked check by check."""
    unanswered = dict(enumerate(checks))
    try:
        for position, verdict in decide(checks):
            checked = _checked(verdict, unanswered[position])
            del unanswered[position]
            yield position, checked
    except (RunStopped, InputError):
        raise
    except (Exception, SystemExit) as error:
        for position, check in unanswered.items():
            if len(checks) == 1:
                yield position, failed(Failure(f"the judge raised {describe(error)}"))
            else:
                yield from ((position, verdict) for _, verdict in _decide(decide, [check]))


def _checked(verdict: Any, check: Check) -> Verdict:
    if not isinstance(verdict, Verdict) or not isinstance(verdict.status, Status):
        problem = f"{shorten(repr(verdict))}, which is no Verdict with a Status"
    elif not _is_probability(verdict.probability):
        problem = f"the probability {shorten(repr(verdict.probability))}, not one from 0 to 1"
    elif not all(_lies_in(ground, check) for ground in verdict.grounds):
        problem = "grounds that are not in the check's evidence"
    elif not all(0 <= start < end <= len(check.claim) for start, end in verdict.spans):
        problem = "spans that are not in the check's claim"
    else:
        return verdict
    return failed(Failure(f"the judge gave {problem}"))


def _is_probability(value: Any) -> bool:
    return value is None or (isinstance(value, Real) and 0 <= float(value) <= 1)


def _lies_in(ground: Any, check: Check) -> bool:
    return isinstance(ground, Ground) and ground.piece in range(len(check.evidence))
