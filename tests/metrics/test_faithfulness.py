import pytest

from groundsight import evaluate
from tests.support.scripted import COLOUR_JUDGE, square


def result_for(record, judge=COLOUR_JUDGE, **settings):
    return evaluate([record], judge=judge, **settings).results[0]


def test_claims_keep_their_place_and_unchecked_ones_leave_the_mean():
    answer = "Hello! The square is red. The square is blue. Anything else?"
    result = result_for({"image": square("red"), "answer": answer})
    assert [
        (answer[c["start"] : c["end"]], c["verdict"], c["probability"]) for c in result["claims"]
    ] == [
        ("Hello!", "unchecked", None),
        ("The square is red.", "supported", 0.9),
        ("The square is blue.", "unsupported", 0.1),
        ("Anything else?", "unchecked", None),
    ]
    assert result["scores"] == {
        "faithfulness": 0.5,
        "min_support": 0.1,
        "pass_rate": 0.0,
        "answer_rate": 1.0,
    }


def test_each_record_is_judged_against_its_own_pixels():
    records = [{"images": [square(colour)], "answer": "It is red."} for colour in ("red", "blue")]
    results = evaluate(records, judge=COLOUR_JUDGE).results
    assert [result["scores"]["faithfulness"] for result in results] == [1.0, 0.0]


def test_a_claim_may_need_a_picture_and_a_passage_together(word_judge):
    record = {
        "images": [square("red")],
        "evidence": ["Anna painted it."],
        "answer": "Anna painted a red square.",
    }
    assert result_for(record, word_judge)["scores"]["faithfulness"] == 1.0
    assert result_for({**record, "images": []}, word_judge)["scores"]["faithfulness"] == 0.5


@pytest.mark.parametrize(
    ("fields", "reason", "answer_rate"),
    [
        ({"answer": "The photos don't show that."}, "refusal", 0.0),
        ({"answer": " "}, "empty_answer", 0.0),
        ({"answer": "Hello! How can I help you today?"}, "nothing_to_check", 0.0),
        ({"answer": "What a lovely picture!"}, "nothing_to_check", 1.0),
        ({"answer": "The bridge is garble."}, "judge_error", 1.0),
        ({"answer": "The bridge is 90 m long.", "evidence": [""]}, "no_evidence", 1.0),
        ({"answer": "The bridge is 90 m long.", "images": ["gone.png"]}, "record_error", None),
    ],
)
def test_a_failure_has_a_reason_of_its_own_and_no_number(word_judge, fields, reason, answer_rate):
    run = evaluate(
        [{"evidence": ["A bridge."], **fields}], judge=word_judge, fail_under={"faithfulness": 0}
    )
    (result,) = run.results
    assert result["scores"]["faithfulness"] is result["scores"]["min_support"] is None
    assert result["unscored"]["faithfulness"] == reason
    assert result["scores"]["answer_rate"] == answer_rate
    assert run.metrics["faithfulness"]["reasons"] == {reason: 1}
    assert not run.passed


def test_garbled_verdicts_do_not_lower_the_mean(word_judge):
    answers = ["The bridge is long."] * 7 + ["The bridge is garble."] * 3
    records = [{"evidence": ["The bridge is long."], "answer": answer} for answer in answers]
    run = evaluate(
        records, "faithfulness", word_judge, fail_under={"faithfulness": 0.9}, min_coverage=0.8
    )
    metric = run.metrics["faithfulness"]
    assert (metric["mean"], metric["scored"], metric["unscored"]) == (1.0, 7, 3)
    assert run.summary["errors"]["records"] == 3
    assert [gate["passed"] for gate in run.summary["gates"]] == [True, False]
    assert "answer_rate" in run.metrics


def test_evidence_that_the_judge_cannot_read_is_not_dropped_silently():
    records = [
        {"evidence": ["The square is red."], "answer": "The square is red."},
        {
            "evidence": ["A passage.", {"id": "p", "image": square("red")}],
            "answer": "The square is red.",
        },
    ]
    run = evaluate(records, judge=COLOUR_JUDGE)
    assert run.results[0]["unscored"]["faithfulness"] == "judge_cannot_read_evidence"
    assert run.results[1]["claims"][0]["checks"][0]["decided_by"] == "p"
    assert any("does not read passages" in notice for notice in run.summary["notices"])
