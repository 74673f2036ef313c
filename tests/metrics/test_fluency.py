import sys

import pytest

from groundsight import InputError, evaluate
from tests.support.scripted import COLOUR_JUDGE

MODEL = "distilbert/distilgpt2"


@pytest.mark.models
def test_mauve_tells_like_from_unlike_and_warns_of_a_small_sample():
    pytest.importorskip("mauve")

    def run(answer):
        records = [
            {"answer": answer.format(n), "references": [f"The basket holds {n} apples."]}
            for n in range(12)
        ]
        return evaluate(
            [*records, records[0] | {"answer": ""}], "mauve", COLOUR_JUDGE, mauve_model=MODEL
        )

    like, unlike = run("The basket holds **{}**\napples [1]."), run("zq {} ;; xx (((")
    assert like.metrics["mauve"]["mean"] == pytest.approx(1)
    assert unlike.metrics["mauve"]["mean"] < 0.1
    assert like.metrics["mauve"]["reasons"] == {"empty_answer": 1}
    assert any("12 answers are a small sample" in notice for notice in like.summary["notices"])


def test_mauve_runs_only_when_named_and_says_which_extra_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "mauve", None)
    records = [{"answer": "Cats purr.", "references": ["Cats purr."]}]
    assert "mauve" not in evaluate(records, judge=COLOUR_JUDGE).metrics
    with pytest.raises(InputError, match="'mauve' extra"):
        evaluate(records, "mauve", COLOUR_JUDGE)
