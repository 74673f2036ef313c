"""Large records get their score, or an error that names the limit."""

import math

import pytest

from tests.support.scoring import result_of
from tests.support.scripted import COLOUR_JUDGE


def test_rouge_scores_long_texts():
    words = [f"w{at}" for at in range(30_000)]
    record = {"answer": " ".join(words[::2]), "references": [" ".join(words)]}
    assert result_of(record, ["rouge"], COLOUR_JUDGE)["scores"]["rouge"] == pytest.approx(2 / 3)


def test_ndcg_finds_the_best_order_of_many_overlapping_groups():
    ids = [f"d{at}" for at in range(6_001)]
    record = {
        "evidence": [{"id": name} for name in ids[:1] + ids[1::2]],
        "relevant": [ids[at : at + 2] for at in range(6_000)],
    }
    ideal = sum(2 / math.log2(rank + 1) for rank in range(1, 3_001))
    found = 1 + 1 / math.log2(3) + sum(2 / math.log2(rank + 1) for rank in range(3, 3_002))
    scores = result_of(record, ["ndcg@10000"], COLOUR_JUDGE)["scores"]
    assert scores["ndcg@10000"] == pytest.approx(found / ideal)


@pytest.mark.parametrize(
    ("metric", "record", "limit"),
    [
        ("rouge", {"answer": "a " * 100_001, "references": ["a " * 100_000]}, "10,000,000,000"),
        ("diversity@2000", {"evidence": [f"Page {at}" for at in range(1_001)]}, "1,000"),
        (
            "faithfulness",
            {"answer": "The cup is red.\n" * 101, "evidence": [f"Cup {at}" for at in range(5_000)]},
            "500,000",
        ),
    ],
    ids=["rouge", "diversity", "faithfulness"],
)
def test_past_a_limit_the_record_has_an_error_and_no_score(metric, record, limit):
    result = result_of(record, [metric], COLOUR_JUDGE)
    assert result["scores"][metric] is None
    assert f" {limit} " in result["errors"][0]
