"""A scorer that many threads may use at once."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import islice

from groundsight.core import strict_json
from groundsight.core.results import RecordResult
from groundsight.readers.source import Source
from groundsight.run.scoring.batching import Batcher
from groundsight.run.scoring.plan import Plan, Planner
from groundsight.run.scoring.remote_judging import on_cluster
from groundsight.run.scoring.results import result_of
from groundsight.run.scoring.scorer import Scorer
from groundsight.run.scoring.survey import Survey
from groundsight.run.scoring.task import Task
from groundsight.settings.evaluation import EvalSettings


class SharedScorer:
    def __init__(self, settings: EvalSettings, cache_bytes: int | None = None) -> None:
        with ExitStack() as stack:
            self.scorer = stack.enter_context(Scorer(settings, cache_bytes))
            self._planner = Planner(settings, self.scorer.judge)
            stack.enter_context(on_cluster(self.scorer.judge, settings))
            self._resources = stack.pop_all()
        self._batcher = Batcher(self._score, self.scorer.judge.threads)

    def plan(self) -> Plan:
        """For a record that has nothing but an answer and its evidence."""
        return self._planner.plan(Survey(None, fields={"answer", "evidence"}))

    def submit(self, source: Source) -> Future[list[RecordResult]]:
        return self._batcher.submit(source)

    def close(self, wait: bool) -> None:
        self._batcher.close(wait)
        self._resources.close()

    def _score(self, sources: Sequence[Source]) -> Iterator[list[RecordResult]]:
        surveys = [self._planner.survey(source) for source in sources]
        plans = [self._planner.plan(survey) for survey in surveys]
        tasks = (
            Task(entry, plan)
            for source, plan in zip(sources, plans, strict=True)
            for entry in source.entries()
        )
        finished = self.scorer.score(tasks)
        try:
            for survey in surveys:
                results = [result_of(task) for task in islice(finished, survey.count)]
                yield json.loads(strict_json.dumps(results))
        finally:
            if not self.scorer.cache.persistent:
                self.scorer.cache.close()  # without a folder, this forgets what it holds
