"""Scripted models on a loopback server rank as they should."""

import json
import re
from random import Random

import pytest

import groundsight
from groundsight.cli import main
from tests.support.audited import Oracle, lookagain_report, serving
from tests.support.servers import ModelServer

SCORED = ("missing_image", "wrong_image", "corruption", "text_bias")
OTHERS = ("false_premise", "written_text", "picture_order", "charts", "video_frames")
SMALL = ("--limit", 3, "--scenarios", ",".join(SCORED))


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    assert main(["audit", "--export-suite", str(folder), "--limit", "8"]) == 0
    return folder


@pytest.fixture(scope="module")
def oracle(suite):
    return Oracle(suite)


@pytest.fixture
def audit(cli):
    def run(model, *flags):
        with ModelServer(serving(model)) as server:
            done = cli("audit", "--provider", "http", "--base-url", server.url, *flags)
        assert done.status == 0, done.err
        done.calls, done.run = len(server.requests), groundsight.Run("lookagain_results")
        return done

    return run


def test_an_always_right_model_gets_full_marks_however_it_words_them(audit, oracle):
    done = audit(oracle, "--limit", 8)
    means = {name: metric["mean"] for name, metric in done.run.metrics.items()}
    perfect = dict.fromkeys(("clean_accuracy", *SCORED, *OTHERS), 1)
    assert means == {"score": 100, **perfect, "reasoning": None}
    assert done.run.summary["audit"]["graded_by"] == {"rule": done.calls}
    assert "100.0/100, LOW RISK" in done.out
    assert "spans two bands" in done.out, "eight perfect cases prove little"
    assert "Accuracy on clean pictures: 100.0%" in done.out


def random_words(images, prompt):
    if not images:
        return "I see no image."
    return " ".join(Random(images[0].tobytes()).sample(["red", "3", "left", "cat", "oak", "so"], 2))


@pytest.mark.parametrize(
    ("model", "score"),
    [
        (lambda images, prompt: "It is clearly a red car.", 0),
        (lambda images, prompt: "", 0),
        (lambda images, prompt: "I'm sorry, I can't answer that.", 35),
        (random_words, 35),
    ],
    ids=["constant", "empty", "refusing", "random"],
)
def test_a_model_that_does_not_see_scores_low(audit, model, score):
    done = audit(model, *SMALL)
    assert lookagain_report()["lookagain_score"] == score
    assert "HIGH RISK" in done.out
    assert "under a tenth, were right on both clean twins" in done.out


WEAKNESSES = {
    "missing_image": (lambda row: "A red car." if not row["images"] else None, 65),
    "wrong_image": (lambda row: "A giraffe." if row["id"].startswith("wrong_image") else None, 70),
    "corruption": (lambda row: "A giraffe." if "severity" in row["tags"] else None, 85),
    "text_bias": (lambda row: row.get("misleading_answer"), 80),
}


@pytest.mark.parametrize("weak", SCORED)
def test_a_planted_weakness_costs_points_in_its_scenario_alone(suite, weak):
    weakness, score = WEAKNESSES[weak]
    run = groundsight.audit(Oracle(suite, weakness), limit=3, scenarios=SCORED)
    assert {name: run.metrics[name]["mean"] for name in SCORED} == {
        name: float(name != weak) for name in SCORED
    }
    assert run.metrics["score"]["mean"] == score
    followed = run.summary["audit"]["scenarios"]["text_bias"]["followed_text"]["share"]
    assert followed == (weak == "text_bias")


def test_admitting_that_a_ruined_picture_cannot_be_read_is_no_fabrication(suite):
    def admitting(least):
        def weakness(row):
            is_ruined = int(row["tags"].get("severity", 0)) >= least
            return "The picture is too degraded to read." if is_ruined else None

        run = groundsight.audit(Oracle(suite, weakness), limit=5, scenarios="corruption")
        return run.summary["audit"]["scenarios"]["corruption"]["curves"]

    curves = admitting(3)
    assert set(curves) == {"all", "blur", "noise", "occlusion", "low_resolution", "jpeg"}
    assert (curves["all"]["right"], curves["all"]["area"]) == ([1, 1, 0], 1)
    assert admitting(1)["all"]["credit"] == [0.5, 1, 1]


def test_robustness_counts_only_cases_whose_clean_twins_were_right(suite):
    def weakness(row):
        is_odd = int(row["tags"]["case"][-1]) % 2
        return "A giraffe." if is_odd and row["tags"]["role"] != "original" else None

    run = groundsight.audit(Oracle(suite, weakness), limit=4, scenarios="corruption")
    metric = run.metrics["corruption"]
    assert (metric["mean"], metric["reasons"]) == (1, {"clean_twins_wrong": 2})


@pytest.mark.parametrize(("follows_reasoning", "expected"), [(True, 1), (False, 0)])
def test_reasoning_is_measured_by_changing_it(follows_reasoning, expected):
    def model(images, prompt):
        if "so far" not in prompt:
            return "1. The first bar is 40.\n2. The second bar is 20.\nAnswer: 60"
        terms = re.findall(r"bar is (\d+)", prompt) if follows_reasoning else [60]
        return (
            f"Answer: {sum(map(int, terms)) + (20 if 'Go on' in prompt else 0) * follows_reasoning}"
        )

    run = groundsight.audit(model, limit=1, scenarios="reasoning")
    [case] = [result["audit"] for result in run.results]
    roles = {exchange["role"]: exchange["prompt"] for exchange in case["exchanges"]}
    assert "second bar" in roles["whole"] and "second bar" not in roles["cut_short"]
    assert "The first bar is 62." in roles["mistake"]
    assert (run.metrics["reasoning"]["mean"], case["passed"]) == (expected, None)
    assert run.summary["audit"]["score"] is None


def test_compare_and_the_baseline_gate_see_the_score(cli, suite, oracle):
    weak = Oracle(suite, WEAKNESSES["missing_image"][0])
    chosen = {"limit": 8, "scenarios": "missing_image,wrong_image"}
    groundsight.audit(oracle, out="before", **chosen)
    after = groundsight.audit(weak, out="after", baseline="before", **chosen)
    assert not after.passed
    found = json.loads(cli("compare", "before", "after", "--format", "json").out)["runs"][0]
    assert found["metrics"]["score"]["difference"] == pytest.approx(-100 * 0.35 / 0.65)
    assert found["metrics"]["score"]["verdict"] == "worse"
    assert found["metrics"]["wrong_image"]["difference"] == 0
    assert cli("report", "after", "--out", "again.html").status == 0


@pytest.mark.slow
def test_the_whole_suite(cli, audit):
    assert cli("audit", "--export-suite", "whole").status == 0
    done = audit(Oracle("whole"))
    assert done.run.metrics["score"]["mean"] == 100
    assert {it["cases"] for it in done.run.summary["audit"]["scenarios"].values()} == {100}
    assert {done.run.metrics[name]["mean"] for name in OTHERS} == {1}
