"""`system=`: the user's own function gives the answers."""

import asyncio
import json
import sqlite3
import threading
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from groundsight import InputError, Run, RunStopped, evaluate
from tests.support.scripted import COLOURS, square, write_records

QUESTIONS = [{"id": f"q{n}", "question": f"What does box {n} hold?"} for n in range(6)]


def rag(record):
    text = f"Box {record['id'][1:]} holds apples."
    return {"answer": text, "evidence": [{"id": "p", "text": text}]}


@pytest.fixture
def run(word_judge):
    def evaluated(system, questions=QUESTIONS, **settings):
        return evaluate(questions, ["faithfulness"], word_judge, system=system, **settings)

    return evaluated


def test_what_it_returns_is_judged_and_timed(cli, word_judge):
    spec = f"python:{__name__}:rag"
    done = cli("eval", write_records(QUESTIONS), "--system", spec, "--judge", word_judge)
    [folder] = Path("groundsight-runs").iterdir()
    run = Run(folder)
    assert (done.status, run.metrics["faithfulness"]["mean"]) == (0, 1)
    assert next(run.iter_records())["answer"] == "Box 0 holds apples."
    seconds = sorted(result["latency"] for result in run.results)
    latency = run.summary["system"]["latency"]
    assert seconds[0] <= latency["median"] <= latency["p95"] <= seconds[-1]

    cli("eval", "records.jsonl", "--system", spec, "--judge", word_judge)
    assert len(list(Path("groundsight-runs").iterdir())) == 2


def test_text_alone_is_judged_against_the_records_own_pictures(run):
    Path("set").mkdir()
    square("red", "set/it.png")
    path = write_records([{"question": "What is it?", "image": "it.png"}], "set/questions.jsonl")

    def look(record):
        corner = Image.open(record["images"][0]).getpixel((0, 0))
        return f"The square is {next(name for name, it in COLOURS.items() if it == corner)}."

    assert run(look, path).metrics["faithfulness"]["mean"] == 1


def test_pictures_that_it_returns_keep_their_pixels(run):
    picture = Image.new("RGB", (32, 32), COLOURS["blue"])
    finished = run(lambda _: {"answer": "The square is blue.", "evidence": [{"image": picture}]})
    assert finished.metrics["faithfulness"]["mean"] == 1


def test_it_never_sees_or_changes_references_and_labels(run):
    seen = []
    record = {
        "question": "What is it?",
        "wanted": "A secret",
        "answer": "An old secret",
        "facts": ["secret"],
        "relevant": ["secret"],
        "label": True,
        "groundTruth": "more secrets",
        "tags": {"document": "a.pdf", "gold_page": "secret"},
        "user": "ann",
    }

    def peek(record):
        seen.append(record)
        return {"answer": "It is a box.", "evidence": ["A box."], "references": ["mine"]}

    finished = run(peek, [record], map={"references": "wanted"})
    assert seen == [{"question": "What is it?", "tags": {"document": "a.pdf"}, "user": "ann"}]
    assert "A secret" in json.dumps(next(finished.iter_records())["references"])


def test_an_exception_fails_its_record_alone_and_counts_against_coverage(run):
    def shaky(record):
        return {"q1": lambda: 1 / 0, "q2": lambda: None}.get(record["id"], lambda: rag(record))()

    finished = run(shaky, fail_under={"faithfulness": 0.9}, min_coverage=0.9)
    assert finished.metrics["faithfulness"]["reasons"] == {"record_error": 2}
    assert "ZeroDivisionError" in finished.results[1]["errors"][0]
    assert "holds no answer" in finished.results[2]["errors"][0]
    assert (finished.passed, finished.summary["system"]["failed"]) == (False, 2)
    assert not run(lambda _: 1 / 0, fail_under={"faithfulness": 0.1}).passed


def test_a_dropped_connection_is_tried_again_and_a_bug_only_if_asked(run):
    calls = Counter()

    def flaky(record):
        calls[record["id"]] += 1
        if calls[record["id"]] == 1:
            raise ConnectionResetError if record["id"] == "q0" else KeyError
        return rag(record)

    assert run(flaky, QUESTIONS[:2]).metrics["faithfulness"]["scored"] == 1
    calls.clear()
    assert run(flaky, QUESTIONS[:2], retries=1).metrics["faithfulness"]["scored"] == 2


@pytest.mark.parametrize("is_async", [False, True])
def test_calls_run_together_up_to_the_limit_and_a_stuck_one_times_out(run, is_async):
    barrier, release, loops = threading.Barrier(2), threading.Event(), set()

    def blocking(record):
        if record["id"] == "q5":
            release.wait(60)
        elif record["id"] != "q0":
            barrier.wait(10)
        return rag(record)

    async def awaiting(record):
        loops.add(asyncio.get_running_loop())
        return await asyncio.to_thread(blocking, record)

    try:
        finished = run(awaiting if is_async else blocking, concurrency=2, timeout=2, retries=0)
    finally:
        release.set()
    assert [bool(it["errors"]) for it in finished.results] == [False] * 5 + [True]
    assert "no answer in 2 s" in finished.results[5]["errors"][0]
    assert len(loops) == is_async


def test_a_plain_function_stays_in_the_callers_thread(run):
    with sqlite3.connect(":memory:") as connection:
        finished = run(lambda record: connection.execute("SELECT 1") and rag(record))
    assert finished.summary["errors"]["records"] == 0


def test_a_stopped_run_resumes_and_a_new_one_asks_afresh(run):
    asked, stop_at = [], ["q4"]

    def stopping(record):
        if record["id"] in stop_at:
            raise KeyboardInterrupt
        asked.append(record["id"])
        time.sleep(0.01)
        return rag(record)

    with pytest.raises(KeyboardInterrupt):
        run(stopping, out="run")
    stop_at.clear()
    finished = run(stopping, out="run")
    assert asked == [record["id"] for record in QUESTIONS]
    assert min(result["latency"] for result in finished.results) >= 0.01
    assert any("4 answers were kept" in notice for notice in finished.summary["notices"])
    run(stopping, out="run")
    assert len(asked) == 12


def test_it_can_stop_the_run_itself(run):
    def down(record):
        raise RunStopped("the index is being rebuilt")

    with pytest.raises(RunStopped, match="being rebuilt"):
        run(down)


def test_mistakes_in_the_settings_and_a_dry_run_call_nothing(run, cli, word_judge):
    with pytest.raises(InputError, match="unknown metric"):
        run(pytest.fail, fail_under={"faithful": 1})
    with pytest.raises(InputError, match="python:MODULE:FUNCTION"):
        run("my_rag")
    flags = ("--system", "python:pytest:fail", "--judge", word_judge, "--dry-run")
    assert "would be called for 6 records" in cli("eval", write_records(QUESTIONS), *flags).out


def test_a_frameworks_result_gives_its_answer_and_evidence(run):
    def chain(record):
        text = rag(record)["answer"]
        return {"result": text, "source_documents": [SimpleNamespace(page_content=text)]}

    assert run(chain).metrics["faithfulness"]["mean"] == 1
