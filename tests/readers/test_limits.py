"""Past a limit the refusal is quick and clear: each case runs with little memory and time."""

import gzip
import json
import os
import resource
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from groundsight.core import limits
from tests.support.scripted import write_records

MEGABYTE = b"a" * limits.MEGABYTE


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (900 * limits.MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    Path("half.py").write_text("def score(path, text):\n    return 0.5\n")
    command = [
        sys.executable,
        "-m",
        "groundsight",
        "eval",
        "--judge",
        "python:half:score",
        *arguments,
    ]
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    return subprocess.run(command, preexec_fn=cap, env=variables, capture_output=True, text=True)


def png_header(side):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content))
            + kind
            + content
            + struct.pack(">I", zlib.crc32(kind + content))
        )

    size = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + size + chunk(b"IDAT", zlib.compress(b"\0" * 1000))


def test_a_record_past_a_limit_fails_alone():
    for side in (13_000, 100_000):
        Path(f"{side}.png").write_bytes(png_header(side))
    with Path("huge.png").open("wb") as file:
        file.truncate(4096 * limits.MEGABYTE)
    cases = [
        ({"answer": "Red.", "image": "13000.png"}, "150,000,000 pixels"),
        ({"answer": "Red.", "image": "100000.png"}, "150,000,000 pixels"),
        ({"answer": "Red.", "image": "huge.png"}, "256 MB"),
        ({"answer": "a" * (limits.MAX_ANSWER_CHARACTERS + 1)}, "1,000,000 characters"),
        ({"answer": "The sky is blue. " * 50_000}, "5,000"),
        ({"answer": "Red.", "evidence": ["a"] * (limits.MAX_EVIDENCE + 1)}, "10,000 items"),
        ('{"a":' * 500 + "1" + "}" * 500, "100 levels"),
        ("[" * 1_000_000, "100 levels"),
    ]
    path = write_records([{"answer": "Red."}, *(record for record, _ in cases)])
    done = capped(path, "--out", "run")
    assert (done.returncode, done.stderr) == (3, "")
    first, *results = map(json.loads, Path("run/results.jsonl").read_text().splitlines())
    assert not first["errors"]
    for result, (_, message) in zip(results, cases, strict=True):
        assert message in result["errors"][0]


def endless_line():
    Path("a.jsonl.gz").write_bytes(
        gzip.compress(b'{"answer": "a"}\n') + gzip.compress(MEGABYTE) * 8000
    )
    return ["a.jsonl.gz"], "line 2: over the limit of 128 MB"


def endless_document():
    Path("a.json.gz").write_bytes(gzip.compress(b"[\n") + gzip.compress(MEGABYTE) * 8000)
    return ["a.json.gz"], "JSON Lines may be of any size"


def workbook_bomb():
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = 2000 * limits.MEGABYTE
    return ["a.xlsx"], "unpacks to over the limit"


def settings_bomb():
    lines = ["map: &a0 [x, x]"] + [
        f"{key}: &a{n + 1} [{', '.join([f'*a{n}'] * 99)}]"
        for n, key in enumerate(("limit", "seed", "k", "sheet", "metrics"))
    ]
    Path("a.yaml").write_text("\n".join(lines))
    return [write_records([{"answer": "Red."}]), "--config", "a.yaml"], "a.yaml"


@pytest.mark.parametrize("make", [endless_line, endless_document, workbook_bomb, settings_bomb])
def test_a_file_past_a_limit_is_refused_in_a_line(make):
    arguments, message = make()
    done = capped(*arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, message in line) == (2, True), line
