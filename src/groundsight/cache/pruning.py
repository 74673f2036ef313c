"""Measures the cache, and removes the entries that went longest unused."""

from sqlite3 import Connection

from groundsight.cache.database import transaction

_BYTES_BESIDE_A_VALUE = 140
"""Roughly what an entry's key, stamp and place in the index take."""


def count_entries(connection: Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM entries").fetchone()[0])


def bytes_in_use(connection: Connection) -> int:
    """The file less its free pages, which new entries fill first."""
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def drop_unused_since(connection: Connection, hour: float) -> None:
    with transaction(connection):
        _drop(
            connection,
            connection.execute("SELECT key FROM stamps WHERE used < ?", [hour]).fetchall(),
        )


def shrink_to(connection: Connection, max_bytes: int) -> None:
    with transaction(connection):
        oldest_last = connection.execute(
            "SELECT key, coalesce(length(value), 0) FROM entries LEFT JOIN stamps USING (key) "
            "ORDER BY used DESC, entries.rowid DESC"
        ).fetchall()
        while oldest_last and (excess := bytes_in_use(connection) - max_bytes) > 0:
            keys = []
            while oldest_last and excess > 0:
                key, size = oldest_last.pop()
                keys.append((key,))
                excess -= size + _BYTES_BESIDE_A_VALUE
            _drop(connection, keys)


def compact(connection: Connection) -> None:
    connection.execute("VACUUM")
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _drop(connection: Connection, keys: list[tuple[str]]) -> None:
    for table in ("entries", "stamps"):
        connection.executemany(f"DELETE FROM {table} WHERE key = ?", keys)
