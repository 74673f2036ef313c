"""An audit from end to end: a model and settings in, a run folder out."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundsight.audit import summary as parts
from groundsight.audit.asking import Asker
from groundsight.audit.cases import Outcome, Trial
from groundsight.audit.gates import audit_gates, metric_names, refuse_idle_gates
from groundsight.audit.grading.grader import Grader
from groundsight.audit.logs import logging_as_set
from groundsight.audit.parties import judge_settings, open_audited, provider_and_model
from groundsight.audit.plan import Plan, make_plan
from groundsight.audit.results import lines_of
from groundsight.audit.scenario import SCENARIOS, Scenario, as_outcome, failing_its_case
from groundsight.audit.scoring import WEIGHTS, score_interval
from groundsight.cache import Cache
from groundsight.core.errors import InputError, RecordError, RunStopped
from groundsight.core.estimate import Estimate
from groundsight.core.files import spare_code_and_pictures, spare_inputs
from groundsight.core.results import Summary
from groundsight.core.strict_json import Json, digest
from groundsight.core.version import __version__
from groundsight.judges.base import Judge
from groundsight.judges.catalogue import JUDGES, build_judge
from groundsight.models import ChatModel, shared_budget
from groundsight.models.backends import BACKENDS
from groundsight.run.comparing.baseline import open_baseline
from groundsight.run.conclusion import conclude
from groundsight.run.progress import progress
from groundsight.run.scoring.tally import Tally
from groundsight.run.storage.folder import Run
from groundsight.run.storage.writer import RunWriter
from groundsight.settings.audit import AuditSettings

DEFAULT_FOLDER = Path("lookagain_results")
_CALLS_BEFORE_GIVING_UP = 64
log = logging.getLogger(__name__)


def run_audit(
    data: Any, settings: AuditSettings, judge: Judge | None, publish: Callable[[Run], object]
) -> Run:
    """`data` is as for `open_suite`. A `judge` takes the place of the one in the settings.

    `publish` writes the reports. Until it has, the audit can be resumed.
    """
    with logging_as_set(settings), shared_budget(settings.max_cost):
        plan, path = make_plan(data, settings), settings.out or DEFAULT_FOLDER
        refuse_idle_gates(settings, plan.scenarios)
        baseline = open_baseline(settings, path, metric_names(plan.scenarios), "audit")
        spare_inputs([settings.junit, settings.markdown], plan.suite.files)
        spare_code_and_pictures([settings.junit, settings.markdown])
        with (
            Cache(settings.cache_folder) as cache,
            open_audited(settings, cache) as model,
            closing(judge or build_judge(judge_settings(settings), cache)) as grading_judge,
            _Audit(plan, model, grading_judge, cache).written(path) as run,
        ):
            publish(conclude(run, settings, baseline))
            return run


def estimate_audit(data: Any, settings: AuditSettings) -> tuple[Estimate, bool]:
    """What the audited model would be asked, and whether the count of calls is exact."""
    plan = make_plan(data, settings)
    refuse_idle_gates(settings, plan.scenarios)
    with Cache(settings.cache_folder) as cache, open_audited(settings, cache) as model:
        build_judge(judge_settings(settings), cache).close()
        estimate, follow_ups = Asker(model, plan.scenarios).estimate(plan.cases())
    caveats = [f"{follow_ups:,} of them are made only if an earlier reply calls for it."]
    estimate = replace(estimate, caveats=(*caveats[: bool(follow_ups)], *estimate.caveats))
    return estimate, not follow_ups


class _Audit:
    def __init__(self, plan: Plan, model: ChatModel, judge: Judge, cache: Cache) -> None:
        self._plan, self._settings = plan, plan.settings
        self._model, self._judge, self._cache = model, judge, cache
        self._grader = Grader(plan.settings, judge, cache)

    @contextmanager
    def written(self, path: Path) -> Iterator[Run]:
        tally = Tally()
        identity = digest(self._signature(), self._model.signature(), list(self._plan.scenarios))
        overwrite = self._settings.overwrite or _holds_audit(path)
        inputs = self._plan.suite.files
        with RunWriter(path, identity, self._cache, overwrite=overwrite, inputs=inputs) as writer:
            log.info("Auditing %s on %d cases.", self._model.name, self._plan.size)
            trials = self._ask(path)
            self._model.close()  # a local judge may need its memory
            self._grader.grade(trials)
            scenarios = self._score(trials)
            for record, result in lines_of(trials):
                tally.add(result)
                writer.add(record, result)
            yield writer.finish(self._summary(trials, scenarios, tally))

    def _ask(self, path: Path) -> list[Trial]:
        asker, trials = Asker(self._model, self._plan.scenarios), list[Trial]()
        try:
            with progress(self._plan.size, "cases") as advance:
                for window in asker.trials(self._plan.cases(), path, advance):
                    trials += window
                    scored = _decisive(trials, self._plan)
                    if sum(len(trial.exchanges) for trial in scored) >= _CALLS_BEFORE_GIVING_UP:
                        _stop_if_failing(scored, max(self._settings.max_failed, 0.5))
        except RunStopped as stop:
            raise _with_way_out(stop, trials) from None
        _stop_if_failing(_decisive(trials, self._plan), self._settings.max_failed)
        return trials

    def _score(self, trials: Sequence[Trial]) -> Json:
        by_scenario = defaultdict(list)
        for trial in trials:
            by_scenario[trial.case.scenario].append(trial)
            trial.outcome = _outcome(trial, self._plan.scenarios[trial.case.scenario])
        if not trials:
            raise InputError(f"{self._plan.suite.name} gives no cases for these scenarios")
        summaries = {}
        for name, own in by_scenario.items():
            if name in WEIGHTS:
                _stop_if_mostly_errors(name, own)
            scenario = self._plan.scenarios[name]
            try:
                with failing_its_case(name):
                    figures = dict(scenario.conclude(own))
            except RecordError as error:
                figures = {"notice": f"Some figures are missing, as {error}"}
            summaries[name] = parts.scenario_summary(name, scenario, own, figures)
            failed = summaries[name]["failed"]
            log.debug("%s: %d of %d cases failed", name, failed, len(own))
        return summaries

    def _summary(self, trials: Sequence[Trial], scenarios: Json, tally: Tally) -> Summary:
        provider, name = provider_and_model(self._settings)
        source = f"{name} on {self._plan.suite.name}"
        tallied = tally.summary("audit", source, self._signature(), self._judge)
        order = [name for name in metric_names(scenarios) if name in tallied["metrics"]]
        metrics = {name: tallied["metrics"][name] for name in order}
        if "score" in metrics:
            interval = score_interval(metrics)
            metrics["score"] |= {"mean": interval.value, "low": interval.low, "high": interval.high}
        was_judged = any(it.judged for trial in trials for it in trial.exchanges)
        audit = {
            "model": {"provider": provider, "name": name, "signature": self._model.signature()},
            "judge": self._judge.signature() if was_judged else None,
            **parts.verdict(metrics, trials),
            "scenarios": scenarios,
        }
        log.debug("The score is %s.", audit["score"])
        none_made = [name for name in self._plan.scenarios if name not in scenarios]
        others = (self._model.notices(), self._judge.notices(), self._grader.notices)
        return {
            **tallied,
            "metrics": metrics,
            "left_out": self._plan.left_out | dict.fromkeys(none_made, "no case has references"),
            "gates": audit_gates(tallied | {"metrics": metrics}, self._settings),
            "usage": {**self._model.usage(), "judge": self._judge.usage()},
            "notices": [
                *parts.notices(audit, trials),
                *self._plan.suite.notices,
                *(notice for notices in others for notice in notices),
                *tallied["notices"],
            ],
            "audit": audit,
        }

    def _signature(self) -> Json:
        """The audited model is no part of it, since that is what audits are compared for."""
        judge = judge_settings(self._settings).judge
        provider, _ = provider_and_model(self._settings)
        plugins = SCENARIOS.versions(self._plan.scenarios) | BACKENDS.versions([provider])
        plugins |= JUDGES.versions([str(judge).partition(":")[0]])
        return {
            "version": __version__,
            "judge": {"name": judge if isinstance(judge, str) else "python"},
            "suite": self._plan.suite.signature(),
            "settings": self._settings.model_dump(include={"embedding", "similarity_threshold"}),
            **({"plugins": plugins} if plugins else {}),
        }


def _holds_audit(path: Path) -> bool:
    """lookagain replaced its reports on each run, and its users' scripts count on that."""
    with suppress(InputError):
        return bool(Run(path).summary.get("kind") == "audit")
    return False


