"""Turns records into results. Every way into groundsight scores through this."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from typing import Any, Self

from groundsight.cache import Cache
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.judges.base import Judge
from groundsight.judges.catalogue import build_judge
from groundsight.readers.source import Source
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.run.scoring.task import Task
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.judging import JudgeSettings

# A wider window shares more work between records, and holds more of them in memory.
_WINDOW_RECORDS = 1000
_WINDOW_PICTURES = 2000
_WINDOW_BYTES = 64 * 2**20


class Scorer:
    """A judge with its cache. Models load when first needed, and stay until `close`."""

    def __init__(
        self, settings: JudgeSettings, cache_bytes: int | None = None, judge: Judge | None = None
    ) -> None:
        with ExitStack() as stack:
            self.cache = stack.enter_context(Cache(settings.cache_folder, cache_bytes))
            self.judge = stack.enter_context(closing(judge or build_judge(settings, self.cache)))
            self._resources = stack.pop_all()
        self._dispatcher = Dispatcher(self.judge, self.cache)
        self._is_atomic = settings.claims == "atomic"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def score(
        self,
        tasks: Iterable[Task],
        advance: Callable[[float], None] | None = None,
        workers: int = 1,
    ) -> Iterator[Task]:
        """Yields the tasks in order, finished. `advance` hears of progress, counted in records."""
        # Each worker of a cluster needs many batches in a window, or it idles at the window's end.
        for window in _windows(tasks, scale=min(math.ceil(workers / 8), 32)):
            if self._is_atomic:
                self._split_into_facts(window)
            for task in window:
                task.start()
            queue, report = deque(window), advance or _ignore
            report(sum(task.finished for task in window))
            while queue:
                for _ in _round([it for it in queue if not it.finished], self._dispatcher, report):
                    while queue and queue[0].finished:
                        yield queue.popleft()
                report = _ignore  # the first round is nearly all of the work

    def estimate(self, tasks: Iterable[Task]) -> Estimate:
        """Counts the first round, in which built-in metrics ask all that needs no verdict."""
        total, seen = Estimate(), set[str]()
        for window in _windows(tasks):
            if self._is_atomic:
                total += self.judge.estimate_split(list(_answers(window).values()))
            for task in window:
                task.start()
            needs = [need for task in window for need in task.needs if need.key not in seen]
            seen.update(need.key for need in needs)
            total += self._dispatcher.estimate(needs)
            if any(map(_may_ask_for_blame, window)):
                total += Estimate(caveats=("Finding the cause of a failed answer may add checks.",))
        if self._is_atomic:
            caveat = "The atomic facts are not known yet, so their sentences were counted instead."
            total = replace(total, caveats=(*total.caveats, caveat))
        return total

    def notices(self) -> list[str]:
        return [*self._dispatcher.notices(), *self.judge.notices()]

    def _split_into_facts(self, window: list[Task]) -> None:
        answers = _answers(window)
        split = self.judge.split_claims(list(answers.values()))
        for task, facts in zip(answers, split, strict=True):
            if isinstance(facts, Failure):
                task.fail(f"field answer: could not be split into facts: {facts.message}")
            elif task.case:
                task.case.claims = facts


def with_default_judge(settings: EvalSettings, source: Source) -> EvalSettings:
    """Records with annotations alone would give the local judge nothing to look at."""
    if "judge" in settings.model_fields_set:
        return settings
    records = [entry.record for entry in islice(source.entries(), 100) if entry.record]
    has_labels = any(record.detected_objects or record.image_regions for record in records)
    if has_labels and not any(record.images or record.evidence for record in records):
        return settings.model_copy(update={"judge": "annotations"})
    return settings


def _windows(tasks: Iterable[Task], scale: int = 1) -> Iterator[list[Task]]:
    window: list[Task] = []
    pictures = size = 0
    for task in tasks:
        window.append(task)
        size += task.entry.row.size
        if task.entry.record and task.plan.needs_pictures:
            pictures += sum(1 for _ in task.entry.record.pictures())
        fullness = len(window) / _WINDOW_RECORDS, pictures / _WINDOW_PICTURES, size / _WINDOW_BYTES
        if max(fullness) >= scale:
            yield window
            window, pictures, size = [], 0, 0
    if window:
        yield window


def _round(
    tasks: list[Task], dispatcher: Dispatcher, advance: Callable[[float], None]
) -> Iterator[None]:
    """Answers all that `tasks` now need, and pauses whenever one of them may have finished."""
    yield
    needs = [need for task in tasks for need in task.needs]
    askers: dict[str, list[Task]] = defaultdict(list)
    asked: dict[Task, int] = {}
    for task in tasks:
        keys = {need.key for need in task.needs}
        asked[task] = len(keys)
        for key in keys:
            askers[key].append(task)
    open_needs, answers = dict(asked), dict[str, Any]()
    for key, answer in dispatcher.answer(needs):
        answers[key] = answer
        advance(sum(1 / asked[task] for task in askers[key]))
        for task in askers[key]:
            open_needs[task] -= 1
            if not open_needs[task]:
                task.resume(answers)
                yield


def _answers(window: list[Task]) -> dict[Task, tuple[str, list[Claim]]]:
    return {
        task: (task.case.record.answer, task.case.claims)
        for task in window
        if task.case and task.case.record.answer
    }


def _may_ask_for_blame(task: Task) -> bool:
    record = task.entry.record
    has_truth = record and record.evidence and (record.references or record.facts)
    return bool(has_truth and task.plan.judges_support and not task.finished)


def _ignore(_: float) -> None:
    pass
