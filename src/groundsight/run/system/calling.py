"""Calls the user's function, sync or async, within the call layer's limits."""

import asyncio
import inspect
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, Self

from groundsight.core.errors import Failure, InputError, RunStopped, describe
from groundsight.core.strict_json import Json
from groundsight.models.calling.budget import Budget
from groundsight.models.calling.caller import Call, Caller
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.calling.meter import Meter
from groundsight.models.calling.prices import Prices
from groundsight.models.tokens import Tokens
from groundsight.plugins.user_functions import load_function, source_digest
from groundsight.settings.calls import CallSettings, LimitSettings
from groundsight.settings.evaluation import EvalSettings

Keep = Callable[[int, Any, float], None]
"""Gets a record's position, what the function returned for it, and the seconds that it took."""
_ASYNC_CONCURRENCY = 16
_PASSING = re.compile("Connect|Timeout|RateLimit|Overloaded|Unavailable")


class System:
    def __init__(self, settings: EvalSettings) -> None:
        self._function, self.name, self.version = _load(settings.system)
        self._settings = settings
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()
        call = type(self._function).__call__
        is_async = any(map(inspect.iscoroutinefunction, (self._function, call)))
        threads = settings.concurrency or (_ASYNC_CONCURRENCY if is_async else 1)
        # It may hold something that belongs to this thread, such as an SQLite connection.
        self._in_place = not (is_async or threads > 1 or "timeout" in settings.model_fields_set)
        meter = Meter(self.name, Prices(None, 0, 0), Budget(None))
        limits = CallSettings.of(settings.part(LimitSettings))
        self._caller = Caller("the system", limits, meter, 0 if self._in_place else threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._caller.halt()
        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.stop)

    def ask(self, records: Sequence[Json], keep: Keep) -> Iterator[tuple[int, Failure | None]]:
        calls = [
            Call(partial(self._attempt, record, partial(keep, position)), Tokens(0, 0))
            for position, record in enumerate(records)
        ]
        return self._caller.run(calls)

    def _attempt(self, record: Json, keep: Callable[[Any, float], None]) -> tuple[None, Tokens]:
        started = time.monotonic()
        try:
            returned = self._call(dict(record))
        except (CallError, RunStopped):
            raise
        except (Exception, SystemExit) as error:
            raise CallError(self._trouble(error), f"it raised {describe(error)}") from error
        keep(returned, time.monotonic() - started)
        return None, Tokens(0, 0)

    def _call(self, record: Json) -> Any:
        call = partial(self._function, record)
        returned = call() if self._in_place else self._in_time(_in_a_thread(call))
        if not inspect.isawaitable(returned):
            return returned
        return self._in_time(asyncio.run_coroutine_threadsafe(_awaited(returned), self._running()))

    def _in_time(self, future: Future[Any]) -> Any:
        if not wait([future], self._settings.timeout).done:
            future.cancel()
            raise CallError(Trouble.TIMED_OUT, f"no answer in {self._settings.timeout:g} s")
        return future.result()

    def _running(self) -> asyncio.AbstractEventLoop:
        """One loop serves every call, since async clients are tied to the loop that they met."""
        with self._lock:
            if not self._loop:
                self._loop = asyncio.new_event_loop()
                _in_a_thread(partial(_run_until_stopped, self._loop))
            return self._loop

    def _trouble(self, error: BaseException) -> Trouble:
        """A bug would only recur, so it is tried again only if the user asks for retries."""
        status = getattr(getattr(error, "response", error), "status_code", None)
        if status == 429:
            return Trouble.THROTTLED
        may_pass = status in range(500, 600) or any(
            _PASSING.search(kind.__name__) for kind in type(error).__mro__
        )
        is_wanted = "retries" in self._settings.model_fields_set and self._settings.retries
        return Trouble.TRANSIENT if may_pass or is_wanted else Trouble.REJECTED


def _load(system: Any) -> tuple[Callable[..., Any], str, str | None]:
    """The function, its name, and a hash of its source."""
    if callable(system):
        name = getattr(system, "__qualname__", type(system).__qualname__)
        return system, f"python:{name}", source_digest(system)
    if not system.startswith("python:"):
        raise InputError(f"--system: write python:MODULE:FUNCTION, not {system!r}")
    target = system.removeprefix("python:")
    function = load_function(target)
    return function, system, source_digest(function, target)


def _in_a_thread(call: Callable[[], Any]) -> Future[Any]:
    """A daemon, so that a call that never returns cannot keep the process alive."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="groundsight-system", daemon=True).start()
    return future


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def _run_until_stopped(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()
