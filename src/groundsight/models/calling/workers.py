"""Runs work on threads that never hold up Ctrl-C, as `ThreadPoolExecutor`'s would at exit."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

from groundsight.models.calling.errors import Abandoned

Result = TypeVar("Result")
_GRACE_SECONDS = 1.5


def in_threads(
    work: Callable[[int], Result], count: int, threads: int, stop: threading.Event
) -> Generator[tuple[int, Result], None, None]:
    """Yields `(position, work(position))` for positions below `count`, as they finish.

    An exception in `work` sets `stop`, and is raised once the work under way has been yielded.
    If the caller leaves early, that work gets a moment to finish.
    """
    waiting = deque(range(count))
    finished: queue.SimpleQueue[tuple[int, Result] | None] = queue.SimpleQueue()
    errors: list[BaseException] = []

    def serve() -> None:
        try:
            while not stop.is_set() and (position := _take(waiting)) is not None:
                finished.put((position, work(position)))
        except Abandoned:
            pass
        except BaseException as error:
            errors.append(error)
            stop.set()
        finally:
            finished.put(None)

    workers: list[threading.Thread] = []
    try:
        for _ in range(min(threads, count)):
            worker = threading.Thread(target=serve, name="groundsight-call", daemon=True)
            worker.start()
            workers.append(worker)
        yield from _collect(finished, len(workers))
    finally:
        stop.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        for worker in workers:
            if worker is not threading.current_thread():  # the garbage collector runs anywhere
                worker.join(max(0.0, deadline - time.monotonic()))
    if errors:
        raise errors[0]


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _collect(finished: "queue.SimpleQueue[Result | None]", workers: int) -> Iterator[Result]:
    while workers:
        try:
            result = finished.get(timeout=0.2)  # Windows delivers no Ctrl-C to an endless wait
        except queue.Empty:
            continue
        if result is None:
            workers -= 1
        else:
            yield result
