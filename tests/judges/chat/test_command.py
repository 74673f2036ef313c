"""The chat judge from end to end, through `groundsight eval` and `groundsight.evaluate`."""

import asyncio
import json
import logging
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import groundsight
from tests.support import word_judge
from tests.support.scripted import square, write_records
from tests.support.servers import KEY, MODELS, Fail, Fault, Say, in_turn, judging

AGREE = judging(lambda claim, asked: "supported")


def rows(count):
    return [
        {"answer": f"The bridge is {number} m long.", "evidence": [f"It is {number} m long."]}
        for number in range(count)
    ]


def command(server, records, *flags, provider="http"):
    judge = ["--judge", MODELS[provider], "--base-url", server.url]
    return [
        "eval",
        write_records(records),
        "--metrics",
        "faithfulness",
        "--out",
        "run",
        *judge,
        *flags,
    ]


def summary():
    return json.loads(Path("run/summary.json").read_text(encoding="utf-8"))


def results():
    lines = Path("run/results.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("provider", MODELS)
def test_the_key_is_in_no_run_folder_cache_or_log(server, cli, caplog, provider):
    caplog.set_level(logging.DEBUG)

    def echo_the_key(asked):
        if "is 1 m" in asked.text:
            return Fail(400, f"cannot serve {asked.key}")
        if "is 2 m" in asked.text:
            return f"Your key is {asked.key}"
        return judging(lambda *_: {"verdict": "supported", "reason": asked.key})(asked)

    server.script = echo_the_key
    records = [*rows(3), {"answer": "It is red.", "images": [square("red")]}]

    ran = cli(*command(server, records, "--api-key", KEY, provider=provider))

    assert ran.status == 3
    assert {asked.key for asked in server.requests} == {KEY}
    assert [row["scores"]["faithfulness"] for row in results()] == [1, None, None, 1]
    folders = (Path("run"), Path(os.environ["GROUNDSIGHT_CACHE_DIR"]))
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    assert {"summary.json", "results.jsonl", "cache.sqlite"} <= {file.name for file in files}
    assert not [file for file in files if KEY.encode() in file.read_bytes()]
    assert KEY not in ran.out + ran.err + caplog.text


def test_garbled_rows_are_errors_and_not_zeros(server, cli):
    server.script = lambda asked: "junk" if asked.claims[1][14] in "012" else AGREE(asked)
    assert cli(*command(server, rows(10))).status == 3
    faithfulness = summary()["metrics"]["faithfulness"]
    assert (faithfulness["mean"], faithfulness["scored"]) == (1, 7)


def test_a_bad_key_stops_after_one_request(server, cli):
    server.script = in_turn(Fail(401))
    ran = cli(*command(server, rows(20)))
    assert (ran.status, len(server.requests)) == (4, 1)
    assert "key was not accepted" in ran.err


def test_a_dry_run_counts_the_calls_that_a_run_makes(server, cli):
    records = [*rows(6), *rows(6)]
    dry = cli(*command(server, records, "--dry-run", provider="openai"))
    assert not server.requests

    cli(*command(server, records, provider="openai"))

    assert len(server.requests) == summary()["usage"]["calls"] == 6
    assert "6" in dry.out.split()
    assert "$" in dry.out


@pytest.mark.parametrize("caching", [[], ["--no-cache"]])
def test_the_cost_limit_stops_in_a_resumable_state(server, cli, caching):
    server.script = lambda asked: Say(json.dumps(AGREE(asked)), tokens=(1000, 10))
    limit = ["--max-cost", "0.035", "--input-price", "10", "--output-price", "0"]
    arguments = command(server, rows(5), *limit, *caching)

    assert (cli(*arguments).status, len(server.requests)) == (4, 3)
    assert (cli(*arguments).status, len(server.requests)) == (0, 5)
    assert summary()["metrics"]["faithfulness"]["scored"] == 5


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 4), ("SIGKILL", -9)])
def test_a_run_ended_during_a_hang_pays_only_for_the_rest(server, cli, stop, status):
    hanging = threading.Event()

    def hang_at_row_15(asked):
        if asked.number < 15:
            return AGREE(asked)
        hanging.set()
        return Fault.HANG

    server.script = hang_at_row_15
    arguments = command(server, rows(20), "--concurrency", "1")
    program = Path(sys.executable).with_name("groundsight")
    with subprocess.Popen([program, *arguments], stderr=subprocess.DEVNULL) as process:
        try:
            assert hanging.wait(60)
            process.send_signal(signal.Signals[stop])
            assert process.wait(60) == status
        finally:
            process.kill()
    with Path("run/results.jsonl").open("a") as torn:
        torn.write('{"id": "16", "sco')
    server.script = AGREE

    assert cli(*arguments).status == 0
    assert len(server.requests) == 16 + 5
    assert len(results()) == 20


def test_evaluate_works_inside_event_loops_and_repeats_no_call(server):
    async def scores(out):
        options = {"judge": MODELS["openai"], "base_url": server.url, "out": out}
        return groundsight.evaluate(rows(2), metrics=["faithfulness"], **options).summary["metrics"]

    first, second = asyncio.run(scores("one")), asyncio.run(scores("two"))

    assert first == second
    assert first["faithfulness"]["mean"] == 1
    assert len(server.requests) == 2


def test_atomic_facts_are_judged_one_by_one(server, cli):
    answer = "The bridge is long and red."
    facts = [{"id": 1, "fact": f"The bridge is {word}.", "quote": word} for word in ("long", "red")]
    by_word = judging(lambda claim, asked: "supported" if "long" in claim else "unsupported")
    server.script = lambda asked: by_word(asked) if asked.claims else {"facts": facts}

    cli(
        *command(server, [{"answer": answer, "evidence": ["A long bridge."]}], "--claims", "atomic")
    )

    (row,) = results()
    spans = [(answer[claim["start"] : claim["end"]], claim["verdict"]) for claim in row["claims"]]
    assert spans == [("long", "supported"), ("red", "unsupported")]
    assert row["scores"]["faithfulness"] == 0.5


def test_a_cascade_says_who_decided_and_what_that_saved(server, cli, monkeypatch):
    records = [*rows(2), {"answer": "The bridge is garble.", "evidence": ["A bridge."]}]
    monkeypatch.setattr("groundsight.judges.local.build", word_judge.build, raising=False)

    ran = cli(*command(server, records, "--cascade", provider="openai"))

    deciders = [row["claims"][0]["checks"][0]["judge"] for row in results()]
    assert deciders == ["words", "words", MODELS["openai"]]
    assert (len(server.requests), summary()["usage"]["saved_calls"]) == (1, 2)
    assert "saved 2 calls" in ran.out
