"""Keeps a command's spending under its limit, however many calls are in flight."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from groundsight.core.errors import RunStopped
from groundsight.models.calling.errors import Abandoned


class Budget:
    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.spent = 0.0
        self._held: list[float] = []
        self._changed = threading.Condition()

    @contextmanager
    def holding(self, cost: float, stop: threading.Event) -> Iterator[None]:
        """Sets a call's likely cost aside. Near the limit, calls wait for those in flight."""
        with self._changed:
            while self.limit is not None and cost and self._committed() + cost > self.limit:
                if not self._held:
                    raise RunStopped(
                        f"the cost limit of ${self.limit:g} was reached: ${self.spent:.4f} is "
                        f"spent and the next call may cost ${cost:.4f}; replies so far are kept, "
                        "so run again, with a higher --max-cost if need be"
                    )
                self._changed.wait(0.1)
                if stop.is_set():
                    raise Abandoned
            self._held.append(cost)
        try:
            yield
        finally:
            with self._changed:
                self._held.remove(cost)
                self._changed.notify_all()

    def charge(self, cost: float) -> None:
        with self._changed:
            self.spent += cost

    def _committed(self) -> float:
        return self.spent + sum(self._held)


_shared: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def shared_budget(limit: float | None) -> Iterator[Budget]:
    """Models opened in this block, a judge's included, draw on one budget for all their lives."""
    budget = Budget(limit)
    token = _shared.set(budget)
    try:
        yield budget
    finally:
        _shared.reset(token)


def budget_for(limit: float | None) -> Budget:
    return _shared.get() or Budget(limit)
