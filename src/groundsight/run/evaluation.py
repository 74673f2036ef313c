"""A run from end to end: a scorer, with a source before it and a folder behind it."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from groundsight.core.estimate import Estimate
from groundsight.core.results import Summary
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Source
from groundsight.run.comparing.baseline import open_baseline
from groundsight.run.comparing.gates import check_gates
from groundsight.run.conclusion import conclude
from groundsight.run.progress import progress
from groundsight.run.scoring.plan import Plan, Planner, refuse_unusable
from groundsight.run.scoring.remote_judging import on_cluster
from groundsight.run.scoring.results import result_of
from groundsight.run.scoring.scorer import Scorer, with_default_judge
from groundsight.run.scoring.survey import Survey
from groundsight.run.scoring.tally import Tally
from groundsight.run.scoring.task import Task
from groundsight.run.storage.folder import Run
from groundsight.run.storage.stored_records import storable
from groundsight.run.storage.writer import RunWriter
from groundsight.settings.evaluation import EvalSettings

RUNS_FOLDER = Path("groundsight-runs")
OpenScorer = Callable[[EvalSettings], AbstractContextManager[Scorer]]


@dataclass(frozen=True)
class Evaluation:
    """A run that is ready to start."""

    source: Source
    survey: Survey
    plan: Plan
    scorer: Scorer

    def tasks(self) -> Iterator[Task]:
        return (Task(entry, self.plan) for entry in self.source.entries(self.survey.sample))


@contextmanager
def planned(
    data: Any, settings: EvalSettings, open_scorer: OpenScorer = Scorer
) -> Iterator[Evaluation]:
    source = open_source(data, settings)
    settings = with_default_judge(settings, source)
    with open_scorer(settings) as scorer:
        planner = Planner(settings, scorer.judge)
        plan = planner.plan(survey := planner.survey(source))
        refuse_unusable(source, survey, plan)
        yield Evaluation(source, survey, plan, scorer)


def run_evaluation(data: Any, settings: EvalSettings, open_scorer: OpenScorer = Scorer) -> Run:
    with planned(data, settings, open_scorer) as evaluation:
        source, plan, scorer = evaluation.source, evaluation.plan, evaluation.scorer
        tally = Tally({name: t.aggregate for name, t in plan.traits.items() if t.aggregate})
        identity = plan.identity(source, evaluation.survey)
        path = settings.out or default_folder(source.name, identity)
        baseline = open_baseline(settings, path, list(plan.metrics))
        writer = RunWriter(
            path, identity, scorer.cache, overwrite=settings.overwrite, inputs=source.files
        )
        with on_cluster(scorer.judge, settings) as workers, writer:
            with progress(evaluation.survey.count) as advance:
                for task in scorer.score(evaluation.tasks(), advance, workers):
                    result = result_of(task)
                    tally.add(result, task.statistics)
                    shown = task.case.record.pictures() if task.case and result["pictures"] else ()
                    writer.add(storable(task.entry.row), result, (picture for _, picture in shown))
            run = writer.finish(_summary(evaluation, tally))
            return conclude(run, settings, baseline, record_labels=settings.random_labels)


def estimate_evaluation(data: Any, settings: EvalSettings) -> Estimate:
    with planned(data, settings) as evaluation:
        return evaluation.scorer.estimate(evaluation.tasks())


def default_folder(name: str, identity: str) -> Path:
    """The same command finds its folder again, and no other run takes it."""
    stem = re.sub(r"[^\w-]+", "-", Path(name).stem)[:60]
    return RUNS_FOLDER / f"{stem}-{identity[:8]}"


def _summary(evaluation: Evaluation, tally: Tally) -> Summary:
    source, survey, plan = evaluation.source, evaluation.survey, evaluation.plan
    settings, notices = plan.settings, [*source.notices, *evaluation.scorer.notices()]
    if repeats := survey.repeated_ids:
        notices.append(f"{repeats:,} records repeat the id of an earlier one. All were kept.")
    summary = tally.summary("eval", source.name, plan.signature(source), plan.judge)
    summary["sample"] = {"limit": settings.limit, "seed": settings.seed} if survey.sample else None
    summary["cluster_by"] = settings.cluster_by
    summary["left_out"] = plan.left_out
    summary["lower_is_better"] = [name for name, it in plan.traits.items() if it.lower_is_better]
    summary["gates"] = check_gates(summary["metrics"], plan.floors, settings.min_coverage)
    summary["notices"][:0] = notices
    return summary
