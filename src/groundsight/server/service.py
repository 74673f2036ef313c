"""A checker behind the limits that strangers' requests need."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from werkzeug.exceptions import GatewayTimeout, ServiceUnavailable, UnprocessableEntity

from groundsight.core.errors import InputError, RecordError, RunStopped
from groundsight.core.limits import MEGABYTE
from groundsight.core.record import Record
from groundsight.core.results import RecordResult
from groundsight.metrics.case import Case
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Source
from groundsight.run.scoring.shared import SharedScorer
from groundsight.run.scoring.task import unreadable_pictures
from groundsight.run.storage.recorder import Recorder
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.serving import ServeSettings

_FUNCTION_THREADS = 8
_RETRY_SECONDS = 2
_TENDING_SECONDS = 1
log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: ServeSettings) -> None:
        self._limits = settings
        is_function = str(settings.judge).startswith("python:")
        threads = settings.concurrency or (_FUNCTION_THREADS if is_function else None)
        # Its size limit must not evict what runs have paid for, unless the user shares the folder.
        folder = settings.cache_dir or (settings.cache_folder and settings.cache_folder / "serve")
        self._settings = EvalSettings.of(settings, concurrency=threads, cache_dir=folder)
        self._shared = SharedScorer(self._settings, int(settings.max_cache * MEGABYTE))
        self._recorder: Recorder | None = None
        self._is_ready = False
        self._in_flight = 0
        self._changed = threading.Condition()

    def __enter__(self) -> "Service":
        if self._limits.record:
            self._recorder = Recorder(self._limits.record, self._shared.plan())
        return self

    def __exit__(self, *_: object) -> None:
        self._shared.close(wait=False)  # what is left has outlasted its client
        if self._recorder:
            self._recorder.close()

    def prepare(self) -> None:
        self._shared.scorer.judge.prepare()
        self._is_ready = True

    def tend(self) -> None:
        """After a pause, brings the summary of what was recorded up to date."""
        time.sleep(_TENDING_SECONDS)
        try:
            if self._recorder:
                self._recorder.summarise()
        except OSError as error:
            log.error("The summary could not be written: %s", error.strerror)

    def drain(self) -> None:
        with self._changed:
            self._is_ready = False
            self._changed.wait_for(lambda: not self._in_flight)

    def require_ready(self) -> None:
        if not self._is_ready:
            raise _busy("The server is starting or stopping.")

    @contextmanager
    def admitted(self) -> Iterator[None]:
        with self._changed:
            self.require_ready()
            if self._in_flight >= self._limits.max_waiting:
                raise _busy(f"{self._in_flight} checks are waiting already.")
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def check(self, body: Any) -> RecordResult:
        try:
            source, fields, record = self._read(body)
        except (RecordError, InputError) as error:
            raise UnprocessableEntity(str(error)) from None
        future = self._shared.submit(source)
        try:
            result = future.result(self._limits.max_seconds)[-1]
        except TimeoutError:
            future.cancel()
            raise GatewayTimeout(f"The check took over {self._limits.max_seconds:g} s.") from None
        except RunStopped as error:
            raise _busy(f"The judge has stopped: {error}") from None
        if self._recorder:
            self._recorder.add(fields, record, result)
        return result

    def _read(self, body: Any) -> tuple[Source, Any, Record]:
        """Refuses here, in the client's own thread, all that need not wait for the judge."""
        if not isinstance(body, dict):
            raise RecordError("the body must be one record, as a JSON object")
        source = open_source([body], self._settings)
        entries = list(source.entries())
        if not entries or not (record := entries[-1].record):
            raise RecordError(entries[-1].error if entries else "the body holds no record")
        if not any(map(record.has, ("answer", "relevant"))):
            raise RecordError("the record has no `answer`")
        if len(record.evidence) + len(record.images) > (most := self._limits.max_evidence):
            raise RecordError(f"the record is over the limit of {most:,} passages and pictures")
        if len(Case(record, self._settings).claims) > (most := self._limits.max_claims):
            raise RecordError(f"the answer is over the limit of {most:,} claims")
        if problem := next(unreadable_pictures(record), None):
            raise RecordError(problem)
        return source, entries[-1].row.data, record


def _busy(message: str) -> ServiceUnavailable:
    return ServiceUnavailable(message, retry_after=_RETRY_SECONDS)
