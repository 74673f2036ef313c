"""The runs under a folder. Nothing else in it can be reached through the viewer."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from groundsight.core.errors import InputError
from groundsight.core.strict_json import digest
from groundsight.run.storage.folder import LABELS, MANIFEST, RECORDS, RESULTS, SUMMARY, Run

_DEEPEST = 4
_NEVER_RUNS = {"pictures", "node_modules", "site-packages", "__pycache__"}


@dataclass(frozen=True)
class Listed:
    key: str
    """Stands for the run in addresses, so that no path is ever taken from a request."""
    name: str
    run: Run


class Library:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder")
        self.root = root.resolve()
        self._folders: dict[str, Path] = {}

    def scan(self) -> tuple[list[Listed], list[str]]:
        """The runs, newest first, and what is wrong with those that cannot be opened."""
        self._folders = {key_of(self._name(path)): path for path in self._walk()}
        runs, problems = [], []
        for key, folder in self._folders.items():
            try:
                runs.append(self._open(key, folder))
            except InputError as error:
                problems.append(str(error))
        return sorted(runs, key=_age, reverse=True), problems

    def find(self, key: str) -> Listed | None:
        if key not in self._folders:
            self.scan()
        return self._open(key, self._folders[key]) if key in self._folders else None

    def _open(self, key: str, folder: Path) -> Listed:
        if any((folder / name).is_symlink() for name in (SUMMARY, RESULTS, RECORDS, LABELS)):
            raise InputError(f"{folder} has links in place of its files, which are not followed")
        return Listed(key, self._name(folder), Run(folder))

    def _name(self, folder: Path) -> str:
        return folder.name if folder == self.root else folder.relative_to(self.root).as_posix()

    def _walk(self) -> Iterator[Path]:
        for place, folders, files in os.walk(self.root):
            if RESULTS in files and (SUMMARY in files or MANIFEST in files):
                yield Path(place)
            descend = len(Path(place).relative_to(self.root).parts) < _DEEPEST
            wanted = (name for name in folders if name[0] != "." and name not in _NEVER_RUNS)
            folders[:] = sorted(wanted) if descend else []


def key_of(name: str) -> str:
    return digest(name)[:12]


def _age(listed: Listed) -> tuple[str, int]:
    """`created` is in whole seconds."""
    results = listed.run.path / RESULTS
    return listed.run.summary["created"], results.stat().st_mtime_ns if results.exists() else 0
