import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from groundsight import Run
from tests.support.scripted import square, write_records

JUDGE = """
import os

def score(path, text):
    if text.startswith(f"Square {os.environ.get('STOP_AT')} "):
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    with open("calls.log", "a") as log:
        print(text, file=log)
    return int(text.split()[1]) / 20
"""


def command(*flags, **variables):
    arguments = ["eval", "answers.jsonl", "--judge", "python:stopping:score", *flags]
    return subprocess.run(
        [sys.executable, "-m", "groundsight", *arguments],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("stop", "status", "flags"),
    [
        (signal.SIGKILL, -9, ()),
        (signal.SIGKILL, -9, ("--no-cache",)),
        (signal.SIGINT, 4, ("--no-cache",)),
        (signal.SIGTERM, 4, ()),
    ],
)
def test_the_same_command_goes_on_where_it_stopped(stop, status, flags):
    Path("stopping.py").write_text(JUDGE)
    records = [{"image": square("red"), "answer": f"Square {n} is red."} for n in range(20)]
    write_records(records, "answers.jsonl")

    stopped = command(*flags, STOP_AT=15, SIGNAL=int(stop))
    assert stopped.returncode == status
    assert "Traceback" not in stopped.stderr
    (folder,) = Path("groundsight-runs").iterdir()
    assert len((folder / "results.jsonl").read_text().splitlines()) == 15
    with (folder / "results.jsonl").open("a") as results:
        results.write('{"id": "half a li')

    assert command(*flags).returncode == 0
    calls = Counter(Path("calls.log").read_text().splitlines())
    assert (len(calls), set(calls.values())) == (20, {1})
    assert [r["scores"]["min_support"] for r in Run(folder).results] == [n / 20 for n in range(20)]
