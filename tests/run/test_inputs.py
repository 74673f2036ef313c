"""No output replaces an input, and a changed input or a damaged run folder is an error."""

import os
import shutil
from pathlib import Path

import pytest

from groundsight import InputError, evaluate
from tests.support import word_judge as words
from tests.support.reported import answers, run_of
from tests.support.scripted import square, write_records

pytestmark = pytest.mark.usefixtures("word_judge")
TABLE = "answer,evidence\nBees fly.,Bees fly.\n"


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "command",
    [
        "report . --format csv",
        "report . --markdown linked.md",
        "compare . . --out linked.md",
        "eval results.csv --judge words --out other --markdown linked.md",
    ],
)
def test_an_output_that_is_the_input_is_refused(cli, command, link):
    Path("results.csv").write_text(TABLE)
    link("results.csv", "linked.md")
    assert cli("eval", "results.csv", "--judge", "words", "--out", ".").status == 0

    done = cli(*command.split())

    assert (done.status, "over its input" in done.err) == (2, True)
    assert Path("results.csv").read_text() == Path("linked.md").read_text() == TABLE
    assert not Path("other").exists()


def test_a_run_knows_its_input_from_any_folder(cli, monkeypatch):
    Path("results.csv").write_text(TABLE)
    evaluate("results.csv", judge="words", out="run")
    monkeypatch.chdir("run")
    assert cli("report", ".", "--out", "../results.csv").status == 2
    assert cli("report", ".", "--format", "csv").status == 0


@pytest.mark.parametrize("name", ["summary.json.part", "report.html.part", "results.jsonl.part"])
def test_nothing_is_written_through_a_link_in_a_temporary_files_place(name):
    Path("mine.txt").write_text("mine")
    run_of(answers([True]), "run")
    Path("run", name).symlink_to("../mine.txt")
    assert run_of(answers([False]), "run").metrics["faithfulness"]["mean"] == 0
    assert Path("mine.txt").read_text() == "mine"


@pytest.mark.parametrize("count", [2, 3, 4])
def test_an_input_that_changes_during_the_run_is_an_error(count):
    picture = square("red")

    def score(path, text):
        write_records([{"image": picture, "answer": "It is blue and round."}] * count)
        return 1

    file = write_records([{"image": picture, "answer": "It is red."}] * 3)
    with pytest.raises(InputError, match="records.jsonl changed"):  # noqa: RUF043
        evaluate(file, "faithfulness", score, "run")
    assert not Path("run/summary.json").exists()


def test_a_picture_that_changes_during_the_run_fails_its_record():
    records = [{"image": square(colour), "answer": "It is red."} for colour in ("blue", "red")]

    def score(path, text):
        square("green", "red.png")
        return 1

    sound, changed = evaluate(records, "faithfulness", score).results
    assert (sound["scores"]["faithfulness"], changed["scores"]["faithfulness"]) == (1, None)
    assert "'red.png' changed" in changed["errors"][0]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_report_that_finds_no_room_loses_no_work_without_a_cache(cli):
    command = ("eval", write_records(answers([True] * 3)), "--judge", "words", "--no-cache")
    assert cli(*command, "--out", "run", "--junit", "/dev/full").status == 4
    words.read.clear()
    assert cli(*command, "--out", "run", "--junit", "junit.xml").status == 0
    assert not words.read
    assert not Path("run/.checkpoint").exists()


@pytest.mark.parametrize(
    ("name", "sound", "damaged", "cause"),
    [
        ("results.jsonl", b'"claims"', b'"cloims"', "line 1: it has no `claims`"),
        ("results.jsonl", b'"start": 0', b'"start": []', "`claims.0.start` is damaged"),
        ("results.jsonl", b'"supported"', b'"supportad"', "unknown verdict"),
        ("records.jsonl", b"apples", b"\xe5pples", "records.jsonl, line 1"),
        ("summary.json", b'"mean"', b'"moan"', "it has no `metrics.faithfulness.mean`"),
        ("summary.json", b'"records": 2', b'"records": 3', "2 lines for the run's 3 records"),
    ],
)
def test_a_damaged_run_folder_is_refused_with_the_cause(cli, name, sound, damaged, cause):
    run_of(answers([True, True]), "run")
    shutil.copytree("run", "sound")
    Path("run", name).write_bytes(Path("run", name).read_bytes().replace(sound, damaged, 1))
    for command in ("report run --format junit --fail-under faithfulness=1", "compare sound run"):
        done = cli(*command.split())
        assert (done.status, cause in done.err) == (2, True), done.err


@pytest.mark.parametrize("name", ["judge.py", "photo.PNG"])
def test_no_report_replaces_code_or_a_picture(name):
    Path("results.csv").write_text(TABLE)
    Path(name).write_text("mine")
    with pytest.raises(InputError, match="over"):
        evaluate("results.csv", judge="words", markdown=name)
    assert Path(name).read_text() == "mine"
