import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from groundsight import InputError, RunStopped
from groundsight.cache import Cache
from groundsight.core.errors import Failure


def test_values_outlive_the_process_and_failures_do_not(tmp_path):
    asked = []

    def compute(items):
        asked.extend(items)
        return enumerate({"a": (1, 2), "b": b"\0bytes", "c": Failure("no")}[item] for item in items)

    for _ in range(2):
        with Cache(tmp_path) as cache:
            values = dict(cache.through({item: item for item in "abc"}, compute))
        assert values == {"a": [1, 2], "b": b"\0bytes", "c": Failure("no")}
    assert asked == ["a", "b", "c", "c"]


def test_writers_that_open_one_new_cache_together_lose_nothing(tmp_path):
    def fill(writer):
        with Cache(tmp_path) as cache:
            for n in range(50):
                cache.put(f"{writer}-{n}", n)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(4)))
    with Cache(tmp_path) as cache:
        assert len(cache.get_many(f"{writer}-{n}" for writer in range(4) for n in range(50))) == 200


@pytest.mark.parametrize(("damaged_at", "least_saved"), [(0, 0), (0.5, 1800)])
def test_a_damaged_cache_is_set_aside_and_what_can_be_read_is_saved(
    tmp_path, caplog, damaged_at, least_saved
):
    values = {f"key{n}": f"{n:0200}" for n in range(2000)}
    with Cache(tmp_path) as cache:
        for key, value in values.items():
            cache.put(key, value)
    path = tmp_path / "cache.sqlite"
    with path.open("r+b") as file:
        file.seek(int(path.stat().st_size * damaged_at) // 4096 * 4096)
        file.write(b"\xff" * 8192)
    with Cache(tmp_path) as cache:
        found = cache.get_many(values)
        cache.put("new", 1)
        assert cache.get("new") == 1
    assert len(found) >= least_saved
    assert found.items() <= values.items()
    assert list(tmp_path.glob("cache.sqlite.damaged-*"))
    assert "The cache was damaged" in caplog.text


def test_a_newer_or_unwritable_cache_is_refused_clearly(tmp_path):
    connection = sqlite3.connect(tmp_path / "cache.sqlite")
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    with pytest.raises(InputError, match="newer groundsight"):
        Cache(tmp_path).get("a")
    with pytest.raises(RunStopped, match="GROUNDSIGHT_CACHE_DIR"):
        Cache(tmp_path / "cache.sqlite" / "below").get("a")


def filled(folder, count=300):
    values = {f"key{n}": {"verdict": f"{n:0200}"} for n in range(count)}
    with Cache(folder) as cache:
        for key, value in values.items():
            cache.put(key, value)
    return values


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [(b'{"verdict"', b'{"vurdict"'), (b'{"verdict"', b'{"v\xe5rdict"'), (b'0017"', b'0018"')],
)
def test_an_entry_with_one_changed_byte_is_not_served(tmp_path, sound, damaged):
    values, path = filled(tmp_path), tmp_path / "cache.sqlite"
    path.write_bytes(path.read_bytes().replace(sound, damaged))
    with Cache(tmp_path) as cache:
        assert "key17" not in cache.get_many(values)
        assert dict(cache.through(values, enumerate)) == values
        assert cache.get_many(values) == values


@pytest.mark.parametrize("damaged", [b"KEY, vblue)", b"KEY, v\xe5lue)", b"K\xe5Y, value)"])
def test_a_damaged_table_definition_stops_no_run(tmp_path, damaged):
    values, path = filled(tmp_path, 20), tmp_path / "cache.sqlite"
    path.write_bytes(path.read_bytes().replace(b"KEY, value)", damaged))
    with Cache(tmp_path) as cache:
        assert dict(cache.through(values, enumerate)) == values


@pytest.mark.parametrize(("kept", "least_saved"), [(0.97, 270), (0.5, 90)])
def test_a_truncated_cache_keeps_what_can_be_read(tmp_path, kept, least_saved):
    values, path = filled(tmp_path), tmp_path / "cache.sqlite"
    os.truncate(path, int(path.stat().st_size * kept))
    with Cache(tmp_path) as cache:
        found = cache.get_many(values)
    assert len(found) >= least_saved
    assert found.items() <= values.items()


def test_entries_with_no_checksum_are_vetted_once(tmp_path):
    with sqlite3.connect(tmp_path / "cache.sqlite") as connection:
        connection.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value)")
        rows = [("good", '{"ok": true}'), ("wrong", '{"ok": false}'), ("damaged", '{"ko": true}')]
        connection.executemany("INSERT INTO entries VALUES (?, ?)", rows)
    connection.close()
    with Cache(tmp_path) as cache:
        keys = [key for key, _ in rows]
        assert len(cache.get_many(keys)) == 3
        assert list(cache.get_many(keys, lambda _, value: value["ok"])) == ["good"]
        assert list(cache.get_many(keys, lambda *_: False)) == ["good"]


def test_a_size_limit_holds_and_keeps_the_newest(tmp_path):
    with Cache(tmp_path, max_bytes=200_000) as cache:
        for n in range(400):
            cache.put(f"key{n}", bytes(3000))
        assert len(cache.get_many(f"key{n}" for n in range(380, 400))) == 20
        assert cache.get("key0") is None
    assert (tmp_path / "cache.sqlite").stat().st_size <= 220_000


def test_the_command_shows_prunes_and_clears(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("GROUNDSIGHT_CACHE_DIR", str(tmp_path))
    assert "0 entries" in cli("cache").out
    assert not list(tmp_path.iterdir())
    with monkeypatch.context() as long_ago:
        long_ago.setattr(time, "time", lambda now=time.time(): now - 40 * 86_400)  # noqa: B008
        keys = list(filled(tmp_path))
    with Cache(tmp_path) as cache:
        cache.get_many(keys[:200])
    assert "300 entries" in cli("cache").out
    assert cli("cache", "--older-than", 30).status == 2
    assert "Removed 100 entries" in cli("cache", "prune", "--older-than", 30).out
    assert cli("cache", "prune", "--max-size", "50kB").status == 0
    assert 30_000 < (tmp_path / "cache.sqlite").stat().st_size <= 50_000
    assert ": 0 entries" in cli("cache", "clear").out