def _decisive(trials: Sequence[Trial], plan: Plan) -> list[Trial]:
    """A server that takes one picture a request fails some scenarios, but none of the four."""
    has_score = bool(WEIGHTS.keys() & plan.scenarios.keys())
    return [trial for trial in trials if trial.case.scenario in WEIGHTS or not has_score]


def _with_way_out(stop: RunStopped, trials: Sequence[Trial]) -> RunStopped:
    """The scored scenarios come first, so a stop after them need not cost the score."""
    reached = dict.fromkeys(trial.case.scenario for trial in trials)
    done = [name for name in reached if name in WEIGHTS]
    if not done or reached.keys() <= WEIGHTS.keys():
        return stop
    return RunStopped(f"{stop}; the score needs only --scenarios {','.join(done)}")


def _stop_if_failing(trials: Sequence[Trial], most: float) -> None:
    exchanges = [exchange for trial in trials for exchange in trial.exchanges]
    errors = [exchange.error for exchange in exchanges if exchange.error]
    if len(errors) > most * len(exchanges):
        raise RunStopped(
            f"{len(errors):,} of {len(exchanges):,} calls failed, too many for a score; "
            f"the first: {errors[0]}"
        )


def _stop_if_mostly_errors(name: str, trials: Sequence[Trial]) -> None:
    failed = [trial for trial in trials if trial.errors]
    if 2 * len(failed) > len(trials):
        raise RunStopped(
            f"{len(failed):,} of the {len(trials):,} cases of {name} could not be graded, too "
            f"many for a score; the first: {failed[0].errors[0]}"
        )


def _outcome(trial: Trial, scenario: Scenario) -> Outcome:
    if not trial.errors:
        try:
            with failing_its_case(trial.case.scenario):
                return as_outcome(scenario.score(trial.exchanges))
        except RecordError as error:
            trial.case = replace(trial.case, error=str(error))
    return Outcome(None, _kind_of_error(trial))


def _kind_of_error(trial: Trial) -> str:
    if trial.case.error:
        return "record_error"
    return "judge_error" if any(it.judged and it.error for it in trial.exchanges) else "call_error"
