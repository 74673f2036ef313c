"""A pool of workers on a Ray cluster. They keep no shared state, so any of them may be lost."""

import logging
import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from groundsight.core.errors import (
    Failure,
    GroundsightError,
    InputError,
    RunStopped,
    describe,
    import_extra,
    shorten,
)
from groundsight.settings.cluster import ClusterSettings

Start = Callable[[], Callable[[Any], Any]]
"""Runs once on each worker, and gives the function that does one batch."""

_TRIES = 3
_SECONDS_WITHOUT_A_WORKER = 600
log = logging.getLogger(__name__)


class _Worker:
    def start(self, start: Start, folder: Path) -> None:
        with suppress(OSError):  # where the nodes share a disk, relative paths mean the same
            os.chdir(folder)
        self._work = start()

    def work(self, batch: Any) -> Any:
        return self._work(batch)


class Workers:
    """One worker for each GPU, or else for every few cores. They start with the first batch."""

    def __init__(self, settings: ClusterSettings, start: Start) -> None:
        self._ray = import_extra("ray", "ray")
        self._start = start
        self._connected_here = not self._ray.is_initialized()
        if self._connected_here:
            self._connect(str(settings.ray))
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        self.count, self._resources = size_workers(nodes, settings.ray_cpus)
        self._idle: list[Any] = []
        self._busy: dict[Any, tuple[Any, int | None]] = {}
        """By the awaited result: the worker, and its batch or None while it starts."""
        self._failed_starts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in [*self._idle, *(worker for worker, _ in self._busy.values())]:
            with suppress(Exception):  # the cluster itself may be gone
                self._ray.kill(worker)
        if self._connected_here:
            self._ray.shutdown()

    def map(self, batches: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Yields each batch's position and result as it ends; a `Failure` if it kills workers."""
        waiting, losses, left = deque(range(len(batches))), Counter[int](), len(batches)
        while left:
            self._dispatch(batches, waiting)
            done = self._next_done()
            worker, batch = self._busy.pop(done)
            try:
                result = self._ray.get(done)
            except self._ray.exceptions.RayTaskError as error:
                if isinstance(error.cause, GroundsightError):
                    raise error.cause from None
                raise RunStopped(f"a Ray worker failed: {describe(error.cause)}") from error
            except self._ray.exceptions.RayError as error:
                result = self._lose(batch, losses, error)
                if result is None and batch is not None:
                    waiting.appendleft(batch)
                    continue
            else:
                self._idle.append(worker)
                self._failed_starts = 0
            if batch is not None:
                left -= 1
                yield batch, result

    def _dispatch(self, batches: Sequence[Any], waiting: deque[int]) -> None:
        while len(self._idle) + len(self._busy) < self.count:
            worker = self._ray.remote(_Worker).options(**self._resources).remote()
            self._busy[worker.start.remote(self._start, Path.cwd())] = worker, None
        while self._idle and waiting:
            worker, batch = self._idle.pop(), waiting.popleft()
            self._busy[worker.work.remote(batches[batch])] = worker, batch

    def _next_done(self) -> Any:
        is_working = any(batch is not None for _, batch in self._busy.values())
        patience = None if is_working else _SECONDS_WITHOUT_A_WORKER
        done, _ = self._ray.wait(list(self._busy), timeout=patience)
        if not done:
            raise RunStopped(f"the Ray cluster had no room for a worker in {patience} seconds")
        return done[0]

    def _lose(self, batch: int | None, losses: Counter[int], error: Exception) -> Failure | None:
        cause = shorten(describe(error), 200)
        if batch is None:
            self._failed_starts += 1
            if self._failed_starts >= _TRIES * self.count:
                raise RunStopped(f"Ray workers keep dying as they start: {cause}") from error
            return None
        losses[batch] += 1
        if losses[batch] >= _TRIES:
            return Failure(f"{_TRIES} Ray workers in turn died on its batch: {cause}")
        log.warning("A Ray worker was lost; another takes over its batch.")
        return None

    def _connect(self, address: str) -> None:
        if address.startswith("ray://"):
            import_extra("grpc", "ray")
        if address != "auto":
            _knock(address)
        try:
            self._ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise InputError(f"no Ray cluster at {address}: {shorten(str(error), 200)}") from error


def size_workers(nodes: list[dict[str, float]], wanted_cpus: int) -> tuple[int, dict[str, int]]:
    """How many workers fit on nodes with these resources, and what each asks for."""
    if with_gpus := [node for node in nodes if node.get("GPU", 0) >= 1]:
        # Ray gives a worker a thread for each core that it asks for, and OCR needs them.
        each = min(wanted_cpus, *(int(node.get("CPU", 0) // node["GPU"]) for node in with_gpus))
        return sum(int(node["GPU"]) for node in with_gpus), {"num_gpus": 1, "num_cpus": each}
    cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
    each = min([wanted_cpus, *cores])
    return max(sum(count // each for count in cores), 1), {"num_cpus": each}


def _knock(address: str) -> None:
    """Ray itself retries a wrong address for many minutes."""
    import socket

    host, _, port = address.removeprefix("ray://").rpartition(":")
    if not host or not port.isdecimal():
        raise InputError(f"--ray: write HOST:PORT or auto, not {shorten(address)!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=15).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"no Ray cluster at {address}: {describe(error)}") from error
