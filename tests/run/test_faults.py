"""Whatever goes wrong around a run, no finished work is lost and none is counted twice."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from groundsight import Run
from tests.support.scripted import square, write_records

COUNT = 300
JUDGE = """
import time

def score(path, text):
    time.sleep(0.002)
    with open("calls.log", "a") as log:
        print(text, file=log)
    return int(text.split()[1]) / 1000
"""


@pytest.fixture(autouse=True)
def answers():
    Path("logging_judge.py").write_text(JUDGE)
    Path("calls.log").touch()
    picture = square("red")
    write_records(
        [{"image": picture, "answer": f"Square {n} is red."} for n in range(COUNT)], "a.jsonl"
    )


def start(out="run", **options):
    command = [sys.executable, "-m", "groundsight", "eval", "a.jsonl", "--out", out]
    flags = ["--judge", "python:logging_judge:score", "--metrics", "min_support"]
    return subprocess.Popen(
        [*command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process):
    errors = process.communicate()[1]
    return process.returncode, errors


def calls():
    return Counter(Path("calls.log").read_text().splitlines())


def assert_whole(out="run"):
    run = Run(out)
    assert [it["scores"]["min_support"] for it in run.results] == [n / 1000 for n in range(COUNT)]
    assert run.metrics["min_support"]["scored"] == len(list(run.iter_records())) == COUNT


def test_kills_at_random_moments_repeat_at_most_the_call_in_hand():
    moments = [*sorted(random.Random(0).sample(range(COUNT - 50), 3)), COUNT]
    for moment in moments:
        with start() as process:
            while len(calls()) < moment and process.poll() is None:
                time.sleep(0.003)
            process.kill()
    assert finish(start())[0] == 0
    assert_whole()
    assert calls().total() <= COUNT + len(moments)


@pytest.mark.parametrize("room", [40_000, 400_000])
def test_a_full_disk_stops_the_run_resumably(room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    status, errors = finish(start(preexec_fn=limit_files))
    assert (status, len(errors.splitlines())) == (4, 1), errors
    assert not Path("run/summary.json").exists()
    assert finish(start())[0] == 0
    assert_whole()
    assert calls().total() <= COUNT + 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize("name", ["results.jsonl", "summary.json.part", "report.html.part"])
def test_no_room_for_the_run_folder_keeps_the_verdicts(name):
    assert finish(start())[0] == 0
    for file in ("summary.json", name):
        Path("run", file).unlink(missing_ok=True)
    Path("run", name).symlink_to("/dev/full")
    status, errors = finish(start())
    assert (status, "No space left" in errors) == (4, True), errors
    Path("run", name).unlink(missing_ok=True)
    assert finish(start())[0] == 0
    assert_whole()
    assert calls().total() == COUNT


def test_a_damaged_cache_costs_time_and_nothing_else():
    Path(os.environ["GROUNDSIGHT_CACHE_DIR"], "cache.sqlite").write_bytes(b"junk" * 5000)
    status, errors = finish(start())
    assert (status, "cache was damaged" in errors) == (0, True)
    assert_whole()


def test_two_runs_share_one_cache():
    assert [finish(process)[0] for process in [start("one"), start("two")]] == [0, 0]
    before = calls().total()
    assert finish(start("three"))[0] == 0
    assert calls().total() == before
    for out in ("one", "two", "three"):
        assert_whole(out)
