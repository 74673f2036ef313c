"""A run from end to end: a scorer, with a source before it and a folder behind it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groundsight.cache import Cache
from groundsight.core.errors import InputError
from groundsight.core.estimate import Estimate
from groundsight.core.files import spare_code_and_pictures, spare_inputs
from groundsight.core.results import Summary
from groundsight.core.strict_json import digest
from groundsight.judges.absent import NoJudge
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Source
from groundsight.run.comparing.baseline import open_baseline
from groundsight.run.comparing.gates import check_gates
from groundsight.run.conclusion import conclude
from groundsight.run.progress import progress
from groundsight.run.scoring.plan import Plan, Planner, needs_no_judge, refuse_unusable
from groundsight.run.scoring.remote_judging import on_cluster
from groundsight.run.scoring.results import result_of
from groundsight.run.scoring.scorer import Scorer, with_default_judge
from groundsight.run.scoring.survey import Survey
from groundsight.run.scoring.tally import Tally
from groundsight.run.scoring.task import Task
from groundsight.run.scoring.unjudged import nothing_judged
from groundsight.run.storage.folder import SUMMARY, Run
from groundsight.run.storage.stored_records import storable
from groundsight.run.storage.writer import RunWriter
from groundsight.settings.evaluation import EvalSettings

if TYPE_CHECKING:
    from groundsight.run.system.calling import System

RUNS_FOLDER = Path("groundsight-runs")
OpenScorer = Callable[[EvalSettings], AbstractContextManager[Scorer]]


@dataclass(frozen=True)
class Evaluation:
    """A run that is ready to start."""

    source: Source
    survey: Survey
    plan: Plan
    scorer: Scorer
    planner: Planner

    def tasks(self) -> Iterator[Task]:
        read = 0
        for entry in self.source.entries(self.survey.sample):
            read += 1
            yield Task(entry, self.plan)
        if read != self.survey.count:
            raise InputError(
                f"{self.source.name} changed while it was being read: it had "
                f"{self.survey.count:,} records, and then {read:,}"
            )

    def of(self, source: Source) -> "Evaluation":
        """The same run, on records that have gained their answers."""
        survey = self.planner.survey(source)
        return replace(self, source=source, survey=survey, plan=self.planner.plan(survey))


@contextmanager
def planned(
    data: Any, settings: EvalSettings, open_scorer: OpenScorer = Scorer
) -> Iterator[Evaluation]:
    source = open_source(data, settings)
    if needs_no_judge(settings):  # the default judge's code takes a while to load
        open_scorer = partial(Scorer, judge=NoJudge())
    else:
        settings = with_default_judge(settings, source)
    with open_scorer(settings) as scorer:
        planner = Planner(settings, scorer.judge)
        survey = planner.survey(source)
        if settings.system:  # until it has answered, expect all that it may return
            plan = planner.plan(replace(survey, fields=survey.fields | {"answer", "evidence"}))
        else:
            plan = planner.plan(survey)
        refuse_unusable(source, survey, plan)
        yield Evaluation(source, survey, plan, scorer, planner)


def run_evaluation(
    data: Any,
    settings: EvalSettings,
    open_scorer: OpenScorer = Scorer,
    publish: Callable[[Run], object] | None = None,
) -> Run:
    """`publish` writes the reports. Until it has, the run can be resumed."""
    with planned(data, settings, open_scorer) as evaluation:
        source, plan, scorer = evaluation.source, evaluation.plan, evaluation.scorer
        system = _system(settings) if settings.system else None
        identity = plan.identity(source, evaluation.survey)
        identity = digest(identity, system.name) if system else identity
        path = settings.out or default_folder(source.name, identity, is_repeatable=not system)
        baseline = open_baseline(settings, path, list(plan.metrics))
        inputs = [*source.files, *sorted(source.documents), *filter(None, [settings.calibration])]
        spare_inputs([settings.junit, settings.markdown], inputs)
        spare_code_and_pictures([settings.junit, settings.markdown])
        writer = RunWriter(
            path, identity, scorer.cache, overwrite=settings.overwrite, inputs=inputs
        )
        with on_cluster(scorer.judge, settings) as workers, writer:
            if system:
                summary = _ask_and_score(system, evaluation, writer, workers)
            else:
                summary = _score(evaluation, writer, workers, {})
            spare_inputs([settings.junit, settings.markdown], source.documents)  # a system's own
            run = writer.finish(summary)
            run = conclude(run, settings, baseline, record_labels=settings.random_labels)
            if publish:
                publish(run)
            return run


def estimate_evaluation(data: Any, settings: EvalSettings) -> Estimate:
    with planned(data, settings) as evaluation:
        if not settings.system:
            return evaluation.scorer.estimate(evaluation.tasks())
        caveat = (
            f"{_system(settings).name} would be called for {evaluation.survey.count:,} records. "
            "What the judge will cost cannot be told before it has answered."
        )
        return Estimate(cost=None, caveats=(caveat,))


def default_folder(name: str, identity: str, is_repeatable: bool) -> Path:
    """The same command finds its folder again, and no other run takes it.

    A run whose answers cannot be had again keeps its folder once it is finished.
    """
    stem = re.sub(r"[^\w-]+", "-", Path(name).stem)[:60]
    suffixes = chain([""], (f"-{number}" for number in count(2)))
    folders = (RUNS_FOLDER / f"{stem}-{identity[:8]}{suffix}" for suffix in suffixes)
    return next(it for it in folders if is_repeatable or not (it / SUMMARY).exists())


def _system(settings: EvalSettings) -> "System":
    from groundsight.run.system.calling import System

    return System(settings)


def _ask_and_score(
    system: "System", evaluation: Evaluation, writer: RunWriter, workers: int
) -> Summary:
    from groundsight.run.system.answers import Answers

    with Cache(writer.checkpoint / "system") as store:
        answers = Answers(system, evaluation.source, evaluation.survey, store)
        with system:
            source = answers.collect()
        summary = _score(evaluation.of(source), writer, workers, answers.seconds)
        return summary | {"system": answers.summary()}


def _score(
    evaluation: Evaluation, writer: RunWriter, workers: int, latencies: Mapping[int, float]
) -> Summary:
    traits = evaluation.plan.traits
    tally = Tally({name: it.aggregate for name, it in traits.items() if it.aggregate})
    with progress(evaluation.survey.count) as advance:
        for task in evaluation.scorer.score(evaluation.tasks(), advance, workers):
            result = result_of(task)
            if task.entry.number in latencies:
                result["latency"] = latencies[task.entry.number]
            tally.add(result, task.statistics)
            shown = task.case.record.pictures() if task.case and result["pictures"] else ()
            writer.add(storable(task.entry.row), result, (picture for _, picture in shown))
    return _summary(evaluation, tally)


def _summary(evaluation: Evaluation, tally: Tally) -> Summary:
    source, survey, plan = evaluation.source, evaluation.survey, evaluation.plan
    settings, notices = plan.settings, [*source.notices, *evaluation.scorer.notices()]
    if repeats := survey.repeated_ids:
        notices.append(f"{repeats:,} records repeat the id of an earlier one. All were kept.")
    summary = tally.summary("eval", source.name, plan.signature(source.files), plan.judge)
    summary["sample"] = {"limit": settings.limit, "seed": settings.seed} if survey.sample else None
    summary["cluster_by"] = settings.cluster_by
    summary["left_out"] = plan.left_out
    summary["lower_is_better"] = [name for name, it in plan.traits.items() if it.lower_is_better]
    summary["gates"] = check_gates(summary, plan.floors, settings.min_coverage)
    summary["notices"][:0] = filter(None, [nothing_judged(summary), *notices])
    return summary
