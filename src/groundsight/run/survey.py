"""A first pass over the records, which costs no model call and stops an unusable run early."""

import hashlib
import random
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from groundsight.core import strict_json
from groundsight.core.errors import InputError, RecordError
from groundsight.metrics.base import Condition
from groundsight.metrics.case import Case
from groundsight.readers.source import Entry, Source
from groundsight.run.stored_records import storable
from groundsight.settings.evaluation import EvalSettings


@dataclass
class Survey:
    sample: frozenset[int] | None
    """The row numbers that `--limit` drew; None for all."""
    count: int = 0
    digest: str = ""
    fields: Counter[str] = field(default_factory=Counter)
    tags: set[str] = field(default_factory=set)
    conditions: set[Condition] = field(default_factory=set)
    """Those that hold for some record."""
    repeated_ids: int = 0


def survey_records(
    source: Source, settings: EvalSettings, conditions: Iterable[Condition]
) -> Survey:
    survey = Survey(_sample(source, settings))
    unmet, content, ids = set(conditions), hashlib.sha256(), array("q")
    first_error, readable = None, 0
    for entry in source.entries(survey.sample):
        survey.count += 1
        content.update(strict_json.dumps(storable(entry)).encode())
        ids.append(hash(entry.id))
        if entry.record is None:
            first_error = first_error or entry.error
            continue
        readable += 1
        survey.fields.update(entry.record.model_fields_set)
        survey.tags.update(entry.record.tags)
        if unmet:
            survey.conditions |= (met := _met(unmet, entry, settings))
            unmet -= met
    if not survey.count:
        raise InputError(f"{source.name} holds no records")
    if not readable:
        raise InputError(f"no record could be read; the first problem is {first_error}")
    survey.digest = content.hexdigest()[:32]
    survey.repeated_ids = len(ids) - len(np.unique(ids))
    return survey


def _sample(source: Source, settings: EvalSettings) -> frozenset[int] | None:
    if settings.limit is None:
        return None
    numbers = array("q", (number for number, _ in source.numbered_rows()))
    if settings.limit >= len(numbers):
        return None
    return frozenset(random.Random(settings.seed).sample(numbers, settings.limit))


def _met(conditions: set[Condition], entry: Entry, settings: EvalSettings) -> set[Condition]:
    assert entry.record is not None
    case = Case(entry.record, settings)
    try:
        return {condition for condition in conditions if condition.holds(case)}
    except RecordError:  # the engine reports it under this record
        return set()
