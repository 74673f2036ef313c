import asyncio
import gc
import json
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from groundsight import Checker, InputError, RunStopped, evaluate
from groundsight.judges.catalogue import JUDGES
from groundsight.testing import assert_grounded
from tests.support.scripted import square
from tests.support.word_judge import WordJudge

PASSAGE = "The bridge opened in 1932. It carries eight lanes."


def records():
    return [
        {
            "id": "a",
            "answer": "The bridge opened in 1932 [1]. Wolves sleep.",
            "evidence": [PASSAGE],
        },
        {
            "id": "b",
            "question": "What colour?",
            "answer": "A red square.",
            "images": [square("red")],
        },
        {"id": "c", "answer": "We garble this claim.", "evidence": [PASSAGE]},
        {"id": "d", "answer": "A square.", "images": ["missing.png"]},
        {"id": "e", "answer": ["not", "text"], "evidence": 3},
        {"id": "f", "answer": "", "evidence": []},
    ]


def numbered(n):
    return {
        "id": str(n),
        "answer": f"Box {n} holds apples.",
        "evidence": [f"Box {n} holds apples."],
    }


class Gated(WordJudge):
    """Waits to be let through, and notes each batch and each judge that was built."""

    def __init__(self, cache):
        super().__init__(cache)
        self.batches, self.entered, self.through = [], threading.Event(), threading.Event()
        self.through.set()
        BUILT.append(self)

    def read(self, checks):
        self.batches.append(len(checks))
        self.entered.set()
        assert self.through.wait(30)
        if any("refuse" in check.claim for check in checks):
            raise InputError("this check is refused")
        return super().read(checks)


BUILT = []


def build(argument, settings, cache):
    return Gated(cache)


@pytest.fixture
def gated():
    BUILT.clear()
    with JUDGES.temporarily("gated", f"{__name__}:build"):
        yield "gated"


@pytest.mark.parametrize("metrics", [None, ["faithfulness", "citation_recall"]])
def test_many_records_get_the_lines_that_eval_writes(word_judge, metrics):
    run = evaluate(records(), metrics, word_judge, "run")
    with Checker(metrics, word_judge) as checker:
        results = checker.check_many(records())
    assert results == [json.loads(it) for it in Path("run/results.jsonl").read_text().splitlines()]
    assert [bool(result["errors"]) for result in run.results] == [0, 0, 1, 1, 1, 0]


def test_one_record_whole_by_keywords_or_awaited_gets_the_line_that_eval_writes(word_judge):
    record = records()[0]
    [expected] = evaluate([record], judge=word_judge).results
    with Checker(judge=word_judge) as checker:
        assert checker.check(record) == checker.check(**record) == expected
        assert asyncio.run(checker.acheck(record)) == expected
        assert checker.check_many([]) == []


def test_a_record_that_cannot_be_read_says_why(word_judge):
    with Checker(judge=word_judge) as checker:
        result = checker.check(answer="A cat.", evidence=[3])
        with pytest.raises(TypeError, match="one record"):
            checker.check("A cat.")
    assert "field evidence[0]" in result["errors"][0]
    assert set(result["unscored"].values()) == {"record_error"}


def test_unusable_settings_are_refused_at_once():
    with pytest.raises(InputError, match="did you mean 'faithfulness'"):
        Checker(["faithfulnes"])


def test_it_writes_nothing_but_the_cache(word_judge, tmp_path):
    with Checker(judge=word_judge, cache=False, out="run") as checker:
        checker.check(numbered(1))
    with Checker(judge=word_judge, cache_dir="kept") as checker:
        checker.check(numbered(1))
    assert [path.name for path in tmp_path.iterdir()] == ["kept"]


def test_annotations_alone_go_to_their_own_judge_as_in_eval():
    record = {"answer": "There is a dog.", "detected_objects": ["dog"]}
    with Checker(["faithfulness"]) as checker:
        assert checker.check(record) == evaluate([record], ["faithfulness"]).results[0]


def test_checks_that_arrive_together_share_a_batch_and_a_bad_one_fails_alone(gated):
    async def crowd(checker, judge, extra):
        judge.through.clear()
        judge.entered.clear()
        first = asyncio.create_task(checker.acheck(numbered(extra["id"])))
        await asyncio.to_thread(judge.entered.wait)
        rest = [asyncio.create_task(checker.acheck(it)) for it in (*map(numbered, range(8)), extra)]
        await asyncio.sleep(0.5)
        judge.through.set()
        return await asyncio.gather(first, *rest, return_exceptions=True)

    with Checker(["faithfulness"], gated, cache=False) as checker:
        asyncio.run(crowd(checker, BUILT[0], numbered(8) | {"id": 100}))
        assert BUILT[0].batches == [1, 9]
        bad = {"id": 101, "answer": "They refuse it.", "evidence": ["No."]}
        *good, failure = asyncio.run(crowd(checker, BUILT[0], bad))
    assert [it["scores"]["faithfulness"] for it in good] == [1] * 9
    assert isinstance(failure, InputError)


def test_each_of_many_threads_gets_its_own_result(word_judge):
    with Checker(["faithfulness"], word_judge) as checker, ThreadPoolExecutor(16) as pool:
        results = list(pool.map(checker.check, map(numbered, range(200))))
    assert [it["claims"][0]["text"] for it in results] == [
        numbered(n)["answer"] for n in range(200)
    ]
    with pytest.raises(RunStopped, match="closed"):
        checker.check(numbered(0))


@pytest.mark.slow
def test_memory_stays_flat():
    image = square("red")

    def held_after(numbers):
        for n in numbers:
            checker.check(answer=f"Square {n} is red.", images=[image], evidence=[f"Text {n}."])
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    with Checker(["faithfulness"], lambda path, text: 0.9, cache=False) as checker:
        tracemalloc.start()
        before, after = held_after(range(5000)), held_after(range(5000, 8000))
        tracemalloc.stop()
    assert after - before < 200_000


def test_assert_grounded_keeps_its_judge_between_calls(gated):
    for n in range(3):
        assert assert_grounded(numbered(n), judge=gated).results[0]["id"] == str(n)
    assert len(BUILT) == 1
    assert_grounded(numbered(0), judge=gated, cache=False)
    assert len(BUILT) == 2


@pytest.mark.models
def test_the_local_judge_serves_several_threads():
    answers = {
        "The bridge opened in 1932.": 1,
        "The bridge opened in 1987.": 0,
        "The bridge carries eight lanes.": 1,
        "The bridge is closed to cars.": 0,
    }
    with Checker(["faithfulness"]) as checker, ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda it: checker.check(answer=it, evidence=PASSAGE), answers)
        assert [it["scores"]["faithfulness"] for it in results] == list(answers.values())
