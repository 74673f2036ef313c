"""Decides what a run will compute, and refuses one that cannot work, before any work is done."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from groundsight.core.check import Kind, Modality
from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.core.strict_json import digest
from groundsight.core.version import __version__
from groundsight.judges.base import Judge
from groundsight.judges.catalogue import JUDGES
from groundsight.metrics.base import MetricType, Traits
from groundsight.metrics.catalogue import (
    Metric,
    built_in_metrics,
    find_metrics,
    registry,
    with_cutoff,
)
from groundsight.models.backends import BACKENDS
from groundsight.readers.formats import READERS
from groundsight.readers.source import Source
from groundsight.run.scoring.survey import Survey, survey_records
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.scoring import ScoringSettings


@dataclass(frozen=True)
class Plan:
    source: Source
    settings: EvalSettings
    survey: Survey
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
    def needs_pictures(self) -> bool:
        if any(traits.sees_pictures for traits in self.traits.values()):
            return True
        kinds = {kind for traits in self.traits.values() for kind in traits.kinds}
        return (
            bool(kinds & {Kind.SUPPORT, Kind.RELEVANCE}) and Modality.IMAGE in self.judge.modalities
        )

    @cached_property
    def signature(self) -> dict[str, Any]:
        """Two runs' numbers are comparable when their signatures are equal."""
        scoring = ScoringSettings.own_fields()
        is_judged = any(metric.may_ask_judge for metric in self.metrics.values())
        plugins = self._plugins(is_judged)
        return {
            "version": __version__,
            "judge": self.judge.signature() if is_judged else None,
            "settings": self.settings.model_dump(mode="json", include=scoring | {"claims"}),
            **({"plugins": plugins} if plugins else {}),
        }

    def _plugins(self, is_judged: bool) -> dict[str, Any]:
        judges = [str(self.settings.judge).strip().partition(":")[0]] if is_judged else []
        suffixes = [it[1:].lower() for file in self.source.files for it in file.suffixes[-2:]]
        versions = {f"metric {name}": it.version for name, it in self.metrics.items() if it.version}
        return {
            **versions,
            **JUDGES.versions(judges),
            **BACKENDS.versions(judges),
            **READERS.versions(suffixes),
        }

    @cached_property
    def identity(self) -> str:
        """Equal for two starts of one run: the same records, metrics and signature."""
        metrics = {name: it.version or repr(it.kwargs) for name, it in self.metrics.items()}
        return digest(self.survey.digest, metrics, self.signature, self.settings.cluster_by)


def make_plan(source: Source, settings: EvalSettings, judge: Judge) -> Plan:
    if settings.metrics == []:
        raise InputError("--metrics names no metric")
    named, floors = _named(settings)
    optional = {} if settings.metrics else _defaults(settings)
    for name, config in named.items():
        if reason := _beyond_judge(config.get_traits(), judge):
            raise InputError(f"metric {name!r} cannot be computed: {reason}")
    conditions = [when for config in optional.values() for when in config.get_traits().when]
    survey = survey_records(source, settings, conditions)
    if settings.cluster_by and settings.cluster_by not in survey.tags:
        hint = unknown_name("tag", settings.cluster_by, survey.tags)
        raise InputError(f"--cluster-by: {hint if survey.tags else 'no record has tags'}")

    left_out = {
        name: reason
        for name, config in optional.items()
        if name not in named and (reason := _why_left_out(config.get_traits(), survey, judge))
    }
    metrics = {name: config for name, config in (optional | named).items() if name not in left_out}
    if all(_missing_field(config.get_traits(), survey) for config in metrics.values()):
        raise InputError(_nothing_to_compute(source, survey, metrics))
    for name in metrics.keys() - named.keys():
        registry().find(name.partition("@")[0])  # raises if a plugin has taken the name too
    if "faithfulness" in metrics:
        metrics.setdefault("answer_rate", registry().built_in("answer_rate"))
    return Plan(source, settings, survey, metrics, left_out, judge, floors)


def _named(settings: EvalSettings) -> tuple[dict[str, Metric], dict[str, float]]:
    """The metrics that `--metrics` or a gate names, and the gates' limits."""
    named = find_metrics(settings.metrics or (), settings.k, settings.config_path)
    floors = {}
    for wanted, least in settings.fail_under.items():
        if (name := wanted) not in named:
            [(name, gated)] = find_metrics([wanted], settings.k, settings.config_path).items()
            named.setdefault(name, gated)
        floors[name] = least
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
    return f"this judge does not check {missing[0]}" if missing else None


def _nothing_to_compute(source: Source, survey: Survey, metrics: dict[str, Metric]) -> str:
    reasons = [_missing_field(config.get_traits(), survey) for config in metrics.values()]
    reason = reasons[0] if reasons else "no record has `answer`, or `evidence` with `relevant`"
    found = shorten(", ".join(sorted(survey.fields)), 200) or "none"
    hint = "" if "answer" in survey.fields else "; --map answer=COLUMN names the answers' column"
    return f"{source.name}: nothing to compute, as {reason} (fields found: {found}){hint}"
