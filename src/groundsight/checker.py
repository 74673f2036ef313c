"""Checks answers one by one or a few at a time, with a judge that stays loaded."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from itertools import chain
from typing import Any, Self

from groundsight.core.errors import InputError, RunStopped
from groundsight.core.results import RecordResult
from groundsight.readers.catalogue import open_source
from groundsight.run.scoring.scorer import with_default_judge
from groundsight.run.scoring.shared import SharedScorer
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings

_NOTICES_KEPT = 100
log = logging.getLogger(__name__)


class Checker:
    """Scores records as `evaluate` does, but keeps its judge loaded and writes only the cache.

    It takes the settings of `evaluate`. Those that concern a whole run, such as `out`, `limit`
    and the gates, have no effect here. Any number of threads and coroutines may share one checker,
    and checks that arrive together are judged together. Use it in a `with` block, or call `close`.
    """

    def __init__(
        self,
        metrics: str | Sequence[Any] | None = None,
        judge: str | Callable[..., Any] | None = None,
        *,
        config: str | os.PathLike[str] | None = None,
        **settings: Any,
    ) -> None:
        given = {"metrics": metrics, "judge": judge, **settings}
        self._settings = load_settings(EvalSettings, given, config).model_copy(
            update={"limit": None}
        )
        if "system" in settings:
            raise InputError("a checker calls no system; pass it your system's answer")
        if self._settings.dry_run:
            raise InputError("a checker cannot make a dry run; use `groundsight eval --dry-run`")
        self._lock = threading.Lock()
        self._closed = False
        self._notices: dict[str, None] = {}
        self._scorers = {str(self._settings.judge): SharedScorer(self._settings)}

    def check(self, record: Any = None, /, **fields: Any) -> RecordResult:
        """The result of one record, given whole or as keywords: a line of `results.jsonl`.

        A record that cannot be read or judged gets a result too, with the cause under `errors`.
        Raises `RunStopped` when the judge cannot go on, as at a cost limit.
        """
        return _results_of(self._submit([_record(record, fields)]))[-1]

    def check_many(self, records: Iterable[Any]) -> list[RecordResult]:
        """The results of a list or a data frame of records, in their order."""
        if isinstance(records, str | bytes | os.PathLike):
            raise TypeError("check_many takes records; to score a file, use groundsight.evaluate")
        return _results_of(self._submit(records))

    async def acheck(self, record: Any = None, /, **fields: Any) -> RecordResult:
        """Like `check`, without blocking the event loop."""
        future = await asyncio.to_thread(self._submit, [_record(record, fields)])
        return (await asyncio.wrap_future(future))[-1]

    @property
    def notices(self) -> list[str]:
        """What a run would list under its notes, such as evidence that the judge did not read."""
        with self._lock:
            of_judges = (it.scorer.notices() for it in self._scorers.values())
            return [*self._notices, *chain.from_iterable(of_judges)]

    def close(self) -> None:
        """Finishes the checks under way, and releases the models and the cache."""
        self.__exit__(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            self._closed = True
        for scorer in self._scorers.values():
            scorer.close(wait=kind is not KeyboardInterrupt)

    def _submit(self, records: Any) -> Future[list[RecordResult]]:
        source = open_source(records, self._settings)
        settings = with_default_judge(self._settings, source)
        with self._lock:
            if self._closed:
                raise RunStopped("this checker is closed")
            if (judge := str(settings.judge)) not in self._scorers:
                self._scorers[judge] = SharedScorer(settings)
            for notice in source.all_notices():
                if notice not in self._notices and len(self._notices) < _NOTICES_KEPT:
                    self._notices[notice] = None
                    log.warning(notice)
        return self._scorers[judge].submit(source)


def _record(record: Any, fields: Mapping[str, Any]) -> Any:
    if record is None:
        return fields
    if isinstance(record, str | bytes | list):
        raise TypeError("check takes one record, as in check(answer=…, evidence=…)")
    return {**record, **fields} if fields else record


def _results_of(future: Future[list[RecordResult]]) -> list[RecordResult]:
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C, a check that has not begun need not be
