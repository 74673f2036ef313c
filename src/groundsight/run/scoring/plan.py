"""Decides what a run will compute, and refuses one that cannot work, before any work is done."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from groundsight.core.check import WITH_EVIDENCE, Kind, Modality
from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.core.strict_json import Json, digest
from groundsight.core.version import __version__
from groundsight.judges.base import Judge
from groundsight.judges.catalogue import JUDGES
from groundsight.metrics.base import MetricType, Traits
from groundsight.metrics.catalogue import (
    Metric,
    built_in_metrics,
    find_metrics,
    own_files,
    registry,
    with_cutoff,
)
from groundsight.metrics.criteria import criterion_metric
from groundsight.models.backends import BACKENDS
from groundsight.readers.formats import READERS
from groundsight.readers.source import Source
from groundsight.run.scoring.survey import Survey, survey_records
from groundsight.settings.base import Settings
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.scoring import ScoringSettings


@dataclass(frozen=True)
class Plan:
    settings: EvalSettings
    metrics: dict[str, Metric]
    left_out: dict[str, str]
    judge: Judge
    floors: dict[str, float]
    """The gates of `--fail-under`, by the names that results use."""

    @cached_property
    def traits(self) -> dict[str, Traits]:
        return {name: config.get_traits() for name, config in self.metrics.items()}

    @cached_property
    def reads_answers(self) -> bool:
        return any(config.metric_type == MetricType.GENERATION for config in self.metrics.values())

    @cached_property
    def judges_support(self) -> bool:
        """Whether answers are checked against their evidence, and so failed ones get a cause."""
        return any(
            Kind.SUPPORT in it.kinds and "answer" in it.fields for it in self.traits.values()
        )

    @cached_property
    def needs_pictures(self) -> bool:
        if any(traits.sees_pictures for traits in self.traits.values()):
            return True
        kinds = {kind for traits in self.traits.values() for kind in traits.kinds}
        return bool(kinds & WITH_EVIDENCE) and Modality.IMAGE in self.judge.modalities

    def signature(self, files: Iterable[Path]) -> Json:
        """Two runs' numbers are comparable when their signatures are equal."""
        scoring = ScoringSettings.own_fields()
        is_judged = any(metric.may_ask_judge for metric in self.metrics.values())
        judges = [str(self.settings.judge).strip().partition(":")[0]] if is_judged else []
        suffixes = [it[1:].lower() for file in files for it in file.suffixes[-2:]]
        plugins = {
            **{f"metric {name}": it.version for name, it in self.metrics.items() if it.version},
            **JUDGES.versions(judges),
            **BACKENDS.versions(judges),
            **READERS.versions(suffixes),
        }
        return {
            "version": __version__,
            "judge": self.judge.signature() if is_judged else None,
            "settings": self.settings.model_dump(mode="json", include=scoring | {"claims"}),
            **({"plugins": plugins} if plugins else {}),
        }

    def identity(self, source: Source, survey: Survey) -> str:
        """Equal for two starts of one run: the same records, metrics and signature."""
        metrics = {name: it.version or repr(it.kwargs) for name, it in self.metrics.items()}
        return digest(
            survey.digest, metrics, self.signature(source.files), self.settings.cluster_by
        )


class Planner:
    """Loads the metrics once, and chooses among them for each set of records."""

    def __init__(self, settings: EvalSettings, judge: Judge) -> None:
        if settings.metrics == []:
            raise InputError("--metrics names no metric")
        self._settings, self._judge = settings, judge
        self._named, self._floors = _named(settings)
        self._optional = {} if settings.metrics else _defaults(settings)
        for name, config in self._named.items():
            if reason := _beyond_judge(config.get_traits(), judge):
                raise InputError(f"metric {name!r} cannot be computed: {reason}")

    def survey(self, source: Source) -> Survey:
        conditions = [when for it in self._optional.values() for when in it.get_traits().when]
        return survey_records(source, self._settings, conditions)

    def plan(self, survey: Survey) -> Plan:
        left_out = {
            name: reason
            for name, config in self._optional.items()
            if name not in self._named
            and (reason := _why_left_out(config.get_traits(), survey, self._judge))
        }
        offered = self._optional | self._named
        metrics = {name: config for name, config in offered.items() if name not in left_out}
        if not metrics and not survey.readable:  # so that each record says why it has no score
            metrics = {"faithfulness": registry().built_in("faithfulness")}
        for name in metrics.keys() - self._named.keys():
            registry().find(name.partition("@")[0])  # raises if a plugin has taken the name too
        if "faithfulness" in metrics:
            metrics.setdefault("answer_rate", registry().built_in("answer_rate"))
        return Plan(self._settings, metrics, left_out, self._judge, self._floors)


