"""Create a plugin's project, list the installed plugins, or copy their YAML files for editing."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from groundsight.cli.status import Exit
from groundsight.core.errors import InputError
from groundsight.core.printable import printable
from groundsight.plugins import Registry
from groundsight.plugins.installed import installed
from groundsight.plugins.scaffolding import TYPES, create_project
from groundsight.plugins.syncing import sync_files
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings

_SHADOWED = "not used: a built-in metric has this name"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="create|list|sync")
    create = actions.add_parser("create", help="Write a project that works as it is.")
    create.add_argument("name", metavar="NAME", help="Lower-case letters, digits and underscores.")
    create.add_argument("--type", required=True, choices=TYPES, help="What the plugin adds.")
    create.set_defaults(action=_create)
    for name, action, text in (
        ("list", _list, "Show where each plugin came from, and why one failed to load."),
        ("sync", _sync, "Copy the metric plugins' YAML files. None is ever overwritten."),
    ):
        command = actions.add_parser(name, help=text)
        help_text = EvalSettings.model_fields["config_path"].description
        command.add_argument("--config-path", metavar="DIR", help=help_text)
        command.set_defaults(action=action)


def run(args: argparse.Namespace) -> int:
    return int(args.action(args))


def _create(args: argparse.Namespace) -> Exit:
    registry = _registries()[TYPES[args.type].module]
    if args.name in registry.built_in_names():
        raise InputError(f"groundsight has a {registry.kind} named {args.name!r}; choose another")
    folder, use = create_project(args.name, args.type, Path())
    place = shlex.quote(f"./{folder}")
    print(f"Wrote {folder}. Next:\n\n  pip install -e {place}\n  pytest {place}\n  {use}")
    return Exit.DONE


def _list(args: argparse.Namespace) -> Exit:
    rows = list(_plugins(_config_path(args)))
    if not rows:
        print("No plugins are installed. `groundsight plugin create` writes one.")
        return Exit.DONE
    rows.insert(0, ("KIND", "NAME", "FROM", "STATE"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))
    return Exit.DONE


def _sync(args: argparse.Namespace) -> Exit:
    from groundsight.metrics.catalogue import registry

    outcomes = list(sync_files(registry(), _config_path(args)))
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            print(printable(f"groundsight: error: {outcome}"), file=sys.stderr)
        else:
            place, state = outcome
            note = " (differs from the plugin's)" if state == "kept" else ""
            print(printable(f"{state:<10} {place}{note}"))
    if not outcomes:
        print("No installed plugin has YAML files.")
    return Exit.RECORD_ERRORS if any(isinstance(it, InputError) for it in outcomes) else Exit.DONE


def _plugins(config_path: Path) -> Iterator[tuple[str, str, str, str]]:
    from groundsight.metrics.catalogue import load_metric, own_files

    files, built_in = own_files(config_path), _registries()["metric"].built_in_names()
    for kind, registry in _registries().items():
        for offer in installed(registry.kind):
            yield kind, offer.name, offer.origin, _state(registry.load, offer.name)
    for name, offers in files.items():
        for offer in offers:
            state = _SHADOWED if name in built_in else _state(load_metric, name, config_path)
            yield "metric", name, offer.origin, state


def _state(load: Callable[..., Any], *arguments: Any) -> str:
    try:
        load(*arguments)
    except InputError as error:
        return f"failed: {str(error).partition(' cannot be loaded: ')[2] or error}"
    return "ok"


def _registries() -> dict[str, Registry[Any]]:
    from groundsight.audit.scenario import SCENARIOS
    from groundsight.judges.catalogue import JUDGES
    from groundsight.metrics.catalogue import registry
    from groundsight.models.backends import BACKENDS
    from groundsight.readers.formats import READERS

    return {
        "metric": registry(),
        "judge": JUDGES,
        "model": BACKENDS,
        "reader": READERS,
        "scenario": SCENARIOS,
    }


def _config_path(args: argparse.Namespace) -> Path:
    return load_settings(EvalSettings, {"config_path": args.config_path}).config_path
