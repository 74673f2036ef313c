import sqlite3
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
