"""Reads a config once, whoever wrote it, so that a faulty one fails before any work is done."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

from groundsight.core.errors import InputError
from groundsight.metrics.base import Aggregate, FunctionMetric, MetricType, Traits
from groundsight.metrics.extending.hosting import Hosted
from groundsight.metrics.extending.metric_input import FIELDS
from groundsight.plugins.installed import Offer, Package, installed
from groundsight.plugins.registry import version_of

_HOSTS_FIELDS = {MetricType.RETRIEVAL: ("evidence",), MetricType.GENERATION: ("answer",)}


def adopt(config: Any, offer: Offer) -> FunctionMetric[Any]:
    """The config as a metric that has the offer's name, runs when named, and knows its version."""
    function, parameters = config.get_metric_func(), dict(config.get_metric_kwargs())
    traits = config.get_traits() if hasattr(config, "get_traits") else Traits()
    if isinstance(function, FunctionMetric):
        traits = function.traits if traits == Traits() else traits
        parameters = {**function.kwargs, **parameters}
        function = function.function
    if not callable(function) or not isinstance(traits, Traits):
        raise InputError("`get_metric_func` must give a function, and `get_traits` a `Traits`")
    version = version_of(offer.package or _package_of(function), inspect.unwrap(function))
    version["parameters"] = _shown(parameters)
    description = config.description or inspect.getdoc(function) or ""
    metric_type = MetricType(getattr(config.metric_type, "value", config.metric_type))
    if not isinstance(config, FunctionMetric) and (form := _form(config, function)) != "case":
        hosted = Hosted(function, parameters, takes_batches=form == "batch")
        function, parameters = hosted, {}
        traits = replace(traits, fields=traits.fields or _HOSTS_FIELDS[metric_type])
        if _is_for_host(config) and config.get_compute_granularity() == "dataset":
            function = hosted.fields
            traits = replace(traits, aggregate=Aggregate(hosted.over_data_set, resample=False))
    return FunctionMetric(
        function,
        offer.name,
        replace(traits, by_default=False, source=traits.source or offer.origin),
        config.cutoff if isinstance(config, FunctionMetric) else None,
        parameters,
        version,
        description=" ".join(str(description).split()),
        metric_type=metric_type,
    )


def _package_of(function: Callable[..., Any]) -> Package | None:
    """A user's own YAML file can name an installed plugin's config."""
    module = str(getattr(function, "__module__", "")).partition(".")[0]
    packages = (offer.package for offer in installed("metric") if offer.package)
    return next((package for package in packages if package.module == module), None)


def _form(config: Any, function: Callable[..., Any]) -> Literal["case", "batch", "keywords"]:
    """What the function takes, going by its first parameter and then by its config's base."""
    first = next(iter(inspect.signature(function).parameters.values()), None)
    if first is None or first.kind in (first.VAR_KEYWORD, first.KEYWORD_ONLY):
        return "keywords"
    if first.name in FIELDS or first.name in config.get_metric_kwargs():
        return "keywords"
    if first.name == "case" or str(first.annotation).rstrip("'>").endswith("Case"):
        return "case"
    if "input" in f"{first.name} {first.annotation}".lower():
        return "batch"
    if first.default is not first.empty:
        return "keywords"
    return "batch" if _is_for_host(config) else "case"


def _is_for_host(config: Any) -> bool:
    return hasattr(config, "get_compute_granularity")


def _shown(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as a signature may hold them: no secrets, and no addresses of objects."""
    return {name: _plain(value) for name, value in parameters.items() if not _is_secret(name)}


def _is_secret(name: object) -> bool:
    return str(name).lower().endswith(("api_key", "apikey", "_token", "secret", "password"))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _shown({str(name): item for name, item in value.items()})
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, str | int | None):
        return value
    return type(value).__name__ if " at 0x" in repr(value) else repr(value)
