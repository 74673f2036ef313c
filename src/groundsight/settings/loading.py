"""Fills a settings model from flags, then the environment, then a file."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.core.files import spare_inputs
from groundsight.settings.base import Model, Settings
from groundsight.settings.files import read_settings_file
from groundsight.settings.gates import GateSettings

PREFIX = "GROUNDSIGHT_"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Given:
    value: Any
    place: str
    """Where it was written, for error messages."""
    folder: Path | None = None
    """What a relative path in it starts from."""


Layer = Mapping[str, Given]


def load_settings(
    model: type[Model], given: Mapping[str, Any], config: str | os.PathLike[str] | None = None
) -> Model:
    """`given` holds flags or Python keywords; a None among them means "not given"."""
    config = config or os.environ.get(f"{PREFIX}CONFIG")
    layers = [from_arguments(model, given), from_environment(model)]
    if config:
        layers.append(from_file(model, read_settings_file(Path(config)), Path(config)))
    warn_of_replaced_gates(layers)
    settings = merge(model, layers)
    if config:
        spare_inputs((it for _, it in settings if isinstance(it, Path)), [Path(config)])
    return settings


def warn_of_replaced_gates(layers: list[Layer]) -> None:
    for name in sorted(GateSettings.own_fields()):
        given = [layer[name] for layer in layers if name in layer]
        for replaced in given[1:]:
            if replaced.value and replaced.value != given[0].value:
                log.warning(
                    "The gate in %s (%s) was replaced by %s, and is not checked.",
                    replaced.place,
                    shorten(str(replaced.value)),
                    given[0].place,
                )


def from_arguments(model: type[Settings], given: Mapping[str, Any]) -> Layer:
    for name in given:
        if name not in model.model_fields:
            raise InputError(unknown_name("setting", name, model.model_fields))
    return {
        name: Given(value, f"--{name.replace('_', '-')}")
        for name, value in given.items()
        if value is not None
    }


def from_environment(model: type[Settings]) -> Layer:
    variables = {name: PREFIX + name.upper() for name in model.model_fields}
    return {
        name: Given(os.environ[variable], variable)
        for name, variable in variables.items()
        if os.environ.get(variable)
    }


def from_file(model: type[Settings], values: Mapping[str, Any], path: Path) -> Layer:
    layer = {}
    for key, value in model.from_file_keys(values, path).items():
        name = key.strip().lower().replace("-", "_")
        if name not in model.model_fields:
            raise InputError(f"{path}: {unknown_name('setting', key, model.model_fields)}")
        if name in layer and name != "config_path":  # which `from_file_keys` may have added
            raise InputError(f"{path}: {name} is given twice; keep one")
        if value is not None:
            layer[name] = Given(value, f"{path}: {key}", path.parent)
    return layer


def merge(model: type[Model], layers: list[Layer]) -> Model:
    """Each setting comes from the first layer that has it."""
    chosen = {name: given for layer in reversed(layers) for name, given in layer.items()}
    try:
        settings = model(**{name: given.value for name, given in chosen.items()})
    except ValidationError as error:
        raise InputError(_problem(error.errors()[0], chosen)) from None
    anchored = {
        name: given.folder / value.expanduser()
        for name, given in chosen.items()
        if given.folder and isinstance(value := getattr(settings, name), Path)
    }
    return settings.model_copy(update=anchored)


def _problem(error: Any, chosen: Layer) -> str:
    message = str(error["msg"]).removeprefix("Value error, ")
    if not error["loc"]:
        return message
    name = str(error["loc"][0])
    if name not in chosen:
        return f"--{name.replace('_', '-')} is required"
    if error["type"] != "value_error":
        message = message[0].lower() + message[1:]
        if not name.endswith("key"):
            message += f", not {shorten(repr(error['input']), 40)}"
    return f"{chosen[name].place}: {message}"
