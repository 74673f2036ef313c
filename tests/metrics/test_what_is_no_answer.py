"""Thinking, control tokens and a tool's failure text, as the metrics see them."""

import pytest

import groundsight
from groundsight.judges.chat import grounds
from groundsight.judges.chat.prompting import verdict_request
from groundsight.sdk import Check, Piece
from tests.support import word_judge

FERRY = "The ferry leaves at nine."
THOUGHT = f"<think>Zebras graze outside.</think>{FERRY}"


@pytest.fixture(autouse=True)
def judge_by_words(monkeypatch):
    monkeypatch.setattr("groundsight.judges.local.build", word_judge.build, raising=False)


def check(answer, *metrics, **fields):
    with groundsight.Checker(metrics=list(metrics), cache=False) as checker:
        return checker.check(answer=answer, evidence=[FERRY], **fields)


def test_thinking_is_no_claim_of_the_answer():
    result = check(THOUGHT, "faithfulness")
    assert [claim["text"] for claim in result["claims"]] == [FERRY]


def test_chain_metrics_read_thinking_without_failing_the_answer():
    result = check(THOUGHT, "faithfulness", "grounding_rate")
    assert (result["scores"]["faithfulness"], result["scores"]["grounding_rate"]) == (1, 0.5)
    assert result["verdict"] == "pass"


@pytest.mark.parametrize(
    "answer",
    [
        "<think>Maybe at ten. Or",
        "<|im_end|>",
        "<think>A</think>IDK",
        "...",
        "\u200b",
        "{}",
        '{"answer": null}',
    ],
)
def test_a_reply_that_says_nothing_is_no_answer(answer):
    assert check(answer, "answer_rate")["scores"]["answer_rate"] == 0


@pytest.mark.parametrize("answer", ["Failed to obtain answer via API.", "Empty Response"])
def test_a_failure_text_is_unscored(answer):
    scores = check(answer, "faithfulness", "answer_rate")["scores"]
    assert set(scores.values()) == {None}


def test_a_chat_judge_is_told_of_lead_ins_only_where_there_is_one():
    def request(lead_in):
        asked = Check("It is red.", (Piece("1", FERRY),), lead_in=lead_in)
        return verdict_request({1: asked}, grounds.ACROSS_FIRST, again=False)

    assert '<lead_in id="1">A ferry waits.</lead_in>' in request("A ferry waits.").parts[0]
    assert "lead_in" not in request(None).system + request(None).parts[0]
