"""The cache's SQLite file: its tables, and the rescue of a damaged one.

`entries` holds the values. `stamps` holds each entry's checksum and the hour of its last use. The
first release wrote no stamps, so its entries have no checksum.
"""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from groundsight.core.errors import InputError, RunStopped, describe

FORMAT = 1
FILE_NAME = "cache.sqlite"
_BUSY_SECONDS = 60
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_LAST_ROW = 2**40

Result = TypeVar("Result")
log = logging.getLogger(__name__)


def this_hour() -> int:
    return int(time.time()) // 3600


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


class Database:
    """Connects on first use. With no path, it is a temporary file that SQLite removes."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Repeats `work` on a fresh file if it meets damage. Raises `RunStopped`."""
        try:
            try:
                return work(self._connect())
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if not _is_damage(error):
                    raise
                self._set_aside()
                return work(self._connect())
        except (sqlite3.Error, OSError) as error:
            raise RunStopped(
                f"the cache {self.path} cannot be used: {describe(error)}; free some space, "
                "set GROUNDSIGHT_CACHE_DIR or pass --no-cache"
            ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            if self.path:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self.path or "", _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(
                f"the cache {self.path} has format {version}, from a newer groundsight; "
                "upgrade, or set GROUNDSIGHT_CACHE_DIR"
            )
        _use_write_ahead_log(connection)
        connection.execute("PRAGMA synchronous = NORMAL")
        if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'stamps'").fetchone():
            return
        with transaction(connection):
            connection.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value)")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS stamps (key TEXT PRIMARY KEY, checksum, used) "
                "WITHOUT ROWID"
            )
            connection.execute(
                "INSERT OR IGNORE INTO stamps SELECT key, NULL, ? FROM entries", [this_hour()]
            )
            connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _set_aside(self) -> None:
        """Starts afresh, keeping the damaged file and whatever can still be read from it."""
        self.close()
        if not self.path:
            return
        damaged = self.path.with_name(f"{self.path.name}.damaged-{time.time_ns()}")
        for suffix in ("", "-wal", "-shm"):
            if (file := Path(f"{self.path}{suffix}")).exists():
                file.rename(f"{damaged}{suffix}")
        fresh, saved = self._connect(), 0
        with closing(sqlite3.connect(damaged)) as old, transaction(fresh):
            old.text_factory = lambda raw: raw.decode(errors="replace")
            with suppress(sqlite3.DatabaseError):
                # Without this, SQLite refuses a whole file that is shorter than its header says.
                old.execute("PRAGMA writable_schema = ON")
            for key, value in _readable_entries(old):
                stamp = key, _checksum_in(old, key), this_hour()
                fresh.execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", (key, value))
                fresh.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)", stamp)
                saved += 1
        log.warning(
            "The cache was damaged. %d entries were saved; it is kept as %s", saved, damaged
        )


def _is_damage(error: Exception) -> bool:
    """Our queries are fixed, so one that names no column has met a damaged table definition."""
    if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the damaged bytes
        return True
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(_DAMAGED) or name == "SQLITE_ERROR"


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for this switch when two processes open a new file together."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _readable_entries(old: sqlite3.Connection) -> Iterator[tuple[str, Any]]:
    """Reads in order, and leaps over damage in steps that double until one lands clear."""
    query = "SELECT rowid, * FROM entries WHERE rowid > ? ORDER BY rowid"
    reached, leap = 0, 1
    while reached < _LAST_ROW:
        try:
            for row, key, value in old.execute(query, [reached]):
                reached, leap = max(reached, row), 1
                if isinstance(key, str):  # the cut end of a page reads as empty rows
                    yield key, value
            return
        except (sqlite3.DatabaseError, ValueError):
            reached, leap = reached + leap, leap * 2


def _checksum_in(old: sqlite3.Connection, key: str) -> Any:
    with suppress(sqlite3.DatabaseError):
        for (checksum,) in old.execute("SELECT checksum FROM stamps WHERE key = ?", [key]):
            return checksum
    return None
