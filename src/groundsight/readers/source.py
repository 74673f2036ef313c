"""What every reader gives: rows that can be walked more than once, each knowing its place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.record import Record


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Such as `answers.jsonl, line 7`."""
    data: Any
    """The fields under a record's names; for a row with an `error`, whatever could be read."""
    error: str | None = None
    size: int = 0
    """Roughly its bytes, which bounds how many rows are held at once."""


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
    allow_urls: bool = False
    wanted: Callable[[Row], bool] | None = None
    """Other rows are passed over, and still count towards row numbers."""

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        numbered = enumerate(self.rows(), 1)
        return (pair for pair in numbered if self.wanted is None or self.wanted(pair[1]))

    def entries(self, only: frozenset[int] | None = None) -> Iterator[Entry]:
        """Validates the rows, or `only` those with these numbers."""
        for number, row in self.numbered_rows():
            if only is None or number in only:
                yield self._entry(number, row)

    def _entry(self, number: int, row: Row) -> Entry:
        error = row.error
        if error is None:
            try:
                record = Record.parse(row.data, self.base, allow_urls=self.allow_urls)
            except RecordError as problem:
                error = str(problem)
            else:
                return Entry(number, row, record.id or str(number), record)
        given = row.data.get("id") if isinstance(row.data, dict) else None
        name = str(given) if isinstance(given, str | int) and given != "" else str(number)
        return Entry(number, row, name, None, f"{row.place}: {error}")
