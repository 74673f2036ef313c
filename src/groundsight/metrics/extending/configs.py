"""Builds a metric's config from `_target_` and parameters, and nothing that is not one."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.metrics.base import BaseMetricConfig, FunctionMetric

TARGET = "_target_"
_HOST = "autorag_research"
_STAND_IN = "groundsight.compat.autorag_research"
_STAND_IN_MODULES = (
    "", ".config", ".schema", ".util", ".evaluation", ".evaluation.metrics",
    ".evaluation.metrics.util",
)  # fmt: skip


def config_from(values: Mapping[str, Any]) -> Any:
    parameters = dict(values)
    if not isinstance(target := parameters.pop(TARGET, None), str):
        raise InputError(f"`{TARGET}` must name a metric's config class")
    if nested := next((name for name, it in parameters.items() if _holds_target(it)), None):
        raise InputError(f"parameter {nested!r} has a `{TARGET}`; only the metric may have one")
    return configured(resolve_target(target), parameters, target)


def resolve_target(target: str) -> Any:
    """Importing runs code, so modules that cannot hold a metric are refused unimported."""
    parts = target.replace(":", ".").split(".")
    is_path = all(part.isidentifier() and not part.startswith("__") for part in parts)
    if not is_path or parts[0] in sys.stdlib_module_names:
        raise _no_config(target)
    _stand_in_for_host()
    # With a colon, the module's own import error is reported, not a missing attribute.
    return resolve_name(target if ":" in target else ":".join(target.rsplit(".", 1)))


def configured(thing: Any, parameters: Mapping[str, Any], target: str) -> Any:
    """`thing` is a config class, or a function under `@metric`."""
    if isinstance(thing, FunctionMetric):
        kwargs = dict(parameters)
        description = kwargs.pop("description", thing.description)
        _check_names(kwargs, thing.function, skip=1)
        return replace(thing, description=description, kwargs={**thing.kwargs, **kwargs})
    if not (isinstance(thing, type) and issubclass(thing, config_bases())):
        raise _no_config(target)
    if issubclass(thing, FunctionMetric):  # its `function` field would call anything
        raise _no_config(target)
    _check_names(parameters, thing)
    return thing(**parameters)


def config_bases() -> tuple[type, ...]:
    """Ours, and AutoRAG-Research's if a plugin has imported it."""
    host = sys.modules.get(f"{_HOST}.config")
    return BaseMetricConfig, getattr(host, "BaseMetricConfig", BaseMetricConfig)


def _check_names(parameters: Mapping[str, Any], taker: Any, skip: int = 0) -> None:
    taken = list(inspect.signature(taker).parameters.values())[skip:]
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken):
        return
    names = [parameter.name for parameter in taken]
    for name in parameters:
        if name not in names:
            raise InputError(unknown_name("parameter", str(name), [*names, "description"]))


def _holds_target(value: Any) -> bool:
    # By identity, since YAML's anchors can make a value hold itself.
    pending, seen = [value], set()
    while pending:
        item = pending.pop()
        if isinstance(item, dict | list) and id(item) not in seen:
            if isinstance(item, dict) and TARGET in item:
                return True
            seen.add(id(item))
            pending += item.values() if isinstance(item, dict) else item
    return False


def _no_config(target: str) -> InputError:
    return InputError(
        f"`{TARGET}` {shorten(target)!r} is neither a metric's config class nor a function under "
        "@metric, so it was not called"
    )


def _stand_in_for_host() -> None:
    """Lets a plugin for AutoRAG-Research be imported unchanged where that is not installed."""
    if _HOST not in sys.modules and find_spec(_HOST) is None:
        sys.modules.update({_HOST + it: import_module(_STAND_IN + it) for it in _STAND_IN_MODULES})
