"""Fills a run folder, and guards what is already in one.

There is no separate record of progress. A stopped run starts again from its first record and
finds its finished work in the cache, which under `--no-cache` is a checkpoint in the folder.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, TextIO

from groundsight.cache import Cache
from groundsight.core import strict_json
from groundsight.core.errors import InputError, RunStopped
from groundsight.core.files import locked, write_json, writing_to
from groundsight.core.picture import Picture
from groundsight.core.results import FORMAT, RecordResult, Summary
from groundsight.run.storage import previews
from groundsight.run.storage.folder import MANIFEST, RECORDS, REPORT, RESULTS, SUMMARY, Run

_OWN_FILES = (MANIFEST, SUMMARY, RESULTS, RECORDS, REPORT)
_CHECKPOINT = ".checkpoint"


class RunWriter:
    """A context manager: call `add` for each record, then `finish`."""

    def __init__(
        self,
        path: Path,
        identity: str,
        cache: Cache,
        *,
        overwrite: bool = False,
        inputs: Iterable[Path] = (),
    ) -> None:
        self.path = path
        self.checkpoint = path / _CHECKPOINT
        """A folder that lasts until the run is finished."""
        self._identity = identity
        self._cache = cache
        self._overwrite = overwrite
        self._inputs = {file.resolve() for file in inputs}
        self._resources = ExitStack()
        self._files: dict[str, TextIO] = {}
        self._pictures: set[str] = set()

    def __enter__(self) -> Self:
        with writing_to(self.path), self._resources as resources:
            self._open()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with suppress(OSError):  # a full disk fails the last flush too
            self._resources.close()
        if isinstance(error, OSError):
            raise RunStopped(f"cannot write to {self.path}: {error.strerror or error}") from error

    def add(self, record: Any, result: RecordResult, pictures: Iterable[Picture] = ()) -> None:
        for picture in pictures:
            if picture.digest not in self._pictures:
                previews.save_preview(picture, self.path)
                self._pictures.add(picture.digest)
        for name, line in ((RECORDS, record), (RESULTS, result)):
            self._files[name].write(strict_json.dumps(line) + "\n")
            self._files[name].flush()

    def finish(self, summary: Summary) -> Run:
        for file in self._files.values():
            file.close()
        for name in (SUMMARY, REPORT):
            (self.path / name).unlink(missing_ok=True)
        self._write_manifest()
        for name, file in self._files.items():
            Path(file.name).replace(self.path / name)
        write_json(self.path / SUMMARY, summary)
        if not self._cache.persistent:
            self._cache.close()
        shutil.rmtree(self.checkpoint, ignore_errors=True)
        return Run(self.path)

    def _open(self) -> None:
        if clash := self._inputs & {(self.path / name).resolve() for name in _OWN_FILES}:
            raise InputError(f"the run would write over its input {clash.pop()}; change --out")
        self._resources.enter_context(locked(self.path))
        if not self._overwrite and (occupant := self._occupant()):
            raise InputError(f"{self.path} holds {occupant}; change --out or pass --overwrite")
        # A finished run stays whole until the one that replaces it is.
        suffix = ".part" if (self.path / SUMMARY).exists() else ""
        if not suffix:
            self._write_manifest()
        for name in (RECORDS, RESULTS):
            file = (self.path / f"{name}{suffix}").open("w", encoding="utf-8", newline="\n")
            self._files[name] = self._resources.enter_context(file)
        self._cache.checkpoint_in(self.checkpoint)

    def _occupant(self) -> str | None:
        try:
            identity = json.loads((self.path / MANIFEST).read_bytes())["identity"]
        except (OSError, ValueError, KeyError, TypeError):
            foreign = [name for name in _OWN_FILES if (self.path / name).exists()]
            return f"a {foreign[0]} that is not from this run" if foreign else None
        results = self.path / RESULTS
        if identity == self._identity or not results.exists() or not results.stat().st_size:
            return None
        return "a different run (other records, metrics, judge or settings)"

    def _write_manifest(self) -> None:
        write_json(self.path / MANIFEST, {"format": FORMAT, "identity": self._identity})
