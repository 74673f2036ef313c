"""Copies the plugins' YAML files to where the user can edit them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError
from groundsight.plugins.installed import installed, yaml_files
from groundsight.plugins.registry import Registry

_SECTIONS = ("retrieval", "generation")


def sync_files(metrics: Registry[Any], root: Path) -> Iterator[tuple[Path, str] | InputError]:
    """Yields each file's place with `copied`, `unchanged` or `kept`, or why it has none."""
    present = {file.stem: file for file in yaml_files(root / "metrics")}
    files = {it.name: it.target for it in installed("metric") if isinstance(it.target, Path)}
    for name, source in files.items():
        section = source.parent.name if source.parent.name in _SECTIONS else ""
        place = present.get(name, root / "metrics" / section / source.name)
        try:
            metrics.find(name)
            yield place, _copy(source.read_bytes(), place)
        except InputError as clash:
            yield clash
        except OSError as error:
            yield InputError(f"cannot copy {source.name} to {place}: {error.strerror}")


def _copy(content: bytes, place: Path) -> str:
    if place.exists():
        return "unchanged" if place.read_bytes() == content else "kept"
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.open("xb") as file:
        file.write(content)
    return "copied"
