"""Shows how far a long job is: a bar on a terminal, and now and then a line in a log."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 25
_WORKING = "; still working, and the count moves when a batch ends"
log = logging.getLogger(__name__)


@contextmanager
def progress(total: int, unit: str = "records") -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount done."""
    if not sys.stderr or not sys.stderr.isatty():
        with _Lines(total, unit) as advance:
            yield advance
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    count = f"{{task.completed:,.0f}} of {total:,} {unit}"
    columns = (count, BarColumn(), TimeElapsedColumn(), "spent,", TimeRemainingColumn(), "left")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, speed_estimate_period=300) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda amount: bar.advance(task, amount)


class _Lines:
    """Logs by the clock, so that a slow load or call does not leave a log silent."""

    def __init__(self, total: int, unit: str) -> None:
        self._total, self._unit = total, unit
        self._done = 0.0
        self._first: tuple[float, float] | None = None
        """When a line first had progress to tell, and how much."""
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Callable[[float], None]:
        self._thread.start()
        return self._advance

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def _advance(self, amount: float) -> None:
        self._done += amount

    def _tick(self) -> None:
        logged, started = 0.0, time.monotonic()
        while not self._ended.wait(_SECONDS_BETWEEN_LINES):
            done, spent = self._done, _duration(time.monotonic() - started)
            whole = int(done + 1e-6)  # a record is counted in parts, which need not sum to 1
            outlook = self._time_left(done) if done > logged else _WORKING
            log.info(f"{whole:,} of {self._total:,} {self._unit}, {spent} spent{outlook}")
            logged = done

    def _time_left(self, done: float) -> str:
        if not self._first:  # until now models were loading, which sets no pace
            self._first = time.monotonic(), done
            return ""
        pace = (time.monotonic() - self._first[0]) / (done - self._first[1])
        return f", about {_duration(max(self._total - done, 0) * pace)} left"


def _duration(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
