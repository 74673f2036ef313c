"""Carries calls through: the first alone, the rest together, each retried within limits."""

import logging
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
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
# Seven retries then wait over 63 s in all, by when a limit by the minute has been reset.
_FIRST_THROTTLED_BACKOFF = 0.5
_LONGEST_THROTTLED_BACKOFF = 32.0
_LONGEST_REQUESTED_WAIT = 300.0
# A call that timed out or came back garbled may have been billed, and seldom does better.
_FEW_RETRIES = 2
_OUTAGE = 32
"""This many calls in a row that use up their retries mean that the endpoint is down."""
_BARRED = 3
"""This many calls that are forbidden before any is answered mean that all are."""


@dataclass(frozen=True)
class Call(Generic[Result]):
    attempt: Callable[[], tuple[Result, Tokens]]
    """Sends it once, and stores the result so that it outlives the run. Raises `CallError`."""
    expected: Tokens
    failed_before: bool = False
    """A resumed run meets all its failures together, so their failing again shows no outage."""
    on_failure: Callable[[], None] = lambda: None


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
        self._forbidden = 0
        self._under_way: set[threading.Event] = set()

    def run(self, calls: Sequence[Call[Result]]) -> Iterator[tuple[int, Result | Failure]]:
        stop = threading.Event()
        order = sorted(range(len(calls)), key=lambda position: calls[position].failed_before)
        barred = min(_BARRED, self._forbidden + sum(not call.failed_before for call in calls))

        def work(turn: int) -> tuple[int, Result | Failure]:
            while turn > self._forbidden and not self._open_to_all.wait(0.05):
                if stop.is_set():
                    raise Abandoned
            return order[turn], self._complete(calls[order[turn]], barred, stop)

        self._under_way.add(stop)
        try:
            if self._threads:
                with closing(in_threads(work, len(calls), self._threads, stop)) as finished:
                    yield from (placed for _, placed in finished)
            else:
                yield from map(work, range(len(calls)))
        finally:
            self._under_way.discard(stop)

    def halt(self) -> None:
        """Sends nothing more for runs that were left unfinished."""
        for stop in list(self._under_way):
            stop.set()

    def _complete(self, call: Call[Result], barred: int, stop: threading.Event) -> Result | Failure:
        with self._meter.reserving(call.expected, stop):
            try:
                result, used = self._persist(call, stop)
            except (CallError, RecordError) as error:
                self._meter.count(failed=1)
                call.on_failure()
                self._weigh(error, call, barred)
                return Failure(f"{self._name}: {error}")
            self._meter.charge(used, call.expected)
        self._has_answered, self._exhausted_in_a_row = True, 0
        self._open_to_all.set()
        self._throttle.widen()
        return result

    def _weigh(self, error: Exception, call: Call[Result], barred: int) -> None:
        """Stops the run if the failures so far show that no call will do better."""
        trouble = error.trouble if isinstance(error, CallError) and not call.failed_before else None
        if trouble is Trouble.FORBIDDEN and not self._has_answered:
            if self._forbidden + 1 >= barred:
                raise RunStopped(f"{self._name}: {error}") from None
            self._forbidden += 1  # which lets the next call go, alone
            return
        self._open_to_all.set()
        if trouble and not trouble.is_refusal:
            self._exhausted_in_a_row += 1
            if self._exhausted_in_a_row >= _OUTAGE:
                problem = f"{_OUTAGE} calls in a row failed ({error})"
                raise RunStopped(f"{self._name}: {problem}; run again once it is up") from None

    def _persist(self, call: Call[Result], stop: threading.Event) -> tuple[Result, Tokens]:
        for retried in count():
            try:
                with self._throttle.slot(sum(call.expected), stop):
                    return call.attempt()
            except CallError as error:
                if error.used:
                    self._meter.charge(error.used, call.expected)
                wait = self._wait_after(error, retried)
                log.debug("%s: %s; trying again in %.1f s", self._name, error, wait)
            if stop.wait(wait):
                break
            self._meter.count(retries=1)
        raise Abandoned

    def _wait_after(self, error: CallError, retried: int) -> float:
        """Seconds until the next attempt. Raises if there is to be none."""
        trouble = error.trouble
        if trouble is Trouble.FATAL:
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
            if trouble is Trouble.UNREACHABLE:
                raise RunStopped(f"{self._name}: {error}") from None
            raise CallError(trouble, f"{error} (attempts: {retried + 1})") from None
        return backoff(error, retried)

    def _retries_for(self, trouble: Trouble) -> int:
        never_reached = trouble is Trouble.UNREACHABLE and not self._has_answered
        if never_reached or trouble in (Trouble.TIMED_OUT, Trouble.GARBLED):
            return min(self._retries, _FEW_RETRIES)
        return self._retries


def backoff(error: CallError, retried: int) -> float:
    """It grows whatever the server asks for, and varies so that not all return at once."""
    if error.trouble is Trouble.THROTTLED:
        own = min(_LONGEST_THROTTLED_BACKOFF, _FIRST_THROTTLED_BACKOFF * 2.0**retried)
    else:
        own = min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2.0**retried) * random.uniform(0.5, 1)
    return max(own, error.wait or 0) + random.uniform(0, own / 4)
