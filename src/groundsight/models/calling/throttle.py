"""Decides when the next request may leave."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from groundsight.models.calling.errors import Abandoned

# Halving, as TCP does, would let a server that sheds a few requests at random starve the run.
_SLOTS_LOST_A_REFUSAL = 1.0
_SLOTS_WON_A_SUCCESS = 0.25


class Throttle:
    """Bounds requests in flight, narrowing under pressure, and spaces them to the given rates."""

    def __init__(
        self, concurrency: int, requests_per_minute: float | None, tokens_per_minute: float | None
    ) -> None:
        self._ceiling = concurrency
        self._slots = float(concurrency)
        self._in_flight = 0
        self._seconds_a_request = 60 / requests_per_minute if requests_per_minute else 0.0
        self._seconds_a_token = 60 / tokens_per_minute if tokens_per_minute else 0.0
        self._next_departure = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, tokens: int, stop: threading.Event) -> Iterator[None]:
        with self._changed:
            while True:
                if stop.is_set():
                    raise Abandoned
                early = self._next_departure - time.monotonic()
                if early <= 0 and self._in_flight < int(self._slots):
                    break
                self._changed.wait(early if 0 < early < 0.1 else 0.1)
            gap = max(self._seconds_a_request, tokens * self._seconds_a_token)
            self._next_departure = time.monotonic() + gap
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify(2)

    def narrow(self) -> None:
        with self._changed:
            self._slots = max(1.0, self._slots - _SLOTS_LOST_A_REFUSAL)

    def widen(self) -> None:
        with self._changed:
            self._slots = min(self._ceiling, self._slots + _SLOTS_WON_A_SUCCESS)
