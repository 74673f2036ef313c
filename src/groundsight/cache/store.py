"""A key-value store in one SQLite file, safe across threads and processes."""

import json
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from groundsight.core import strict_json
from groundsight.core.errors import Failure, InputError, RunStopped, describe

FORMAT = 1
FILE_NAME = "cache.sqlite"
_KEYS_A_QUERY = 500
_BUSY_SECONDS = 60
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

Item = TypeVar("Item")
Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Cache:
    """Values by key, where a key is the `strict_json.digest` of all that decides the value.

    Each `put` is committed at once, so it survives `kill -9`. Without a folder, values last only
    until `close`.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.persistent = folder is not None
        """False under `--no-cache`, where bulky values such as encodings are not worth storing."""
        self._path = folder / FILE_NAME if folder else None
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def checkpoint_in(self, folder: Path) -> None:
        """Moves a cache that has no folder into this one, so that a stopped run can resume."""
        if not self.persistent:
            self.close()
            self._path = folder / FILE_NAME

    def get(self, key: str) -> Any:
        """The JSON value or bytes stored under `key`, else None."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        wanted, found = list(keys), {}
        for start in range(0, len(wanted), _KEYS_A_QUERY):
            batch = wanted[start : start + _KEYS_A_QUERY]
            query = f"SELECT key, value FROM entries WHERE key IN ({','.join('?' * len(batch))})"
            for key, value in self._execute(query, batch):
                try:
                    found[key] = value if isinstance(value, bytes) else json.loads(value)
                except (ValueError, TypeError):
                    log.debug("a damaged cache entry will be computed again")
        return found

    def put(self, key: str, value: Any) -> None:
        """Stores a JSON value or bytes."""
        stored = value if isinstance(value, bytes) else strict_json.dumps(value)
        self._execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", (key, stored))

    def through(
        self,
        items: Mapping[str, Item],
        compute: Callable[[list[Item]], Iterable[tuple[int, Any]]],
    ) -> Iterator[tuple[str, Any]]:
        """Yields each key with its value: the stored ones first, then the rest as they finish.

        `compute` gets the missing items and yields `(position, value)` in any order. A `Failure`
        is passed on and not stored.
        """
        found = self.get_many(items)
        yield from found.items()
        missing = [key for key in items if key not in found]
        if not missing:
            return
        for position, value in compute([items[key] for key in missing]):
            if not isinstance(value, Failure):
                self.put(missing[position], value)
                if not isinstance(value, bytes):
                    value = json.loads(strict_json.dumps(value))  # as a later run will read it
            yield missing[position], value

    def _execute(self, query: str, values: Sequence[Any]) -> list[Any]:
        with self._lock:
            try:
                try:
                    return self._connect().execute(query, values).fetchall()
                except sqlite3.DatabaseError as error:
                    if not getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                        raise
                    self._set_aside()
                    return self._connect().execute(query, values).fetchall()
            except (sqlite3.Error, OSError) as error:
                raise RunStopped(
                    f"the cache {self._path} cannot be used: {describe(error)}; free some space, "
                    "set GROUNDSIGHT_CACHE_DIR or pass --no-cache"
                ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self._path or "", _BUSY_SECONDS, isolation_level=None, check_same_thread=False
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
                f"the cache {self._path} has format {version}, from a newer groundsight; "
                "upgrade, or set GROUNDSIGHT_CACHE_DIR"
            )
        _use_write_ahead_log(connection)
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value)")
        if version < FORMAT:
            connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _set_aside(self) -> None:
        """Starts afresh, keeping the damaged file and whatever can still be read from it."""
        self.close()
        if not self._path:
            return
        damaged = self._path.with_name(f"{self._path.name}.damaged-{time.time_ns()}")
        for suffix in ("", "-wal", "-shm"):
            if (file := Path(f"{self._path}{suffix}")).exists():
                file.rename(f"{damaged}{suffix}")
        fresh = self._connect()
        fresh.execute("BEGIN")
        saved = fresh.executemany(
            "INSERT OR IGNORE INTO entries VALUES (?, ?)", _readable_entries(damaged)
        ).rowcount
        fresh.execute("COMMIT")
        log.warning(
            "The cache was damaged. %d entries were saved; it is kept as %s", saved, damaged
        )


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


def _readable_entries(path: Path) -> Iterator[tuple[str, Any]]:
    """Reads inwards from both ends of the table, each until it meets the damage."""
    connection = sqlite3.connect(path)
    try:
        for order in ("ASC", "DESC"):
            try:
                yield from connection.execute(
                    f"SELECT key, value FROM entries ORDER BY rowid {order}"
                )
            except sqlite3.DatabaseError:
                continue
    finally:
        connection.close()
