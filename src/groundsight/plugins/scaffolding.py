"""Writes a new plugin's project from the templates."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import Template

from groundsight.core.errors import InputError, shorten
from groundsight.plugins.installed import GROUPS

_TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class PluginType:
    kind: str
    module: str
    target: str
    """What its entry point names."""
    use: str


_METRIC_USE = "groundsight eval records.jsonl --metrics $name"
TYPES = {
    "metric_retrieval": PluginType("metric", "metric", "$package", _METRIC_USE),
    "metric_generation": PluginType("metric", "metric", "$package", _METRIC_USE),
    "judge": PluginType(
        "judge", "judge", "$package.judge:build", "groundsight eval records.jsonl --judge $name"
    ),
    "model": PluginType(
        "provider",
        "model",
        "$package.model:${Name}Model",
        "groundsight audit --provider $name --model small",
    ),
    "reader": PluginType(
        "reader", "reader", "$package.reader:read", "groundsight eval records.$name"
    ),
    "scenario": PluginType(
        "scenario",
        "scenario",
        "$package.scenario:${Name}Scenario",
        "groundsight audit --provider P --model M --scenarios $name",
    ),
}


def create_project(name: str, type_name: str, parent: Path) -> tuple[Path, str]:
    """Gives the new folder, and the command that uses the plugin once it is installed."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name):
        raise InputError(
            f"{shorten(name)!r} cannot name a plugin; use up to 60 lower-case letters, digits and "
            "underscores, and start with a letter"
        )
    chosen, package = TYPES[type_name], f"{name}_plugin"
    values = {"name": name, "package": package, "Name": name.title().replace("_", "")}
    values |= {
        "project": re.sub("_+", "-", package),
        "kind": chosen.module,
        "group": GROUPS[chosen.kind][0],
        "target": Template(chosen.target).substitute(values),
        "use": Template(chosen.use).substitute(values),
    }
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"src/{package}/__init__.py": "package",
        f"src/{package}/{chosen.module}.py": f"{type_name}/code",
        f"tests/test_{name}.py": f"{type_name}/test",
    }
    if chosen.kind == "metric":
        files[f"src/{package}/{type_name.partition('_')[2]}/{name}.yaml"] = f"{type_name}/yaml"
    folder = parent / package
    try:
        folder.mkdir(parents=True)
        for path, template in files.items():
            text = (_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(Template(text).substitute(values), encoding="utf-8")
    except FileExistsError:
        raise InputError(f"{folder} already exists; nothing was written") from None
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    return folder, values["use"]
