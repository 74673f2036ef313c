from pathlib import Path

import pytest

from groundsight import InputError, Run, compare, evaluate
from tests.support.scripted import square, write_records
from tests.support.servers import Fail, ModelServer, judging

POLITE = "The answer stays polite, and gives no legal advice."
RECORDS = [
    {"id": n, "question": "Can I return it?", "answer": it, "evidence": ["Returns take 30 days."]}
    for n, it in enumerate(["Yes, within 30 days.", "Read the policy, you fool."])
]


@pytest.fixture
def server():
    script = judging(lambda claim, asked: "unsupported" if "fool" in asked.text else "supported")
    with ModelServer(script) as running:
        yield running


def test_a_criterion_is_a_metric_like_any_other(cli, server):
    flags = [
        write_records(RECORDS),
        "--judge",
        "http:m",
        "--base-url",
        server.settings()["base_url"],
    ]
    flags += ["--criterion", f"polite={POLITE}", "--metrics", "polite"]
    assert "calls: 2" in cli("eval", *flags, "--dry-run").out
    assert cli("eval", *flags, "--fail-under", "polite=0.9", "--out", "run").status == 1
    results = Run("run").results
    assert [result["scores"] for result in results] == [{"polite": 1}, {"polite": 0}]
    assert results[1]["checks"][0]["claim"] == POLITE
    cli("eval", *flags, "--out", "again")
    assert Run("again").summary["usage"]["calls"] == 0
    assert compare("run", "again").differences[0]["difference"] == 0


def test_the_judge_sees_the_question_pictures_evidence_and_answer():
    seen = []
    script = judging(lambda claim, asked: seen.append(asked) or "supported")
    Path("settings.yaml").write_text(f"criterion:\n  polite: {POLITE}\n")
    with ModelServer(script) as server:
        record = RECORDS[0] | {"images": [square("red")]}
        evaluate([record], ["polite"], "http:m", config="settings.yaml", **server.settings())
    [asked] = seen
    assert all(it in asked.text for it in (POLITE, "Can I return", "Returns take", "Yes, within"))
    assert len(asked.images) == 1


def test_a_failure_leaves_it_unscored():
    with ModelServer(lambda asked: Fail(400, "no")) as server:
        run = evaluate(RECORDS, ["p"], "http:m", criterion={"p": POLITE}, **server.settings())
    assert run.metrics["p"]["reasons"] == {"judge_error": 2}


@pytest.mark.parametrize(
    ("criterion", "judge", "problem"),
    [
        ({"polite": POLITE}, "local", "needs a chat model"),
        ({"faithfulness": POLITE}, "local", "built-in metric"),
        (["a=One.", "a=Two."], "local", "each NAME once"),
        ([POLITE], "local", "write NAME=TEXT"),
        ({"polite": " "}, "local", "say in a sentence"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(criterion, judge, problem):
    with pytest.raises(InputError, match=problem):
        evaluate(RECORDS, judge=judge, criterion=criterion)
