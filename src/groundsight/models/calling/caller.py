"""Carries calls through: the first alone, the rest together, each retried within limits."""

import logging
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from groundsight.core.errors import Failure, RecordError, RunStopped
from groundsight.models.calling.errors import Abandoned, CallError, Trouble
from groundsight.models.calling.meter import Meter
from groundsight.models.calling.throttle import Throttle
from groundsight.models.calling.workers import in_threads
from groundsight.models.tokens import Tokens
from groundsight.settings.calls import CallSettings

Result = TypeVar("Result")
log = logging.getLogger(__name__)

_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 4.0
_LONGEST_THROTTLED_BACKOFF = 30.0
_LONGEST_REQUESTED_WAIT = 300.0
# A call that timed out or came back garbled may have been billed, and seldom does better.
_FEW_RETRIES = 2
_OUTAGE = 32
"""This many calls in a row that use up their retries mean that the endpoint is down."""


@dataclass(frozen=True)
class Call(Generic[Result]):
    attempt: Callable[[], tuple[Result, Tokens]]
    """Sends it once, and stores the result so that it outlives the run. Raises `CallError`."""
    expected: Tokens


class Caller:
    def __init__(self, name: str, settings: CallSettings, meter: Meter, threads: int) -> None:
        """With no threads, calls run one by one in the thread that asks."""
        self._name = name
        self._retries = settings.retries
        self._meter = meter
        self._threads = threads
        self._throttle = Throttle(
            max(threads, 1), settings.requests_per_minute, settings.tokens_per_minute
        )
        self._open_to_all = threading.Event()
        self._has_answered = False
        self._exhausted_in_a_row = 0
        self._under_way: set[threading.Event] = set()

    def run(self, calls: Sequence[Call[Result]]) -> Iterator[tuple[int, Result | Failure]]:
        stop = threading.Event()

        def work(position: int) -> Result | Failure:
            while position and not self._open_to_all.wait(0.05):
                if stop.is_set():
                    raise Abandoned
            result = self._complete(calls[position], stop)
            self._open_to_all.set()
            return result

        self._under_way.add(stop)
        try:
            if self._threads:
                yield from in_threads(work, len(calls), self._threads, stop)
            else:
                yield from enumerate(map(work, range(len(calls))))
        finally:
            self._under_way.discard(stop)

    def halt(self) -> None:
        """Sends nothing more for runs that were left unfinished."""
        for stop in list(self._under_way):
            stop.set()

    def _complete(self, call: Call[Result], stop: threading.Event) -> Result | Failure:
        with self._meter.reserving(call.expected, stop):
            try:
                result, used = self._persist(call, stop)
            except (CallError, RecordError) as error:
                self._meter.count(failed=1)
                return Failure(f"{self._name}: {error}")
            self._meter.charge(used, call.expected)
        self._has_answered, self._exhausted_in_a_row = True, 0
        self._throttle.widen()
        return result

    def _persist(self, call: Call[Result], stop: threading.Event) -> tuple[Result, Tokens]:
        for retried in count():
            try:
                with self._throttle.slot(sum(call.expected), stop):
                    return call.attempt()
            except CallError as error:
                wait = self._wait_after(error, retried)
                log.debug("%s: %s; trying again in %.1f s", self._name, error, wait)
            if stop.wait(wait):
                break
            self._meter.count(retries=1)
        raise Abandoned

    def _wait_after(self, error: CallError, retried: int) -> float:
        """Seconds until the next attempt. Raises if there is to be none."""
        trouble = error.trouble
        if trouble is Trouble.FATAL or (trouble is Trouble.FORBIDDEN and not self._has_answered):
            raise RunStopped(f"{self._name}: {error}") from None
        if trouble.is_refusal:
            raise error
        if trouble in (Trouble.THROTTLED, Trouble.TIMED_OUT):
            self._throttle.narrow()
        if trouble is Trouble.TIMED_OUT:
            self._open_to_all.set()  # a bad key is refused at once, so this is something else
        if (error.wait or 0) > _LONGEST_REQUESTED_WAIT:
            raise RunStopped(
                f"{self._name} asks for a wait of {error.wait:.0f} s ({error}); run again then"
            ) from None
        if retried >= self._retries_for(trouble):
            raise self._giving_up(error, retried + 1) from None
        longest = _LONGEST_THROTTLED_BACKOFF if trouble is Trouble.THROTTLED else _LONGEST_BACKOFF
        backoff = min(longest, _FIRST_BACKOFF * 2.0**retried) * random.uniform(0.5, 1)
        if error.wait is None:
            return backoff
        return error.wait + random.uniform(0, _FIRST_BACKOFF)  # so that not all return at once

    def _retries_for(self, trouble: Trouble) -> int:
        never_reached = trouble is Trouble.UNREACHABLE and not self._has_answered
        if never_reached or trouble in (Trouble.TIMED_OUT, Trouble.GARBLED):
            return min(self._retries, _FEW_RETRIES)
        return self._retries

    def _giving_up(self, error: CallError, attempts: int) -> Exception:
        if error.trouble is Trouble.UNREACHABLE:
            return RunStopped(f"{self._name}: {error}")
        self._exhausted_in_a_row += 1
        if self._exhausted_in_a_row >= _OUTAGE:
            return RunStopped(
                f"{self._name}: {_OUTAGE} calls in a row failed ({error}); run again once it is up"
            )
        return CallError(error.trouble, f"{error} (attempts: {attempts})")
