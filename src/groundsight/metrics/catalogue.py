"""Finds metrics by name."""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from typing import Any

import groundsight.metrics
from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.metrics.base import BaseMetricConfig, FunctionMetric
from groundsight.plugins import Registry

_FIRST = ("faithfulness", "citations")


@cache
def registry() -> Registry[BaseMetricConfig]:
    """Every metric that a module of this package defines, in the order that reports show them."""
    families = [module.name for module in pkgutil.iter_modules(groundsight.metrics.__path__)]
    targets: dict[str, str] = {}
    for family in dict.fromkeys([*_FIRST, *families]):
        module = importlib.import_module(f"groundsight.metrics.{family}")
        for attribute, value in vars(module).items():
            if isinstance(value, FunctionMetric):
                targets.setdefault(value.name, f"{module.__name__}:{attribute}")
    return Registry("metric", targets)


def load_metric(name: str) -> BaseMetricConfig:
    return registry().load(name)


def built_in_metrics() -> dict[str, BaseMetricConfig]:
    return {name: load_metric(name) for name in registry().names()}


every_metric = built_in_metrics


def find_metrics(wanted: Iterable[Any], default_k: int) -> dict[str, BaseMetricConfig]:
    """Takes names, such as `ndcg@10`, and configs. Keys are the names that results use."""
    found = [_find(item, default_k) for item in wanted]
    return {config.get_metric_name(): config for config in found}


def _find(wanted: Any, default_k: int) -> BaseMetricConfig:
    if isinstance(wanted, BaseMetricConfig):
        return wanted
    if not isinstance(wanted, str):
        raise InputError(f"{shorten(repr(wanted))} is neither a metric nor a metric's name")
    name, at, k = wanted.partition("@")
    names = registry().names()
    name = name if name in names else name.lower()
    if name not in names:
        raise InputError(f"{unknown_name('metric', name, names)}")
    config = registry().load(name)
    if not isinstance(config, FunctionMetric) or not config.cutoff:
        if at:
            raise InputError(f"metric {name!r} takes no @k")
        return config
    if at and not (k.isascii() and k.isdigit() and len(k) < 10 and int(k) > 0):
        raise InputError(f"metric {shorten(wanted)!r}: k must be a whole number from 1")
    return config.at(int(k or default_k)) if at or config.cutoff == "required" else config
