"""Reads one record that is already in memory, in any known layout."""

from typing import Any

from groundsight.core.errors import InputError, RecordError
from groundsight.readers.adapting import Adapted
from groundsight.readers.logs.values import Fields
from groundsight.readers.source import RawRows, Row
from groundsight.settings.formats import FormatSettings


def read_row(data: Any) -> Row:
    """`data` under a record's field names, with its notices. Raises `RecordError`."""
    raw = RawRows("Python objects", lambda: iter([Row("the record", data)]))
    try:
        rows = list(Adapted(raw, "the record", None, FormatSettings.model_construct()).rows())
    except InputError as error:
        raise RecordError(str(error)) from None
    if len(rows) != 1:
        raise RecordError(f"holds {len(rows)} answered traces, where one record was expected")
    if rows[0].error:
        raise RecordError(rows[0].error)
    return rows[0]


def record_fields(result: Any) -> Fields:
    """The fields in what a program returned: text, a dict, or a framework's or an SDK's object."""
    if isinstance(result, str):
        return {"answer": result}
    fields = read_row(result).data
    if not isinstance(fields, dict):
        raise RecordError(f"no answer could be read from a {type(result).__name__}")
    if "answer" not in fields and isinstance(said := fields.get("response"), str):
        return fields | {"answer": said}
    return fields
