import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import scripted
from tests.support.scripted import COLOUR_JUDGE, square, write_records


@pytest.fixture
def answers():
    answer = "The square is red. The square is blue."
    return write_records([{"id": "only", "image": square("red"), "answer": answer}], "a.jsonl")


def test_the_summary_shows_scores_the_worst_claim_and_what_is_known_of_the_judge(cli, answers):
    done = cli("eval", answers, "--judge", COLOUR_JUDGE, "--out", "run")
    assert done.status == 0
    assert "faithfulness  0.500" in done.out
    assert "only: The square is blue." in done.out
    assert "agreement with people is unknown" in done.out
    files = {path.name for path in Path("run").iterdir()}
    assert files >= {"results.jsonl", "records.jsonl", "summary.json", "report.html", "pictures"}


@pytest.mark.parametrize(
    ("broken", "flags", "status"),
    [
        (False, ("--fail-under", "faithfulness=0.5"), 0),
        (False, ("--fail-under", "faithfulness=0.5", "--fail-under", "min_support=0.2"), 1),
        (False, ("--fail-under", "citation_recall=0"), 1),
        (True, (), 3),
        (True, ("--fail-under", "faithfulness=0.6"), 1),
    ],
)
def test_exit_statuses(cli, answers, broken, flags, status):
    if broken:
        with Path(answers).open("a") as file:
            file.write('{"answer": "It is red.", "evidence": [{"image": "gone.png"}]}\n')
    done = cli("eval", answers, "--judge", COLOUR_JUDGE, *flags)
    assert done.status == status
    assert ("a.jsonl, line 2: field evidence[0].image: picture 'gone.png'" in done.out) is broken


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evl", "did you mean 'eval'"),
        ("eval", "name a file"),
        ("eval missing.jsonl", "missing.jsonl"),
        ("eval a.jsonl --metrics faithfullness", "did you mean 'faithfulness'"),
        ("eval a.jsonl --metrics faithfulness@3", "takes no @k"),
        ("eval a.jsonl --metric faithfulness", "did you mean '--metrics'"),
        ("eval a.jsonl --limit 0", "--limit: input should be greater than 0"),
        ("eval a.jsonl --fail-under faithfulness", "NAME=VALUE"),
        ("eval a.jsonl --fail-under faithfulness=nan", "finite number"),
        ("eval a.jsonl --fail-under nonsense=1", "unknown metric"),
        ("eval a.jsonl --claims atomic", "needs a chat model"),
        ("eval a.jsonl --config missing.yaml", "missing.yaml"),
        ("eval a.jsonl --out a.jsonl", "cannot write to a.jsonl"),
    ],
)
def test_bad_settings_stop_before_any_work_in_one_line(
    cli, answers, monkeypatch, arguments, message
):
    monkeypatch.setenv("GROUNDSIGHT_JUDGE", COLOUR_JUDGE)
    done = cli(*arguments.split())
    assert (done.status, done.out) == (2, "")
    (line,) = done.err.splitlines()
    assert message in line
    assert not Path("groundsight-runs").exists()


def test_a_dry_run_counts_what_is_not_cached_and_does_none_of_it(cli, answers):
    scripted.calls.clear()
    dry = ("eval", answers, "--judge", COLOUR_JUDGE, "--dry-run")
    assert "checks not in the cache: 2" in cli(*dry).out
    assert not scripted.calls
    assert not Path("groundsight-runs").exists()
    cli(*dry[:-1])
    assert "checks not in the cache: 0" in cli(*dry).out


def test_users_text_stays_text_in_any_locale():
    Path("never.py").write_text("def score(path, text):\n    return 0\n")
    answer = "Größe: 三 is \x1b[31m[bold]blue[/red]."
    write_records([{"image": square("red"), "answer": answer}], "a.jsonl")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [
        sys.executable,
        "-m",
        "groundsight",
        "eval",
        "a.jsonl",
        "--judge",
        "python:never:score",
    ]
    done = subprocess.run(
        [*command, "--out", "run"], env=os.environ | plain, capture_output=True, check=True
    )
    assert b"[/red]" in done.stdout
    assert b"\x1b" not in done.stdout
    assert "Größe: 三" in Path("run/results.jsonl").read_text(encoding="utf-8")


START_UP = """
import sys

def refuse(event, _):
    assert not event.startswith("socket."), event

sys.addaudithook(refuse)
import groundsight
from groundsight.cli import main
from groundsight.cli.entry import COMMANDS

for command in ([], *([name] for name in COMMANDS)):
    try:
        main([*command, "--help"])
    except SystemExit as end:
        assert end.code == 0
    else:
        raise AssertionError(command)
assert not {"torch", "transformers", "scipy", "pandas"} & sys.modules.keys()
"""


def test_help_loads_no_model_library_opens_no_socket_and_writes_no_file(tmp_path):
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", START_UP], env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "--fail-under" in done.stdout
    assert not list(tmp_path.iterdir())
