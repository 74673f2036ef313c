import asyncio
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from groundsight import InputError, Run, evaluate
from groundsight.core.check import Check
from groundsight.core.score import Score
from groundsight.metrics.base import Aggregate, metric
from tests.support import scripted
from tests.support.scripted import COLOUR_JUDGE, square, write_records


@pytest.fixture
def calls():
    scripted.calls.clear()
    return scripted.calls


def numbered(count, **fields):
    picture = square("red")
    return [{"image": picture, "answer": f"Square {n} is red.", **fields} for n in range(count)]


def test_a_second_run_asks_nothing_and_gives_the_same(calls):
    records = [{"image": Image.new("RGB", (8, 8), "red"), "answer": "The square is red."}] * 2
    first, second = (evaluate(records, judge=COLOUR_JUDGE).results for _ in range(2))
    assert first == second
    assert len(calls) == 1


def test_the_cache_follows_pixels_and_not_names(calls):
    def run(path):
        evaluate([{"image": path, "answer": "The square is red."}], judge=COLOUR_JUDGE)
        return len(calls)

    assert run(square("red", "a.png")) == 1
    assert run(square("blue", "a.png")) == 2
    assert run(Path("a.png").rename("b.png")) == 2


def test_no_cache_reads_and_leaves_nothing(calls, tmp_path):
    for _ in range(2):
        evaluate(numbered(1), judge=COLOUR_JUDGE, out="run", cache=False, cache_dir="cache")
    assert len(calls) == 2
    assert not list(tmp_path.rglob("*.sqlite*"))


def test_the_judge_meets_each_pictures_claims_together(calls):
    colours = ["red", "blue"] * 3
    records = [{"image": square(c), "answer": f"Square {n} is red."} for n, c in enumerate(colours)]
    run = evaluate(records, judge=COLOUR_JUDGE)
    assert [Path(path).stem for path, _ in calls] == ["red"] * 3 + ["blue"] * 3
    assert [result["scores"]["faithfulness"] for result in run.results] == [1, 0] * 3


def test_results_keep_input_order_across_windows():
    run = evaluate([{"answer": "Yes."}] * 2100, "answer_rate")
    assert [result["id"] for result in run.results] == [str(n) for n in range(1, 2101)]
    assert run.summary["records"] == run.metrics["answer_rate"]["scored"] == 2100


def test_a_limit_draws_a_seeded_sample_in_input_order():
    def ids(seed):
        return [r["id"] for r in evaluate(numbered(50), "answer_rate", limit=5, seed=seed).results]

    assert ids(1) == ids(1) == sorted(ids(1), key=int)
    assert len(ids(1)) == 5
    assert ids(1) != ids(2)


def test_intervals_are_clustered_by_tag_else_picture_else_question():
    def clusters(records, **settings):
        return evaluate(records, "answer_rate", **settings).metrics["answer_rate"]["clusters"]

    records = [
        {"answer": "Yes.", "question": f"Is it {n % 4}?", "tags": {"doc": n % 3}} for n in range(12)
    ]
    assert clusters(records) == 4
    pictured = [{**it, "image": square(("red", "blue")[n % 2])} for n, it in enumerate(records)]
    assert clusters(pictured) == 2
    assert clusters(pictured, cluster_by="doc") == 3
    with pytest.raises(InputError, match="did you mean 'doc'"):
        clusters(records, cluster_by="docs")


def test_the_interval_is_wilsons_on_the_clusters():
    answers = {"a": "YYYY", "b": "YYYN", "c": "YYNN", "d": "YYYN", "e": "YYNN", "f": "YNNN"}
    records = [
        {"question": question, "answer": "Yes." if mark == "Y" else ""}
        for question, marks in answers.items()
        for mark in marks
    ]
    run = evaluate(records, "answer_rate")
    found = run.metrics["answer_rate"]
    # The six cluster means have a standard error of 0.107044, as 20.45 independent records would.
    # This is Wilson's interval for so many, with t(5) = 2.570582, and t's own upper end.
    assert (found["mean"], found["low"], found["high"]) == pytest.approx(
        (0.625, 0.35332, 0.90017), abs=1e-5
    )
    assert any("only 6 independent clusters" in notice for notice in run.summary["notices"])


