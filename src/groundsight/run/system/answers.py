"""Collects the system's answers, and keeps them until the run is finished."""

import base64
import io
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from PIL import Image

from groundsight.cache import Cache
from groundsight.core.errors import RecordError, describe
from groundsight.core.picture import Picture
from groundsight.core.results import SystemSummary
from groundsight.core.strict_json import Json, digest
from groundsight.readers.source import Entry, Row, Source
from groundsight.run.progress import progress
from groundsight.run.scoring.survey import Survey
from groundsight.run.system import questions
from groundsight.run.system.calling import System

_WINDOW = 1000
_BYTES = "groundsight:bytes"


class Answers:
    """`store` lasts only as long as the run is unfinished, so a new run asks afresh."""

    def __init__(self, system: System, source: Source, survey: Survey, store: Cache) -> None:
        self._system, self._source, self._survey, self._store = system, source, survey, store
        self._failures: dict[int, str] = {}
        self._resumed = 0
        self.seconds: dict[int, float] = {}
        """How long each answer took, by its row's number."""

    def collect(self) -> Source:
        """Asks for what is missing, and gives the records with their answers."""
        entries = self._source.entries(self._survey.sample)
        with progress(self._survey.count, "answers") as advance:
            while window := list(islice(entries, _WINDOW)):
                unasked = [it for it in window if it.record and not self._recall(it.number)]
                advance(len(window) - len(unasked))
                for _ in self._ask(unasked):
                    advance(1)
        return replace(self._source, rows=self._rows, notices=self._notices())

    def summary(self) -> SystemSummary:
        seconds = list(self.seconds.values())
        median, p95 = np.percentile(seconds, [50, 95]).round(4).tolist() if seconds else [None] * 2
        return {
            "name": self._system.name,
            "answered": len(seconds),
            "failed": len(self._failures),
            "latency": {"median": median, "p95": p95},
        }

    def _ask(self, entries: list[Entry]) -> Iterator[None]:
        def keep(position: int, returned: Any, seconds: float) -> None:
            number, fields = entries[position].number, questions.returned_fields(returned)
            self._store.put(self._key(number), _packed([fields, round(seconds, 4)]))
            self.seconds[number] = round(seconds, 4)

        records = [questions.shown(it.row.data, it.record) for it in entries if it.record]
        for position, failure in self._system.ask(records, keep):
            if failure:
                self._failures[entries[position].number] = failure.message
            yield

    def _recall(self, number: int) -> bool:
        if stored := self._stored(number):
            self.seconds[number] = stored[1]
            self._resumed += 1
        return bool(stored)

    def _rows(self) -> Iterator[Row]:
        for number, row in enumerate(self._source.rows(), 1):
            if number in self._failures:
                fields = {name: it for name, it in row.data.items() if name != "answer"}
                yield replace(row, data=fields, error=self._failures[number])
            elif number in self.seconds:
                data = questions.answered(row.data, self._stored(number)[0])
                size = row.size + len(self._store.get(self._key(number)))
                yield replace(row, data=data, size=size, plain=False)
            else:
                yield row

    def _notices(self) -> list[str]:
        notices = list(self._source.notices)
        if self._resumed:
            notices.append(f"{self._resumed:,} answers were kept from the run that was stopped.")
        if "answer" in self._survey.fields:
            notices.append(
                "The system's answers took the place of those in the records. If those are the "
                "right answers, pass --map references=answer."
            )
        return notices

    def _key(self, number: int) -> str:
        return digest(self._system.name, self._system.version, self._survey.digest, number)

    def _stored(self, number: int) -> Any:
        packed = self._store.get(self._key(number))
        return packed and json.loads(packed, object_hook=_unpacked)


def _packed(value: Any) -> bytes:
    try:
        return json.dumps(value, default=_as_json).encode()
    except (ValueError, TypeError, RecursionError) as error:
        raise RecordError(f"what it returned cannot be stored: {describe(error)}") from error


def _as_json(value: Any) -> Any:
    if isinstance(value, Picture):
        return value.name or value.open()
    if isinstance(value, Image.Image):
        Picture(value).open().save(file := io.BytesIO(), "PNG", compress_level=1)
        value = file.getvalue()
    if isinstance(value, bytes | bytearray):
        return {_BYTES: base64.b64encode(value).decode()}
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _unpacked(value: Json) -> Any:
    return base64.b64decode(value[_BYTES]) if _BYTES in value else value