def needs_no_judge(settings: EvalSettings) -> bool:
    """Whether only built-in metrics of rankings can run, and nothing was said about a judge."""
    judging = JudgeSettings.model_fields.keys() - Settings.model_fields.keys()
    if settings.model_fields_set & (judging | {"ray", "system", "criterion"}):
        return False
    named = [*(settings.metrics or ()), *settings.fail_under]
    known = built_in_metrics()
    found = [known.get(it.partition("@")[0]) if isinstance(it, str) else None for it in named]
    are_rankings = all(
        it and it.metric_type == MetricType.RETRIEVAL and not it.may_ask_judge for it in found
    )
    own = own_files(settings.config_path)
    return bool(settings.metrics or settings.qrels) and are_rankings and not own


def refuse_unusable(source: Source, survey: Survey, plan: Plan) -> None:
    """Stops a run whose records could give it nothing."""
    if not survey.count:
        raise InputError(f"{source.name} holds no records")
    if not survey.readable:
        raise InputError(f"no record could be read; the first problem is {survey.first_error}")
    if (tag := plan.settings.cluster_by) and tag not in survey.tags:
        hint = unknown_name("tag", tag, survey.tags)
        raise InputError(f"--cluster-by: {hint if survey.tags else 'no record has tags'}")
    if not plan.settings.system and all(
        _missing_field(traits, survey) for traits in plan.traits.values()
    ):
        raise InputError(_nothing_to_compute(source, survey, plan.metrics))


def _named(settings: EvalSettings) -> tuple[dict[str, Metric], dict[str, float]]:
    """The metrics that `--metrics` or a gate names, and the gates' limits."""
    listed = settings.metrics or ()
    others = [it for it in listed if not (isinstance(it, str) and it in settings.criterion)]
    named = find_metrics(others, settings.k, settings.config_path)
    for name, text in settings.criterion.items():
        named[name] = criterion_metric(name, text)
    floors: dict[str, float] = {}
    for wanted, least in settings.fail_under.items():
        if (name := wanted) not in named:
            [(name, gated)] = find_metrics([wanted], settings.k, settings.config_path).items()
            named.setdefault(name, gated)
        if floors.setdefault(name, least) != least:
            raise InputError(f"--fail-under: {name} is given twice; keep one")
    return named, floors


def _defaults(settings: EvalSettings) -> dict[str, Metric]:
    everything = (with_cutoff(metric, settings.k) for metric in built_in_metrics().values())
    return {metric.name: metric for metric in everything if metric.traits.by_default}


def _why_left_out(traits: Traits, survey: Survey, judge: Judge) -> str | None:
    unmet = (when.otherwise for when in traits.when if when not in survey.conditions)
    return _missing_field(traits, survey) or next(unmet, None) or _beyond_judge(traits, judge)


def _missing_field(traits: Traits, survey: Survey) -> str | None:
    for field in traits.fields:
        if not any(name in survey.fields for name in field.split("|")):
            return f"no record has `{field.replace('|', '` or `')}`"
    return None


def _beyond_judge(traits: Traits, judge: Judge) -> str | None:
    missing = [kind for kind in traits.kinds if kind not in judge.kinds]
    if Kind.CRITERION in missing:
        return "a criterion needs a chat model as the judge, such as --judge openai:MODEL"
    return f"this judge does not check {missing[0]}" if missing else None


def _nothing_to_compute(source: Source, survey: Survey, metrics: dict[str, Metric]) -> str:
    reasons = [_missing_field(config.get_traits(), survey) for config in metrics.values()]
    reason = reasons[0] if reasons else "no record has `answer`, or `evidence` with `relevant`"
    found = shorten(", ".join(sorted(survey.fields)), 200) or "none"
    hint = "" if "answer" in survey.fields else "; --map answer=COLUMN names the answers' column"
    return f"{source.name}: nothing to compute, as {reason} (fields found: {found}){hint}"