def test_a_run_folder_can_be_moved():
    evaluate(numbered(1, mine="kept"), judge=COLOUR_JUDGE, out="run")
    Path("red.png").unlink()
    run = Run(shutil.move("run", "moved"))
    (picture,) = run.results[0]["pictures"]
    assert Image.open(run.path / "pictures" / f"{picture['digest']}.jpg").size == (32, 32)
    assert next(run.iter_records())["mine"] == "kept"
    assert (run.summary["format"], run.summary["signature"]["judge"]["name"]) == (1, COLOUR_JUDGE)


def test_a_different_run_is_not_overwritten_unasked():
    evaluate(numbered(2), judge=COLOUR_JUDGE, out="run")
    evaluate(numbered(2), judge=COLOUR_JUDGE, out="run", fail_under={"faithfulness": 0.5})
    for records, metrics in ((numbered(3), None), (numbered(2), "answer_rate")):
        with pytest.raises(InputError, match="holds a different run"):
            evaluate(records, metrics, COLOUR_JUDGE, "run")
    assert len(Run("run").results) == 2
    assert len(evaluate(numbered(3), judge=COLOUR_JUDGE, out="run", overwrite=True).results) == 3


def test_users_files_are_never_written_over():
    path = write_records(numbered(1), "records.jsonl")
    before = Path(path).read_bytes()
    with pytest.raises(InputError, match="write over its input"):
        evaluate(path, judge=COLOUR_JUDGE, out=".", overwrite=True)
    with pytest.raises(InputError, match="not from this run"):
        evaluate(numbered(1), judge=COLOUR_JUDGE, out=".")
    assert Path(path).read_bytes() == before


def test_a_finished_run_survives_an_interrupted_replacement():
    def interrupted(path, text):
        raise KeyboardInterrupt

    evaluate(numbered(2), judge=COLOUR_JUDGE, out="run")
    with pytest.raises(KeyboardInterrupt):
        evaluate(numbered(3), judge=interrupted, out="run", overwrite=True)
    assert len(Run("run").results) == 2


def test_two_runs_cannot_write_one_folder():
    def judge(path, text):
        with pytest.raises(InputError, match="another run is writing"):
            evaluate(numbered(1), "answer_rate", out="run", overwrite=True)
        return 1

    assert evaluate(numbered(1), judge=judge, out="run").metrics["faithfulness"]["mean"] == 1


def test_a_newer_folder_is_refused_clearly():
    summary = evaluate(numbered(1), "answer_rate", out="run").summary
    Path("run/summary.json").write_text(json.dumps(summary | {"format": 99}))
    with pytest.raises(InputError, match="newer groundsight"):
        Run("run")


def test_it_works_inside_a_running_event_loop():
    async def twice():
        return [
            evaluate(numbered(1), judge=COLOUR_JUDGE).metrics["faithfulness"]["mean"]
            for _ in range(2)
        ]

    assert asyncio.run(twice()) == [1, 1]


def test_a_metric_can_ask_again_after_a_verdict(word_judge):
    @metric(fields=("answer",))
    def second_guess(case):
        (first,) = yield [Check("Cats purr.", case.evidence)]
        (second,) = yield [Check("Dogs bark." if first.credit else "Owls hoot.", case.evidence)]
        return second.credit

    records = [
        {"answer": "", "evidence": [text]} for text in ("Cats purr. Dogs bark.", "Dogs bark.")
    ]
    run = evaluate(records, [second_guess], word_judge)
    assert [result["scores"]["second_guess"] for result in run.results] == [1, 0]


def test_a_metric_of_the_whole_data_set_gets_one_value_and_an_interval():
    @metric(aggregate=Aggregate(max))
    def longest(case):
        return len(case.record.answer) or Score.unscored("empty")

    found = evaluate([{"answer": "x" * n} for n in range(9)], [longest]).metrics["longest"]
    assert (found["mean"], found["high"], found["scored"], found["unscored"]) == (8, 8, 8, 1)
    assert found["low"] < 8
