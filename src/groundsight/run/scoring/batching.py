"""Lets many threads share work that is best done in batches."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from groundsight.core.errors import RunStopped

Job = TypeVar("Job")
Result = TypeVar("Result")
_LARGEST_BATCH = 32
_IDLE_SECONDS = 30


class Batcher(Generic[Job, Result]):
    """Jobs that arrive while the worker is busy make up its next batch.

    `work` yields a result for each job, in order. With several `threads`, each takes one job at a
    time, so that a slow job holds up no other. Threads start on demand and end when idle.
    """

    def __init__(self, work: Callable[[Sequence[Job]], Iterator[Result]], threads: int) -> None:
        self._work = work
        self._most_threads = threads
        self._threads: list[threading.Thread] = []
        self._waiting: deque[tuple[Job, Future[Result]]] = deque()
        self._changed = threading.Condition()
        self._idle = 0
        self._closed = False

    def submit(self, job: Job) -> Future[Result]:
        future: Future[Result] = Future()
        with self._changed:
            if self._closed:
                raise RunStopped("this checker is closed")
            self._waiting.append((job, future))
            self._threads = [it for it in self._threads if it.is_alive()]  # none survives a fork
            self._idle = min(self._idle, len(self._threads))
            if len(self._waiting) > self._idle and len(self._threads) < self._most_threads:
                thread = threading.Thread(target=self._serve, name="groundsight-check", daemon=True)
                self._threads.append(thread)
                thread.start()
            self._changed.notify()
        return future

    def close(self, wait: bool = True) -> None:
        """Takes no more jobs, and finishes those that were submitted."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            threads = list(self._threads)
        for thread in threads if wait else ():
            thread.join()

    def _serve(self) -> None:
        while batch := self._take():
            self._run([it for it in batch if it[1].set_running_or_notify_cancel()])
            del batch  # or it would hold its pictures until the next one comes

    def _take(self) -> list[tuple[Job, Future[Result]]]:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._waiting or self._closed, _IDLE_SECONDS)
            self._idle -= 1
            if not self._waiting:
                self._threads.remove(threading.current_thread())
            size = _LARGEST_BATCH if self._most_threads == 1 else 1
            return [self._waiting.popleft() for _ in range(min(size, len(self._waiting)))]

    def _run(self, batch: list[tuple[Job, Future[Result]]]) -> None:
        try:
            for result, (_, future) in zip(self._work([it[0] for it in batch]), batch, strict=True):
                future.set_result(result)
        except BaseException as error:
            left = [it for it in batch if not it[1].done()]
            for job, future in left:
                if len(left) == 1 == len(batch) or isinstance(error, RunStopped):
                    future.set_exception(error)
                else:
                    self._run([(job, future)])  # so that only the job at fault fails
