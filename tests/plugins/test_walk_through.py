"""Follows docs/plugins.md: saves each file that it shows, and runs each command."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from groundsight import evaluate
from tests.support.scripted import square

pytestmark = pytest.mark.installs
PAGE = Path(__file__).resolve().parents[2] / "docs" / "plugins.md"
BLOCK = re.compile(r"(?:`(?P<file>[^`\n]+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.S)


def means(folder):
    metrics = json.loads(Path(folder, "summary.json").read_bytes())["metrics"]
    return {name: metric["mean"] for name, metric in metrics.items()}


def test_the_walk_through_gives_what_it_says(cli, site, word_judge):
    for block in BLOCK.finditer(PAGE.read_text(encoding="utf-8")):
        if block["language"] != "sh":
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
            continue
        for program, *arguments in map(shlex.split, block["text"].splitlines()):
            if program == "pip":
                apart = ["--no-build-isolation", "--target", site]
                subprocess.run([sys.executable, "-m", "pip", *arguments, *apart], check=True)
            else:
                done = cli(*arguments)
                assert (program, done.status) == ("groundsight", 0), done.err
    assert means("first") == {"overlap": 0.8}
    assert means("second") == {"overlap": 0.75, "answer_rate": 1}
    assert means("third") == {"word_count": 5.5, "variety": 1}

    record = {"answer": "Cats purr. Dogs bark.", "evidence": ["Cats purr.", "Dogs bark."]}
    names = ["python:mine.py:megapixels", "python:mine.py:top_item_support"]
    run = evaluate([record | {"images": [square("red", size=(500, 200))]}], names, word_judge)
    assert run.results[0]["scores"] == {"megapixels": 0.1, "top_item_support": 0.5}
