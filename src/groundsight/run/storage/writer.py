"""Fills a run folder, and guards what is already in one.

There is no separate record of progress. A stopped run starts again from its first record and
finds its finished work in the cache, which under `--no-cache` is a checkpoint in the folder.
"""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self, TextIO

from groundsight.cache import Cache
from groundsight.core import strict_json
from groundsight.core.errors import InputError, RecordError, RunStopped
from groundsight.core.files import locked, spare_inputs, write_json, writing_to
from groundsight.core.picture import Picture
from groundsight.core.results import FORMAT, RecordResult, Summary
from groundsight.run.storage import previews
from groundsight.run.storage.folder import MANIFEST, RECORDS, REPORT, RESULTS, SUMMARY, Run

_OWN_FILES = (MANIFEST, SUMMARY, RESULTS, RECORDS, REPORT)
_CHECKPOINT = ".checkpoint"
_RECORDS_A_CHECK = 500


class RunWriter:
    """A context manager: call `add` for each record, then `finish`.

    Write the reports before leaving it, since the checkpoint goes then.
    """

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
        self._inputs = {file: _version(file) for file in inputs if file.is_file()}
        self._resources = ExitStack()
        self._files: dict[str, TextIO] = {}
        self._pictures: set[str] = set()
        self._added = count()

    def __enter__(self) -> Self:
        with writing_to(self.path), self._resources as resources:
            self._open()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with suppress(OSError):  # a full disk fails the last flush too
            self._resources.close()
        if error is None:
            if not self._cache.persistent:
                self._cache.close()
            shutil.rmtree(self.checkpoint, ignore_errors=True)
        elif isinstance(error, OSError):
            raise RunStopped(f"cannot write to {self.path}: {error.strerror or error}") from error

    def add(self, record: Any, result: RecordResult, pictures: Iterable[Picture] = ()) -> None:
        if not next(self._added) % _RECORDS_A_CHECK:
            self.check_inputs()
        for picture in pictures:
            if picture.digest not in self._pictures:
                with suppress(RecordError):  # its file has changed, or gone, since it was read
                    previews.save_preview(picture, self.path)
                self._pictures.add(picture.digest)
        for name, line in ((RECORDS, record), (RESULTS, result)):
            self._files[name].write(strict_json.dumps(line) + "\n")
            self._files[name].flush()

    def check_inputs(self) -> None:
        """Raises `InputError` if a file is no longer the one that the run began with."""
        for file, version in self._inputs.items():
            if _version(file) != version:
                raise InputError(
                    f"{file} changed while it was being read; finished work is kept, so repeat "
                    "the command, with --overwrite, once the file is complete"
                )

    def finish(self, summary: Summary) -> Run:
        self.check_inputs()
        for file in self._files.values():
            file.close()
        for name in (SUMMARY, REPORT):
            (self.path / name).unlink(missing_ok=True)
        self._write_manifest()
        for name, file in self._files.items():
            Path(file.name).replace(self.path / name)
        write_json(self.path / SUMMARY, summary)
        return Run(self.path)

    def _open(self) -> None:
        names = (*_OWN_FILES, f"{RECORDS}.part", f"{RESULTS}.part")
        spare_inputs((self.path / name for name in names), self._inputs)
        self._resources.enter_context(locked(self.path))
        if not self._overwrite and (occupant := self._occupant()):
            raise InputError(f"{self.path} holds {occupant}; change --out or pass --overwrite")
        # A finished run stays whole until the one that replaces it is.
        suffix = ".part" if (self.path / SUMMARY).exists() else ""
        if not suffix:
            self._write_manifest()
        for name in (RECORDS, RESULTS):
            if (path := self.path / f"{name}{suffix}").is_file():
                path.unlink()  # it may be a link, and what it leads to is not ours
            file = path.open("w", encoding="utf-8", newline="\n")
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
        inputs = [_seen_from(self.path, file) for file in self._inputs]
        manifest = {"format": FORMAT, "identity": self._identity, "inputs": inputs}
        write_json(self.path / MANIFEST, manifest)


def _version(file: Path) -> tuple[int, int] | None:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns


def _seen_from(folder: Path, file: Path) -> str:
    try:
        return os.path.relpath(file.resolve(), folder.resolve())
    except ValueError:  # on another drive
        return str(file.resolve())
