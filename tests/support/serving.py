"""Runs `groundsight serve` as its own process, with a judge that does as a claim says."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2 as httpx

JUDGE = "python:tests.support.serving:judge"
ROOT = str(Path(__file__).parents[2])


def judge(claim, passages, image_paths):
    if "waits" in claim:
        Path("waiting").touch()
        until(Path("go").exists)
    if "breaks" in claim:
        raise ValueError(claim)
    return 0.9 if image_paths or claim in " ".join(passages) else 0.1


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(*flags, folder=None, judge=JUDGE):
    command = [sys.executable, "-m", "groundsight", "serve", "--port", "0", "--judge", judge]
    paths = os.pathsep.join(filter(None, [ROOT, os.environ.get("PYTHONPATH")]))
    with subprocess.Popen(
        [*command, *map(str, flags)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths},
    ) as process:
        try:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            url = line.split()[2]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                until(lambda: client.get("/healthz").status_code == 200, 600)
                yield SimpleNamespace(process=process, client=client, url=url, folder=folder)
        finally:
            process.terminate()
