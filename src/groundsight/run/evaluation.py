"""An evaluation from end to end: records and settings in, a run folder out."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from groundsight.cache import Cache
from groundsight.core.estimate import Estimate
from groundsight.core.strict_json import Json
from groundsight.judges.catalogue import build_judge
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Source
from groundsight.run.comparing.baseline import open_baseline
from groundsight.run.comparing.gates import check_gates
from groundsight.run.conclusion import conclude
from groundsight.run.progress import progress
from groundsight.run.scoring import engine
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.run.scoring.plan import Plan, make_plan
from groundsight.run.scoring.remote_judging import on_cluster
from groundsight.run.scoring.results import result_of
from groundsight.run.scoring.tally import Tally
from groundsight.run.storage.folder import Run
from groundsight.run.storage.stored_records import storable
from groundsight.run.storage.writer import RunWriter
from groundsight.settings.evaluation import EvalSettings

RUNS_FOLDER = Path("groundsight-runs")


def run_evaluation(data: Any, settings: EvalSettings) -> Run:
    started = time.monotonic()
    with planned(data, settings) as (plan, cache):
        dispatcher = Dispatcher(plan.judge, cache)
        tally = Tally({name: t.aggregate for name, t in plan.traits.items() if t.aggregate})
        path = settings.out or default_folder(plan.source.name, plan.identity)
        baseline = open_baseline(settings, path, list(plan.metrics))
        writer = RunWriter(
            path, plan.identity, cache, overwrite=settings.overwrite, inputs=plan.source.files
        )
        with on_cluster(plan.judge, settings) as workers, writer:
            with progress(plan.survey.count) as advance:
                for task in engine.finished_tasks(plan, dispatcher, advance, workers):
                    result = result_of(task, plan)
                    tally.add(result, task.statistics)
                    shown = task.case.record.pictures() if task.case and result["pictures"] else ()
                    writer.add(storable(task.entry.row), result, (picture for _, picture in shown))
            summary = _summary(plan, tally, dispatcher)
            run = writer.finish(summary | {"seconds": round(time.monotonic() - started, 2)})
            return conclude(run, settings, baseline, record_labels=settings.random_labels)


def estimate_evaluation(data: Any, settings: EvalSettings) -> Estimate:
    with planned(data, settings) as (plan, cache):
        return engine.estimate(plan, Dispatcher(plan.judge, cache))


def default_folder(name: str, identity: str) -> Path:
    """The same command finds its folder again, and no other run takes it."""
    stem = re.sub(r"[^\w-]+", "-", Path(name).stem)[:60]
    return RUNS_FOLDER / f"{stem}-{identity[:8]}"


@contextmanager
def planned(data: Any, settings: EvalSettings) -> Iterator[tuple[Plan, Cache]]:
    source = open_source(data, settings)
    if "judge" not in settings.model_fields_set and _has_only_annotations(source):
        settings = settings.model_copy(update={"judge": "annotations"})
    with Cache(settings.cache_folder) as cache, closing(build_judge(settings, cache)) as judge:
        yield make_plan(source, settings, judge), cache


def _has_only_annotations(source: Source) -> bool:
    """Then the default judge would have nothing to look at."""
    records = [entry.record for entry in islice(source.entries(), 100) if entry.record]
    has_labels = any(record.detected_objects or record.image_regions for record in records)
    return has_labels and not any(record.images or record.evidence for record in records)


def _summary(plan: Plan, tally: Tally, dispatcher: Dispatcher) -> Json:
    settings, tallied = plan.settings, tally.summary()
    notices = [*plan.source.notices, *dispatcher.notices(), *plan.judge.notices()]
    if repeats := plan.survey.repeated_ids:
        notices.append(f"{repeats:,} records repeat the id of an earlier one. All were kept.")
    return {
        "kind": "eval",
        "source": plan.source.name,
        "sample": plan.survey.sample and {"limit": settings.limit, "seed": settings.seed},
        "cluster_by": settings.cluster_by,
        "signature": plan.signature,
        **tallied,
        "left_out": plan.left_out,
        "lower_is_better": [name for name, traits in plan.traits.items() if traits.lower_is_better],
        "gates": check_gates(tallied["metrics"], plan.floors, settings.min_coverage),
        "trust": tally.trust(plan.judge),
        "usage": plan.judge.usage(),
        "notices": notices + tallied["notices"],
    }
