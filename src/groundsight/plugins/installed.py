"""Finds what installed packages offer through entry points, without importing any of them."""

import logging
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import Distribution, EntryPoint, distributions
from importlib.util import find_spec
from pathlib import Path

from groundsight.core.errors import describe

BUILT_IN = "groundsight"
GROUPS = {
    "metric": ("groundsight.metrics", "autorag_research.metrics"),
    "judge": ("groundsight.judges",),
    "provider": ("groundsight.models",),
    "reader": ("groundsight.readers",),
    "scenario": ("groundsight.scenarios",),
}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    module: str
    """The top-level module that its entry point lies in."""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(frozen=True)
class Offer:
    """One named thing, and who offers it."""

    name: str
    target: str | Path
    """`module:attribute`, or a YAML file."""
    origin: str = BUILT_IN
    """Where it came from, for a person."""
    package: Package | None = None
    problem: str | None = None
    """Why it cannot work, where that is plain without loading it."""


def installed(kind: str) -> list[Offer]:
    return list(_offers(kind, tuple(map(_stamp, sys.path))))


def yaml_files(folder: Path) -> list[Path]:
    """Those in `folder`, and one level down."""
    found = [*folder.glob("*.y*ml"), *folder.glob("*/*.y*ml")]
    return sorted(file for file in found if file.suffix in (".yaml", ".yml"))


def _stamp(entry: str) -> tuple[str, int | None]:
    """Changes when a package is installed there, as happens under a running notebook."""
    try:
        return entry, Path(entry).stat().st_mtime_ns
    except OSError:
        return entry, None


@lru_cache(maxsize=len(GROUPS))
def _offers(kind: str, stamps: object) -> tuple[Offer, ...]:
    offers: list[Offer] = []
    for point, package in _entry_points(stamps):
        if point.group not in GROUPS.get(kind, ()):
            continue
        if kind == "metric" and ":" not in point.value:
            offers += _metric_files(point, package)
        else:
            offers.append(Offer(point.name, point.value, str(package), package))
    # A package may announce the same files to both hosts.
    return tuple(dict.fromkeys(offers))


@lru_cache(maxsize=1)
def _entry_points(_stamps: object) -> list[tuple[EntryPoint, Package]]:
    wanted = {group for groups in GROUPS.values() for group in groups}
    # Our own entry point offers to AutoRAG-Research what is built in here.
    found, seen = list[tuple[EntryPoint, Package]](), {BUILT_IN}
    for package in distributions():
        if not (points := [point for point in _declared(package) if point.group in wanted]):
            continue
        name = str(package.metadata["Name"])
        # Of two installed copies, Python imports the first on its path.
        if (key := re.sub(r"[-_.]+", "-", name).lower()) not in seen:
            seen.add(key)
            modules = [re.split("[.:]", point.value)[0] for point in points]
            owners = [Package(name, package.version, module) for module in modules]
            found += zip(points, owners, strict=True)
    return found


def _declared(package: Distribution) -> list[EntryPoint]:
    try:
        return list(package.entry_points)
    except Exception as error:  # one damaged package must not hide the others
        log.warning("Skipped the entry points of %s: %s", package.name, describe(error))
        return []


def _metric_files(point: EntryPoint, package: Package) -> Iterator[Offer]:
    folders = _package_folders(point.value)
    files = [file for folder in folders for file in yaml_files(folder)]
    yield from (Offer(file.stem, file, str(package), package) for file in files)
    if not files:
        problem = f"package {point.value} {'holds no YAML file' if folders else 'was not found'}"
        yield Offer(point.name, point.value, str(package), package, problem)


def _package_folders(module: str) -> list[Path]:
    top, *inner = module.strip().split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return []
    folders = [Path(root, *inner) for root in (spec and spec.submodule_search_locations) or ()]
    # An entry point that names a plain module means the package around it.
    folders = [it.parent if it.with_suffix(".py").is_file() else it for it in folders]
    return [folder for folder in folders if folder.is_dir()]
