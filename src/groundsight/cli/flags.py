"""Makes a command's flags from its settings model, so that the two cannot drift apart."""

import argparse
from collections.abc import Collection
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from groundsight.settings.base import Flag, Model, Settings
from groundsight.settings.gates import GateSettings
from groundsight.settings.loading import load_settings


class _Once(argparse.Action):
    """For a gate, which a second one must not replace in silence."""

    def __call__(self, _: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            raise argparse.ArgumentError(self, "it is given twice; keep one")
        setattr(namespace, self.dest, value)


def add_flags(
    parser: argparse.ArgumentParser, model: type[Settings], without: Collection[str] = ()
) -> None:
    """Flags are grouped by the class that declares them, under its `title`."""
    added = set(without)
    for owner in sorted(model.__mro__, key=lambda owner: owner is Settings):
        declared = [name for name in vars(owner).get("__annotations__", ()) if name not in added]
        names = [name for name in declared if name in model.model_fields]
        group = parser.add_argument_group(_title(owner)) if names and owner is not model else parser
        for name in names:
            _add_flag(group, name, model.model_fields[name])
        added.update(names)
    parser.add_argument("--config", metavar="FILE", help="Settings in YAML, TOML or JSON.")


def given_flags(args: argparse.Namespace, model: type[Settings]) -> dict[str, Any]:
    return {name: value for name, value in vars(args).items() if name in model.model_fields}


def settings_from(args: argparse.Namespace, model: type[Model]) -> Model:
    return load_settings(model, given_flags(args, model), args.config)


def _title(owner: type) -> str:
    name = owner.__name__.removesuffix("Settings").lower()
    return f"{name} options" if name else "cache and device"


def _add_flag(group: Any, name: str, field: FieldInfo) -> None:
    flag = next((item for item in field.metadata if isinstance(item, Flag)), Flag(name.upper()))
    text = " ".join((field.description or "").split()).replace("%", "%%")
    spelled = name.replace("_", "-")
    kinds = _alternatives(field.annotation)
    if flag.positional:
        group.add_argument(name, nargs="?", metavar=flag.metavar, help=text)
    elif bool in kinds and field.default is True:
        text = f"Do not {text[:1].lower()}{text[1:]}"
        group.add_argument(
            f"--no-{spelled}", dest=name, action="store_const", const=False, help=text
        )
    elif bool in kinds:
        group.add_argument(
            f"--{spelled}", *flag.aliases, action="store_const", const=True, help=text
        )
    else:
        choices = [str(c) for kind in kinds if get_origin(kind) is Literal for c in get_args(kind)]
        if type(field.default) in (int, float, str):
            text = f"{text} Default: {field.default}."
        single = _Once if name in GateSettings.own_fields() else "store"
        group.add_argument(
            f"--{spelled}",
            *flag.aliases,
            dest=name,
            action="append" if any(get_origin(kind) in (list, dict) for kind in kinds) else single,
            metavar="|".join(choices) or flag.metavar,
            help=text,
        )


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
