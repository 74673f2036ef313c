"""A key-value store in one SQLite file, safe across threads and processes."""

import json
import logging
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from groundsight.cache import pruning
from groundsight.cache.database import FILE_NAME, Database, this_hour, transaction
from groundsight.core import strict_json
from groundsight.core.errors import Failure

_KEYS_A_QUERY = 500
_SLACK = 0.1
"""The share of a size limit that is cleared at a time, so that clearing is rare."""

Item = TypeVar("Item")
Result = TypeVar("Result")
Vet = Callable[[str, Any], bool]
"""Given the key and value of an entry that has no checksum, says whether it may be served."""
log = logging.getLogger(__name__)


class Cache:
    """Values by key, where a key is the `strict_json.digest` of all that decides the value.

    Each `put` is committed at once, so it survives `kill -9`. Without a folder, values last only
    until `close`. Past `max_bytes`, the entries that went longest unused make room.
    """

    def __init__(self, folder: Path | None = None, max_bytes: int | None = None) -> None:
        self.persistent = folder is not None
        """False under `--no-cache`, where bulky values such as encodings are not worth storing."""
        self.max_bytes = max_bytes
        self._database = Database(folder / FILE_NAME if folder else None)
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def checkpoint_in(self, folder: Path) -> None:
        """Moves a cache that has no folder into this one, so that a stopped run can resume."""
        if not self.persistent:
            self.close()
            self._database = Database(folder / FILE_NAME)

    def get(self, key: str) -> Any:
        """The JSON value or bytes stored under `key`, else None."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str], vet: Vet | None = None) -> dict[str, Any]:
        """Leaves out what is damaged, and any entry of the first release that `vet` refuses."""
        found, stamps, now = {}, [], this_hour()
        for key, is_bytes, raw, stamped, used in self._rows(list(keys)):
            checksum = _checksum(key, raw)
            try:
                value = raw if is_bytes else json.loads(raw)
                is_sound = stamped == checksum or (stamped is None and (not vet or vet(key, value)))
            except (ValueError, TypeError, LookupError, AttributeError):
                is_sound = False
            if not is_sound:
                log.debug("a damaged or outdated cache entry will be computed again")
                continue
            found[key] = value
            if used != now or (vet and stamped is None):
                stamps.append((key, checksum if vet else stamped, now))
        if stamps:
            self._write([], stamps)
        return found

    def put(self, key: str, value: Any) -> None:
        """Stores a JSON value or bytes."""
        stored = value if isinstance(value, bytes) else strict_json.dumps(value)
        raw = stored if isinstance(stored, bytes) else stored.encode()
        self._write([(key, stored)], [(key, _checksum(key, raw), this_hour())])
        if (limit := self.max_bytes) is not None and self._run(pruning.bytes_in_use) > limit:
            self._run(lambda it: pruning.shrink_to(it, int(limit * (1 - _SLACK))))

    def through(
        self,
        items: Mapping[str, Item],
        compute: Callable[[list[Item]], Iterable[tuple[int, Any]]],
        vet: Vet | None = None,
    ) -> Iterator[tuple[str, Any]]:
        """Yields each key with its value: the stored ones first, then the rest as they finish.

        `compute` gets the missing items and yields `(position, value)` in any order. A `Failure`
        is passed on and not stored.
        """
        found = self.get_many(items, vet)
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

    def count(self) -> int:
        """How many entries it holds."""
        return self._run(pruning.count_entries)

    def prune(self, max_bytes: int | None = None, unused_days: float | None = None) -> None:
        """Removes what is too old, then what went longest unused, and gives the space back."""
        if unused_days is not None:
            hour = this_hour() - 24 * unused_days
            self._run(lambda it: pruning.drop_unused_since(it, hour))
        if max_bytes is not None:
            self._run(lambda it: pruning.shrink_to(it, max_bytes))
        self._run(pruning.compact)

    def _rows(self, keys: Sequence[str]) -> list[Any]:
        def select(connection: sqlite3.Connection) -> list[Any]:
            rows: list[Any] = []
            for start in range(0, len(keys), _KEYS_A_QUERY):
                batch = keys[start : start + _KEYS_A_QUERY]
                # As bytes, since damaged text would fail the whole query.
                rows += connection.execute(
                    "SELECT key, typeof(value) = 'blob', CAST(coalesce(value, '') AS BLOB), "
                    "CAST(checksum AS INT), CAST(used AS INT) FROM entries "
                    f"LEFT JOIN stamps USING (key) WHERE key IN ({','.join('?' * len(batch))})",
                    batch,
                )
            return rows

        return self._run(select) if keys else []

    def _write(self, entries: Sequence[Any], stamps: Sequence[Any]) -> None:
        def insert(connection: sqlite3.Connection) -> None:
            with transaction(connection):
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries)
                connection.executemany("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)", stamps)

        self._run(insert)

    def _run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._lock:
            return self._database.run(work)


def _checksum(key: str, raw: bytes) -> int:
    return zlib.crc32(raw, zlib.crc32(key.encode()))
