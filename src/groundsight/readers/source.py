"""What every reader gives: rows that can be walked more than once, each knowing its place."""

from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_NESTING
from groundsight.core.record import Record
from groundsight.readers.document_files.evidence import EvidenceFiles
from groundsight.readers.notices import counted

TOO_DEEP = f"is nested too deeply (over {MAX_NESTING} levels)"


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        # By identity, since an object may hold itself many times over.
        holders = {id(item): item for item in level if isinstance(item, dict | list | tuple)}
        if not holders:
            return False
        level = [
            child
            for holder in holders.values()
            for child in (holder.values() if isinstance(holder, dict) else holder)
        ]
    return True


def size_of(value: Any) -> int:
    if isinstance(value, dict | list):
        return sum(map(size_of, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str | bytes) else 8


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Such as `answers.jsonl, line 7`."""
    data: Any
    """The fields under a record's names; for a row with an `error`, whatever could be read."""
    error: str | None = None
    size: int = 0
    """Roughly its bytes, which bounds how many rows are held at once."""
    plain: bool = False
    """Whether `data` is known to be JSON within the nesting limit, which saves walking it."""
    notices: Sequence[str] = ()
    """What was left out of it, once for each time. See `readers.notices`."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A row with its record, or with the reason why it is none."""

    number: int
    row: Row
    id: str
    record: Record | None
    error: str | None = None


@dataclass(frozen=True)
class Source:
    name: str
    rows: Callable[[], Iterator[Row]]
    base: Path | None = None
    """The folder that relative paths start from."""
    files: tuple[Path, ...] = ()
    """What it reads, which no run may write over."""
    notices: list[str] = field(default_factory=list)
    """Those about its rows are added by each whole pass, in place of the last pass's."""
    allow_urls: bool = False
    store: str | None = None
    """In place of `base`, for a file in object storage."""
    description: str = ""
    """How it is read, such as `CSV, separated by ';'`."""
    layout: str | None = None
    """The other tool whose layout was recognised."""
    wanted: Callable[[Row], bool] | None = None
    """Other rows are passed over, and still count towards row numbers."""
    left_out: Callable[[], Counter[str]] = Counter
    """Notices about what gave no row."""
    documents: set[Path] = field(default_factory=set)
    """The files that its rows name as evidence, as far as they have been read."""
    _counted: list[str] = field(default_factory=list)

    def numbered_rows(self, only: frozenset[int] | None = None) -> Iterator[tuple[int, Row]]:
        """The rows from 1, or `only` those with these numbers."""
        met = Counter[str]()
        for number, row in enumerate(self.rows(), 1):
            if (only is None or number in only) and (self.wanted is None or self.wanted(row)):
                is_safe = row.plain or not too_deep(row.data)
                row = self._with_files(row) if is_safe else Row(row.place, None, TOO_DEEP)
                if row.notices:
                    met.update(row.notices)
                yield number, row
        standing = [notice for notice in self.notices if notice not in self._counted]
        self._counted[:] = counted(met + self.left_out())
        self.notices[:] = standing + self._counted

    def all_notices(self) -> list[str]:
        """`notices` after a pass of its own."""
        deque(self.numbered_rows(), maxlen=0)
        return self.notices

    def sample(self, limit: int | None, seed: int) -> frozenset[int] | None:
        """The numbers of `limit` random rows; None for all rows."""
        if limit is None:
            return None
        numbers = array("q", (number for number, _ in self.numbered_rows()))
        return frozenset(Random(seed).sample(numbers, limit)) if limit < len(numbers) else None

    def entries(self, only: frozenset[int] | None = None) -> Iterator[Entry]:
        return (self.entry(number, row) for number, row in self.numbered_rows(only))

    def entry(self, number: int, row: Row) -> Entry:
        error = row.error
        if error is None:
            try:
                record = Record.parse(
                    row.data, self.base, allow_urls=self.allow_urls, store=self.store
                )
            except RecordError as problem:
                error = str(problem)
            else:
                return Entry(number, row, record.id or str(number), record)
        return Entry(number, row, row_id(number, row), None, f"{row.place}: {error}")

    def _with_files(self, row: Row) -> Row:
        if row.error or not isinstance(row.data, dict):
            return row
        files = EvidenceFiles(self.base, self.documents)
        try:
            data = files.filled(row.data)
        except RecordError as error:
            return replace(row, error=str(error))
        if data is row.data:
            return row
        said, size = [*row.notices, *files.notices], row.size + size_of(data["evidence"])
        return replace(row, data=data, size=size, plain=False, notices=said)


def row_id(number: int, row: Row) -> str:
    """The id of a row that may not be a valid record."""
    given = row.data.get("id") if isinstance(row.data, dict) else None
    return str(given) if isinstance(given, str | int | float) and given != "" else str(number)


@dataclass(frozen=True)
class RawRows:
    """What a format's reader gives: rows whose fields still have the file's own names."""

    description: str
    rows: Callable[[], Iterator[Row]]
    is_table: bool = False
    """Whether cells hold lists as text, and an empty cell means "not given"."""
    notices: tuple[str, ...] = ()
