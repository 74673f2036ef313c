"""A run folder that grows for as long as a server checks, across restarts."""

import json
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from groundsight.core import strict_json
from groundsight.core.errors import InputError, RunStopped
from groundsight.core.files import locked, write_json, writing_to
from groundsight.core.record import Record
from groundsight.core.results import FORMAT, RecordResult
from groundsight.run.scoring.plan import Plan
from groundsight.run.scoring.tally import Tally
from groundsight.run.storage.folder import MANIFEST, RECORDS, RESULTS, SUMMARY
from groundsight.run.storage.previews import save_preview

_IDLE_SHARE = 20
"""Summarising takes longer as the folder grows, so it then waits this many times as long."""


class Recorder:
    def __init__(self, path: Path, plan: Plan) -> None:
        self._path, self._plan = path, plan
        self._signature = plan.signature(())
        self._tally, self._rows, self._summarised = Tally(), 0, -1
        self._not_before = 0.0
        self._lock = threading.Lock()
        with ExitStack() as stack, writing_to(path):
            stack.enter_context(locked(path))
            self._claim()
            self._files = [
                stack.enter_context((path / it).open("a+b")) for it in (RECORDS, RESULTS)
            ]
            self._take_up()
            self._resources = stack.pop_all()

    def add(self, fields: Any, record: Record, result: RecordResult) -> None:
        with self._lock, writing_to(self._path, RunStopped):
            for _, picture in record.pictures() if result["pictures"] else ():
                save_preview(picture, self._path)
            self._rows += 1
            result = result | {"row": self._rows, "id": record.id or str(self._rows)}
            if not record.question and not record.images:
                result["cluster"] = strict_json.digest(["row", self._rows])[:15]
            for file, line in zip(self._files, (fields, result), strict=True):
                file.write(f"{strict_json.dumps(line)}\n".encode())
                file.flush()
            self._tally.add(result)

    def summarise(self) -> None:
        with self._lock:
            if self._rows == self._summarised or (started := time.monotonic()) < self._not_before:
                return
            summary = self._tally.summary("eval", "served", self._signature, self._plan.judge)
            write_json(self._path / SUMMARY, summary)
            self._summarised = self._rows
            self._not_before = started + _IDLE_SHARE * (time.monotonic() - started)

    def close(self) -> None:
        with self._resources, writing_to(self._path):
            self._not_before = 0.0
            self.summarise()

    def _claim(self) -> None:
        manifest = {"format": FORMAT, "identity": strict_json.digest("served", self._signature)}
        if any((self._path / name).exists() for name in (MANIFEST, RECORDS, RESULTS, SUMMARY)):
            with suppress(OSError, ValueError):
                if json.loads((self._path / MANIFEST).read_bytes()) == manifest:
                    return
            raise InputError(
                f"{self._path} holds other files, or what another judge checked; change --record"
            )
        write_json(self._path / MANIFEST, manifest)

    def _take_up(self) -> None:
        """Counts what is there, and drops the half-written end that a crash may have left."""
        ends = [0, 0]
        for file in self._files:
            file.seek(0)
        for lines in zip(*self._files, strict=False):
            if not all(line.endswith(b"\n") for line in lines):
                break
            self._rows += 1
            try:
                self._tally.add(json.loads(lines[1]))
            except (ValueError, KeyError, TypeError):
                raise InputError(f"{self._path / RESULTS}, line {self._rows} is damaged") from None
            ends = [end + len(line) for end, line in zip(ends, lines, strict=True)]
        for file, end in zip(self._files, ends, strict=True):
            file.truncate(end)
