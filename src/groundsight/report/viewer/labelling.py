"""Takes labels from the browser, and keeps each run's summary and report in step with them."""

from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from flask import abort
from pydantic import BaseModel, NonNegativeInt, ValidationError

from groundsight.core.errors import InputError
from groundsight.report.html import write_html
from groundsight.report.viewer.index import Memory
from groundsight.run.conclusion import amend
from groundsight.run.labelling.correction import corrections
from groundsight.run.labelling.draw import Draw
from groundsight.run.labelling.labels import Labels, claim_keys
from groundsight.run.storage.folder import Line, Run

_STALE = "This run has changed since the page was loaded. Reload it."


class _Given(BaseModel):
    key: str
    """The claim's content as the page showed it."""
    verdict: Literal["supported", "partial", "unsupported", "contradicted", "unchecked"] | None
    drawn_at: NonNegativeInt | None = None
    """The record's place in the random draw, if it was offered there."""
    place: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)


class Labelling:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._lock = Lock()
        self._labelled: set[Path] = set()

    def save(self, run: Run, sent: Any) -> None:
        try:
            given = _Given.model_validate(sent)
        except ValidationError:
            abort(400, "That is not a label.")
        with self._lock:
            line, position = self._claim(run, given)
            Labels(run.path).save(line, position, given.verdict, drawn=given.drawn_at is not None)
            self._labelled.add(run.path)
            current = Run(run.path)
            amend(current, corrections(current, draw=self._memory.of(Draw, run)))

    def refresh_reports(self) -> None:
        """Left until the end, since a large run's report takes too long to write at each key."""
        while self._labelled:
            with suppress(InputError, OSError):  # the run has gone; its labels went with it
                write_html(Run(self._labelled.pop()))

    def _claim(self, run: Run, given: _Given) -> tuple[Line, int]:
        try:
            if given.drawn_at is None:
                line = next(run.lines_at([given.place]))
            else:
                line = self._memory.of(Draw, run).line(given.drawn_at)
            return line, {key: position for position, key in claim_keys(line).items()}[given.key]
        except (InputError, LookupError, ValueError, OverflowError):
            abort(409, _STALE)
