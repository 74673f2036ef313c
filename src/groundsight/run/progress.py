"""Shows how far a long job is: a bar on a terminal, and now and then a line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 30
log = logging.getLogger(__name__)


@contextmanager
def progress(total: int, unit: str = "records") -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount done."""
    if not sys.stderr or not sys.stderr.isatty():
        yield _Lines(total, unit).advance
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
    def __init__(self, total: int, unit: str) -> None:
        self._total, self._unit = total, unit
        self._done = 0.0
        self._last_line = time.monotonic()
        self._done_at_last_line = 0.0

    def advance(self, amount: float) -> None:
        if not self._done:  # the wait so far was for models to load, and says nothing of the rate
            self._last_line = time.monotonic()
        self._done += amount
        elapsed = time.monotonic() - self._last_line
        if elapsed < _SECONDS_BETWEEN_LINES or not amount:
            return
        rate = (self._done - self._done_at_last_line) / elapsed
        left = timedelta(seconds=round(max(self._total - self._done, 0) / rate))
        log.info("%.0f of %d %s, about %s left", self._done, self._total, self._unit, left)
        self._last_line, self._done_at_last_line = time.monotonic(), self._done
