"""Finds every problem in a file of records, and what a run on it would compute."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from groundsight.core.errors import RecordError, shorten
from groundsight.core.record import Record
from groundsight.metrics.case import Case
from groundsight.readers.source import Entry, Source
from groundsight.run.evaluation import planned
from groundsight.run.scoring.task import unreadable_pictures
from groundsight.settings.evaluation import EvalSettings


@dataclass
class Validation:
    source: Source
    settings: EvalSettings
    records: int = 0
    failing: int = 0
    fields: Counter[str] = field(default_factory=Counter)
    first: Record | None = None

    def findings(self) -> Iterator[tuple[bool, str]]:
        """Reads the file through. Yields whether each finding fails its record, and the finding."""
        for entry in self.source.entries():
            self.records += 1
            if entry.record:
                self.first = self.first or entry.record
                self.fields.update(entry.record.model_fields_set)
            found = list(self._inspect(entry))
            self.failing += any(fails for fails, _ in found)
            yield from found

    def metrics(self) -> tuple[list[str], dict[str, str]]:
        """Those that a run would compute, and why it would not compute the rest."""
        with planned(self.source, self.settings) as evaluation:
            return list(evaluation.plan.metrics), evaluation.plan.left_out

    def _inspect(self, entry: Entry) -> Iterator[tuple[bool, str]]:
        place = entry.row.place
        if entry.record is None:
            yield True, str(entry.error)
            return
        for problem in unreadable_pictures(entry.record):
            yield True, f"{place}: {problem}"
        try:
            claims = Case(entry.record, self.settings).claims
        except RecordError as error:
            yield True, f"{place}: field answer: {error}"
            return
        if dangling := dict.fromkeys(marker for claim in claims for marker in claim.dangling):
            yield False, f"{place}: no evidence for the citation {shorten(', '.join(dangling))}"
