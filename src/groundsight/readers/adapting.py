"""Brings a file's rows under a record's field names: by `--map`, by layout, and by spelling."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from groundsight.core.errors import InputError, RecordError
from groundsight.readers import notices
from groundsight.readers.cells import as_list, unpack
from groundsight.readers.columns import FIELDS, spelling
from groundsight.readers.layouts import LAYOUTS
from groundsight.readers.layouts.base import Adapter, Fields, Layout, Surroundings
from groundsight.readers.leftovers import leftovers, with_known_answer, with_known_evidence
from groundsight.readers.logs.joining import Traces
from groundsight.readers.logs.messages import are_messages
from groundsight.readers.logs.objects import as_data
from groundsight.readers.logs.traces import as_columns
from groundsight.readers.mapping import Paths
from groundsight.readers.source import TOO_DEEP, RawRows, Row, too_deep
from groundsight.readers.table_fields import gather_columns, unpack_cells
from groundsight.readers.turns import OF_THE_LAST_TURN, Turns
from groundsight.settings.formats import FormatSettings

_ROWS_SAMPLED = 50


class Adapted:
    def __init__(
        self, raw: RawRows, name: str, base: Path | None, settings: FormatSettings
    ) -> None:
        self._raw, self._name, self._every_turn = raw, name, settings.turns == "all"
        sample = [it.data for it in islice(self._as_data(), _ROWS_SAMPLED) if _is_sound(it)]
        self.layout = _recognise(sample)
        self.left_out = Counter[str]()
        """Notices about rows that gave no record, as of the latest whole pass."""
        self._names = _names(self.layout)
        self._around = Surroundings(self._respelled, base, raw.is_table)
        self._adapters: dict[Layout, Adapter] = {}
        self._traces = self.layout and self.layout.spans
        self._rows = Traces(self._as_data, self._traces).rows if self._traces else self._as_data
        sound = (self._columns(it.data) for it in self._rows() if _is_sound(it))
        self._paths = Paths(settings.map, lambda: sound, name)

    def rows(self) -> Iterator[Row]:
        rewrites = self.layout or self._paths.wanted or self._raw.is_table
        turns, left_out, number = Turns(self._every_turn), Counter[str](), 0
        for number, row in enumerate(self._rows(), 1):
            if not isinstance(row.data, dict) or (self._traces and row.error):
                yield row
            else:
                try:
                    is_ours = not rewrites and self._names.issuperset(row.data)
                    found = (
                        [self._finished(row, row.data, [])]
                        if is_ours
                        else list(self._adapt(row, turns, number))
                    )
                except (RecordError, RecursionError) as error:
                    cause = row.error or (TOO_DEEP if type(error) is RecursionError else str(error))
                    found = [replace(row, data=self._readable(row.data), error=cause)]
                if not found:
                    left_out[notices.TRACES_WITHOUT_ANSWER] += 1
                yield from found
        self.left_out = left_out
        if number and self.left_out.total() == number:
            raise InputError(f"{self._name}: {notices.counted(self.left_out)[0]}")

    def _as_data(self) -> Iterator[Row]:
        for row in self._raw.rows():
            data = row.data if row.plain else as_data(row.data)
            data = {"messages": data} if are_messages(data) else data
            if not row.plain and too_deep(data):
                yield Row(row.place, None, TOO_DEEP)
            else:
                yield row if data is row.data else replace(row, data=data)

    def _columns(self, data: Fields) -> Fields:
        return as_columns(data["spans"]) if self._traces else data

    def _readable(self, data: Fields) -> Fields:
        """What is kept of a row that failed."""
        if self._traces:
            return dict.fromkeys(("id", "trace_id"), data["spans"][0].trace)
        return _respell(data, self._names, strict=False)

    def _adapt(self, given: Row, turns: Turns, number: int) -> Iterator[Row]:
        mapped, used = self._paths.read(self._columns(given.data) if self._paths.wanted else {})
        unmatched = (path for field, path in self._paths.wanted.items() if mapped[field] is None)
        said = [notices.unmatched_path(path) for path in unmatched if not self._raw.is_table]
        row = {key: it for key, it in given.data.items() if key not in used or self._traces}
        layout = self._layout_of(given.data)
        row = _respell(row, _names(layout))
        found = self._adapter(layout)(row) if layout else {}
        if found is None:
            return
        if isinstance(found, dict):
            records = [(found, True)]
        else:
            for field in ("id", "conversation_id"):
                found.fields[field] = mapped.pop(field, None) or found.fields.get(field)
                found.fields[field] = found.fields[field] or row.pop(field, None)
            records = list(turns.records(found, str(found.fields["id"] or number)))
            said += found.all_notices(has_evidence=mapped.get("evidence") is not None)
        for fields, is_last in records:
            data = _combined(_for_turn(row, is_last), fields, _for_turn(mapped, is_last))
            if self._raw.is_table or mapped:
                data = gather_columns(data, without=mapped)
            data = unpack_cells(data) if self._raw.is_table else data
            plain = given.plain and not (layout or mapped or self._raw.is_table)
            turn = replace(given, plain=plain, notices=given.notices if is_last else ())
            yield self._finished(turn, data, said if is_last else [])

    def _finished(self, row: Row, data: Fields, said: list[str]) -> Row:
        data = with_known_evidence(with_known_answer(data))
        said = [*row.notices, *said, *leftovers(data, self.layout.ignored if self.layout else ())]
        return row if data is row.data and not said else replace(row, data=data, notices=said)

    def _layout_of(self, row: Fields) -> Layout | None:
        """The file's, unless this row plainly has another: logs and lists of objects mix them."""
        candidates = _candidates(frozenset(spelling(str(column)) for column in row))
        if self._traces or self._raw.is_table or not candidates or self.layout in candidates:
            return self.layout
        if self.layout is None and "answer" in self._paths.wanted:
            return None
        own = _recognise([row])
        return own if own and not own.spans else self.layout

    def _adapter(self, layout: Layout) -> Adapter:
        if layout not in self._adapters:
            self._adapters[layout] = layout.adapter(self._around)
        return self._adapters[layout]

    def _respelled(self) -> Iterator[Fields]:
        rows = (row.data for row in self._raw.rows() if isinstance(row.data, dict))
        return (_respell(row, self._names, strict=False) for row in rows)


