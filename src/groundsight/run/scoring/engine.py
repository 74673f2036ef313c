"""Streams records through the metrics in bounded windows."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.run.scoring.plan import Plan
from groundsight.run.scoring.task import Task

# A wider window shares more work between records, and holds more of them in memory.
_WINDOW_RECORDS = 1000
_WINDOW_PICTURES = 2000
_WINDOW_BYTES = 64 * 2**20


def finished_tasks(
    plan: Plan, dispatcher: Dispatcher, advance: Callable[[float], None], workers: int = 1
) -> Iterator[Task]:
    """Yields the records in input order. `advance` hears of progress, counted in records."""
    # Each worker of a cluster needs many batches in a window, or it idles at the window's end.
    for window in _windows(plan, scale=min(math.ceil(workers / 8), 32)):
        if plan.settings.claims == "atomic":
            _split_into_facts(window, plan)
        for task in window:
            task.start()
        advance(sum(task.finished for task in window))
        queue, report = deque(window), advance
        while queue:
            for _ in _round([task for task in queue if not task.finished], dispatcher, report):
                while queue and queue[0].finished:
                    yield queue.popleft()
            report = _ignore  # the first round is nearly all of the work


def estimate(plan: Plan, dispatcher: Dispatcher) -> Estimate:
    """Counts the first round, in which built-in metrics ask all that does not hang on a verdict."""
    total, seen = Estimate(), set[str]()
    for window in _windows(plan):
        if plan.settings.claims == "atomic":
            total += plan.judge.estimate_split(list(_answers(window).values()))
        for task in window:
            task.start()
        needs = [need for task in window for need in task.needs if need.key not in seen]
        seen.update(need.key for need in needs)
        total += dispatcher.estimate(needs)
    if plan.settings.claims == "atomic":
        caveat = "The atomic facts are not known yet, so their sentences were counted instead."
        total = replace(total, caveats=(*total.caveats, caveat))
    return total


def _windows(plan: Plan, scale: int = 1) -> Iterator[list[Task]]:
    window: list[Task] = []
    pictures = size = 0
    for entry in plan.source.entries(plan.survey.sample):
        window.append(Task(entry, plan))
        size += entry.row.size
        if entry.record and plan.needs_pictures:
            pictures += sum(1 for _ in entry.record.pictures())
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


def _split_into_facts(window: list[Task], plan: Plan) -> None:
    answers = _answers(window)
    for task, facts in zip(answers, plan.judge.split_claims(list(answers.values())), strict=True):
        if isinstance(facts, Failure):
            task.fail(f"field answer: could not be split into facts: {facts.message}")
        elif task.case:
            task.case.claims = facts


def _ignore(_: float) -> None:
    pass
