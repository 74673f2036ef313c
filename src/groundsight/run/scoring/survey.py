"""A first pass over the records, which costs no model call."""

import hashlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from groundsight.core import strict_json
from groundsight.core.errors import RecordError
from groundsight.core.record import Record
from groundsight.metrics.base import Condition
from groundsight.metrics.case import Case
from groundsight.readers.source import Row, Source, row_id
from groundsight.run.storage.stored_records import storable
from groundsight.settings.evaluation import EvalSettings


@dataclass
class Survey:
    sample: frozenset[int] | None
    """The row numbers that `--limit` drew; None for all."""
    count: int = 0
    digest: str = ""
    fields: set[str] = field(default_factory=set)
    """Those that some record has. Likewise `tags` and `conditions`."""
    tags: set[str] = field(default_factory=set)
    conditions: set[Condition] = field(default_factory=set)
    repeated_ids: int = 0
    readable: bool = False
    first_error: str | None = None


def survey_records(
    source: Source, settings: EvalSettings, conditions: Iterable[Condition]
) -> Survey:
    survey = Survey(source.sample(settings.limit, settings.seed))
    unmet, content, ids = set(conditions), hashlib.sha256(), array("q")
    for number, row in source.numbered_rows(survey.sample):
        survey.count += 1
        content.update(strict_json.dumps(storable(row)).encode())
        ids.append(hash(row_id(number, row)))
        if survey.readable and not unmet and _has_nothing_new(row, survey):
            continue  # validating is most of this pass's cost
        entry = source.entry(number, row)
        if entry.record is None:
            survey.first_error = survey.first_error or entry.error
            continue
        survey.readable = True
        survey.fields.update(entry.record.model_fields_set)
        survey.tags.update(entry.record.tags)
        survey.conditions |= _met(unmet, entry.record, settings)
        unmet -= survey.conditions
    survey.digest = content.hexdigest()[:32]
    survey.repeated_ids = int((np.diff(np.sort(ids)) == 0).sum())
    return survey


def _has_nothing_new(row: Row, survey: Survey) -> bool:
    if not isinstance(row.data, dict):
        return False
    fields = ("images" if name == "image" else name for name in row.data)
    tags = row.data.get("tags")
    return survey.fields.issuperset(fields) and survey.tags.issuperset(
        tags if isinstance(tags, dict) else ()
    )


def _met(conditions: set[Condition], record: Record, settings: EvalSettings) -> set[Condition]:
    case = Case(record, settings)
    try:
        return {condition for condition in conditions if condition.holds(case)}
    except RecordError:  # the engine reports it under this record
        return set()