def _is_sound(row: Row) -> bool:
    return isinstance(row.data, dict)


@cache
def _names(layout: Layout | None) -> frozenset[str]:
    return layout.columns.union(FIELDS) if layout else frozenset(FIELDS)


def _respell(row: Fields, names: frozenset[str], strict: bool = True) -> Fields:
    """Known names lose their case and spacing. A column that is spelled exactly wins."""
    respelled = {}
    for column, value in row.items():
        name = spelling(column) if isinstance(column, str) else column
        if name not in names or (name != column and name in row):
            name = column
        if strict and name in respelled:
            raise RecordError(f"has two fields that both mean `{name}`")
        respelled[name] = value
    return respelled


def _recognise(sample: list[Fields]) -> Layout | None:
    """A file that uses our own names for its evidence is ours, whatever else it holds."""
    rows = [{spelling(str(column)): it for column, it in row.items()} for row in sample]
    columns = {column for row in rows for column in row}
    if "answer" in columns and not columns.isdisjoint({"evidence", "images", "references"}):
        return None
    return next((it for it in _candidates(frozenset(columns)) if any(map(it.fits, rows))), None)


@lru_cache(maxsize=256)
def _candidates(columns: frozenset[str]) -> list[Layout]:
    return [layout for layout in LAYOUTS if layout.matches(columns)]


def _for_turn(fields: Fields, is_last: bool) -> Fields:
    return {name: it for name, it in fields.items() if is_last or name not in OF_THE_LAST_TURN}


def _combined(row: Fields, found: Fields, mapped: Fields) -> Fields:
    """`--map` outranks what a layout found, which outranks the rest of the row."""
    if not {"answer", "evidence"}.isdisjoint(mapped):
        found.pop("native_citations", None)
    if found.get("tags") and isinstance(own := unpack(row.get("tags")), dict):
        found["tags"] = found["tags"] | own
    for field in ("evidence", "images"):
        if isinstance(found.get(field), list) and field in row:
            found[field] = [*found[field], *as_list(row.pop(field))]
    return _overlay(_overlay(row, found), mapped)


def _overlay(row: Fields, found: Fields) -> Fields:
    """`found` outranks the row. A value that it displaces is kept, as `original_<field>`."""
    found = {field: value for field, value in found.items() if value is not None}
    displaced = found.keys() | ({"image"} if "images" in found else set())
    return found | {f"original_{key}" if key in displaced else key: it for key, it in row.items()}
