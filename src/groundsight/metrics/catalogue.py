"""Finds metrics by name: built in, installed, or in the user's own files."""

import importlib
import inspect
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.metrics.base import FunctionMetric, Traits
from groundsight.metrics.extending import configs
from groundsight.metrics.extending.adopting import adopt
from groundsight.plugins import Registry
from groundsight.plugins.installed import BUILT_IN, Offer, yaml_files
from groundsight.plugins.registry import blaming
from groundsight.plugins.user_functions import load_function
from groundsight.settings.files import read_settings_file

Metric = FunctionMetric[Any]
CONFIG_PATH = Path("configs")
_FAMILIES = (
    "faithfulness", "citations", "utilisation", "correctness", "informativeness", "reasoning",
    "fidelity", "alce", "trust_align", "lexical", "fluency", "retrieval", "context",
    "diversity",
)  # fmt: skip
"""The modules that define metrics, in the order that reports show them."""
_OWN_FUNCTION = "python:"
log = logging.getLogger(__name__)


class _Metrics(Registry[Metric]):
    def _resolve(self, offer: Offer) -> Metric:
        return _built(offer, {})


@cache
def registry() -> Registry[Metric]:
    targets: dict[str, str] = {}
    for family in _FAMILIES:
        module = importlib.import_module(f"groundsight.metrics.{family}")
        for attribute, value in vars(module).items():
            if isinstance(value, FunctionMetric) and value.function.__module__ == module.__name__:
                targets[value.name] = f"{module.__name__}:{attribute}"
    return _Metrics("metric", targets)


def built_in_metrics() -> dict[str, Metric]:
    """No plugin is imported for these, so none can break a run that does not name it."""
    return {name: registry().built_in(name) for name in registry().built_in_names()}


def every_metric(config_path: Path = CONFIG_PATH) -> dict[str, Metric]:
    """All that can be loaded."""
    found = {}
    for name in dict.fromkeys([*registry().names(), *own_files(config_path)]):
        with suppress(InputError):
            found[name] = load_metric(name, config_path)
    return found


def own_files(config_path: Path) -> dict[str, list[Offer]]:
    """The user's YAML files by name. One stands in for an installed file of its name."""
    found: dict[str, list[Offer]] = {}
    for file in yaml_files(config_path / "metrics"):
        found.setdefault(file.stem, []).append(Offer(file.stem, file, str(file)))
    return found


def load_metric(name: str, config_path: Path = CONFIG_PATH) -> Metric:
    return registry().open(_offer(name, config_path))


def find_metrics(
    wanted: Iterable[Any], default_k: int, config_path: Path = CONFIG_PATH
) -> dict[str, Metric]:
    """Takes names, such as `ndcg@10`, configs and functions. Keys are the results' names."""
    found: dict[str, Metric] = {}
    for item in wanted:
        metric = _find(item, default_k, config_path)
        first = found.setdefault(metric.name, metric)
        if _identity(first) != _identity(metric):
            sources = " and ".join(_place(it) for it in (first, metric))
            raise InputError(f"two different metrics are named {metric.name!r}: {sources}")
    return found


def with_cutoff(metric: Metric, default_k: int) -> Metric:
    return (
        metric.at(default_k) if metric.cutoff == "required" and "k" not in metric.kwargs else metric
    )


def _identity(metric: Metric) -> object:
    return metric.version, getattr(metric.function, "__code__", None)


def _place(metric: Metric) -> str:
    code = getattr(metric.function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else metric.traits.source


def _find(wanted: Any, default_k: int, config_path: Path) -> Metric:
    if isinstance(wanted, Mapping):
        return _as_named(*_described(wanted, config_path), default_k)
    if not isinstance(wanted, str):
        return with_cutoff(_given(wanted), default_k)
    if wanted.startswith(_OWN_FUNCTION):
        return with_cutoff(_given(load_function(wanted.removeprefix(_OWN_FUNCTION))), default_k)
    return _as_named(load_metric(wanted.partition("@")[0], config_path), wanted, default_k)


def _as_named(metric: Metric, wanted: str, default_k: int) -> Metric:
    _, at, k = wanted.partition("@")
    if not at:
        return with_cutoff(metric, default_k)
    if not metric.cutoff:
        raise InputError(f"metric {metric.name!r} takes no @k")
    if not (k.isascii() and k.isdigit() and len(k) < 10 and int(k) > 0):
        raise InputError(f"metric {shorten(wanted)!r}: k must be a whole number from 1")
    return metric.at(int(k))


def _offer(name: str, config_path: Path) -> Offer:
    files = own_files(config_path)
    names = [*registry().names(), *files]
    name = name if name in names else name.lower()
    if name not in names:
        raise InputError(unknown_name("metric", name, names))
    offer = registry().find(name) if name in registry().names() else files[name][0]
    if offer.origin == BUILT_IN:
        # An AutoRAG-Research project has files named `map` and `mrr`, with other formulas.
        for file in files.get(name, ()):
            log.warning(
                "%s is not used, since %s is built in. Rename it to use it.", file.origin, name
            )
        return offer
    own, *more = files.get(name, [offer])
    if more:
        raise InputError(f"metric {name!r} is defined by both {own.target} and {more[0].target}")
    return replace(own, package=offer.package)


def _built(offer: Offer, parameters: Mapping[str, Any]) -> Metric:
    if isinstance(offer.target, Path):
        values = read_settings_file(offer.target) | dict(parameters)
        return adopt(configs.config_from(values), offer)
    thing = configs.resolve_target(offer.target)
    return adopt(configs.configured(thing, parameters, offer.target), offer)


def _described(entry: Mapping[str, Any], config_path: Path) -> tuple[Metric, str]:
    """An experiment file's `name: {parameters}`, with or without a `_target_` among them."""
    wanted, parameters = next(iter(entry.items()), ("", None))
    if len(entry) != 1 or not isinstance(wanted, str) or not isinstance(parameters, Mapping):
        raise InputError(f"write a metric as NAME or as NAME: {{parameters}}, not {_shown(entry)}")
    name = wanted.partition("@")[0]
    is_new = configs.TARGET in parameters
    offer = Offer(name, "", "the settings") if is_new else _offer(name, config_path)
    with blaming("metric", offer):
        built = (
            adopt(configs.config_from(parameters), offer) if is_new else _built(offer, parameters)
        )
    return built, wanted


def _given(thing: Any) -> Metric:
    """A config, or a plain function of a `Case`, from the user's own code."""
    if inspect.isfunction(thing):
        thing = FunctionMetric(thing, thing.__name__, Traits())
    if not isinstance(thing, configs.config_bases()):
        raise InputError(f"{_shown(thing)} is neither a metric nor a metric's name")
    config: Any = thing
    if isinstance(config, FunctionMetric) and _is_built_in(config):
        return config
    offer = Offer(type(config).__name__, "", "your code")
    with blaming("metric", offer):
        return adopt(config, replace(offer, name=str(config.get_metric_name())))


def _is_built_in(metric: Metric) -> bool:
    return str(getattr(metric.function, "__module__", "")).startswith(f"{__package__}.")


def _shown(thing: Any) -> str:
    return shorten(repr(thing))
