"""Each kind of project is written, installed by pip, tested and used, as its author would."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from groundsight import evaluate
from groundsight.plugins.scaffolding import TYPES, create_project
from tests.support.scripted import COLOUR_JUDGE, square

pytestmark = pytest.mark.installs
RECORD = {
    "answer": "Cats purr loudly.",
    "evidence": ["Dogs bark.", "Cats purr."],
    "relevant": ["2"],
}


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    root = tmp_path_factory.mktemp("projects")
    folders = [create_project(f"my_{kind}", kind, root)[0] for kind in TYPES]
    python("-m", "pip", "install", "--no-build-isolation", "--target", root / "site", *folders)
    return root


@pytest.fixture
def installed(projects, monkeypatch):
    monkeypatch.syspath_prepend(projects / "site")


def test_each_passes_its_own_test(projects):
    environment = os.environ | {"PYTHONPATH": str(projects / "site")}
    tests = projects.glob("*_plugin/tests")
    assert f"{len(TYPES)} passed" in python("-m", "pytest", "-q", *tests, env=environment)


def test_each_is_listed_as_working(installed, cli):
    rows = [line.split() for line in cli("plugin", "list").out.splitlines()[1:]]
    assert {row[1]: row[3:] for row in rows} == {f"my_{kind}": ["0.1.0", "ok"] for kind in TYPES}


def test_the_metrics_give_real_scores(installed):
    run = evaluate([RECORD], ["my_metric_retrieval", "my_metric_generation"])
    assert [metric["mean"] for metric in run.metrics.values()] == pytest.approx([0.25, 2 / 3])


def test_the_judge_judges_what_the_reader_reads(installed):
    text = "answer: Cats purr.\nevidence: Cats purr.\n\nanswer: Cats purr.\nevidence: Dogs bark.\n"
    Path("records.my_reader").write_text(text)
    run = evaluate("records.my_reader", ["faithfulness"], "my_judge:0.9")
    assert run.metrics["faithfulness"]["mean"] == 0.5
    plugins = run.summary["signature"]["plugins"]
    assert {name: plugin["version"] for name, plugin in plugins.items()} == {
        "judge my_judge": "0.1.0",
        "reader my_reader": "0.1.0",
    }


def test_the_model_is_audited_under_the_scenario(installed, cli):
    records = [
        {"question": "What colour is it?", "images": [square(colour)], "references": [reference]}
        for colour, reference in (("red", "red"), ("blue", "blue"), ("green", "yellow"))
    ]
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, records)))
    done = cli(
        "audit", "--provider", "my_model", "--model", "small", "--judge", COLOUR_JUDGE,
        "--scenarios", "my_scenario", "cases.jsonl", "--output", "audit",
    )  # fmt: skip
    assert done.status == 0, done.err
    summary = json.loads(Path("audit/summary.json").read_bytes())
    assert summary["metrics"]["my_scenario"]["mean"] == pytest.approx(2 / 3)
    assert set(summary["signature"]["plugins"]) == {"scenario my_scenario", "provider my_model"}


@pytest.mark.parametrize("name", ["../up", "Caps", "1st", "a-b", "a\n", "", "faithfulness"])
def test_an_unusable_name_writes_nothing(cli, name):
    assert cli("plugin", "create", name, "--type=metric_generation").status == 2
    assert not list(Path().iterdir())


def test_an_existing_project_is_left_alone(cli):
    assert cli("plugin", "create", "mine", "--type=judge").status == 0
    Path("mine_plugin/README.md").write_text("edited")
    again = cli("plugin", "create", "mine", "--type=reader")
    assert (again.status, Path("mine_plugin/README.md").read_text()) == (2, "edited")
