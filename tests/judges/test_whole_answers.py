"""The verdict on a whole answer: `pass`, `fail` or `review`."""

import math
import re

import pytest

from groundsight import evaluate
from groundsight.judges.catalogue import JUDGES
from groundsight.sdk import Assessment, Decision, Failure, ReadingJudge, Status, Verdict
from groundsight.testing import assert_grounded
from tests.support.servers import ModelServer, judging


class AsWritten(ReadingJudge):
    """Gives a claim the probability that it names, and blames the word "wrong"."""

    def signature(self):
        return {"name": "as written"}

    def identity(self, check):
        return check.claim

    def read(self, checks):
        for position, check in enumerate(checks):
            named = re.search(r"0\.\d+", check.claim)
            yield position, float(named[0]) if named else Failure("garbled")

    def verdict(self, check, chance):
        return Verdict(
            Status.SUPPORTED if chance >= 0.5 else Status.UNSUPPORTED,
            chance,
            close_call=abs(chance - 0.5) < 0.15,
            spans=tuple(found.span() for found in re.finditer("wrong", check.claim)),
        )


class Multiplying(AsWritten):
    def assess(self, judged):
        chance = math.prod(verdict.probability for _, verdict in judged)
        return Assessment(Decision.PASS if chance > 0.6 else Decision.REVIEW, chance)


def build(argument, settings, cache):
    return (Multiplying if argument or settings.cascade else AsWritten)(cache)


@pytest.fixture(autouse=True)
def _judge():
    with JUDGES.temporarily("written", f"{__name__}:build"):
        yield


def answer(*chances):
    text = " ".join(f"Box {n} scores {chance} today." for n, chance in enumerate(chances))
    return {"answer": text, "evidence": ["The scores."]}


@pytest.mark.parametrize(
    ("chances", "verdict", "probability"),
    [
        ((0.9, 0.8), "pass", 0.8),
        ((0.9, 0.1), "fail", 0.1),
        ((0.9, 0.55), "review", 0.55),
        ((0.9, 0.45), "review", 0.45),
        ((0.45, 0.1), "fail", 0.1),
        ((0.9, "nothing"), "review", None),
        ((0.1, "nothing"), "fail", 0.1),
        (("nothing",), None, None),
        ((), None, None),
    ],
)
def test_the_claims_decide_the_answer(chances, verdict, probability):
    [result] = evaluate([answer(*chances)], ["pass_rate"], "written").results
    assert (result["verdict"], result["probability"]) == (verdict, probability)
    assert result["scores"]["pass_rate"] == (verdict and verdict == "pass")


def test_verdicts_are_counted_and_the_pass_rate_can_be_gated():
    answers = [answer(0.9), answer(0.8), answer(0.5), answer(0.1), answer()]
    run = evaluate(answers, ["faithfulness"], "written", fail_under={"pass_rate": 0.6})
    assert run.summary["verdicts"] == {"pass": 2, "fail": 1, "review": 1}
    assert (run.metrics["pass_rate"]["mean"], run.passed) == (0.5, False)


def test_a_judge_may_weigh_the_claims_its_own_way():
    [result] = evaluate([answer(0.7, 0.7)], ["faithfulness"], "written:multiplying").results
    assert (result["verdict"], result["probability"]) == ("review", pytest.approx(0.49))


def test_the_words_at_fault_are_found_in_the_answer():
    text = "The wrong box scores 0.9 [1].\n\n- The lid [1] is **wrong** at 0.1."
    [result] = evaluate([answer() | {"answer": text}], ["faithfulness"], "written").results
    assert "spans" not in result["claims"][0]
    start = text.rindex("wrong")
    assert result["claims"][1]["spans"] == [{"start": start, "end": start + 5}]


def test_a_cascade_sends_on_the_weakest_claims_of_an_answer_that_needs_review():
    answers = [answer(0.9, 0.95), answer(0.7, 0.99, 0.75, 0.8)]
    with (
        ModelServer(judging(lambda claim, asked: "supported")) as server,
        JUDGES.temporarily("local", f"{__name__}:build"),
    ):
        run = evaluate(answers, ["faithfulness"], "http:paid", cascade=True, **server.settings())
    judges = [[it["checks"][0]["judge"] for it in result["claims"]] for result in run.results]
    assert judges == [["as written"] * 2, ["http:paid", "as written"] * 2]
    assert run.summary["verdicts"] == {"pass": 2, "fail": 0, "review": 0}
    assert (run.summary["usage"]["settled"], run.summary["usage"]["passed_on"]) == (4, 2)


def test_assert_grounded_can_tolerate_review_but_no_failure_or_error():
    with pytest.raises(AssertionError, match="faithfulness must be at least 1"):
        assert_grounded(answer(0.9, 0.45), judge="written")
    assert_grounded(answer(0.9, 0.45), judge="written", allow_review=True)
    with pytest.raises(AssertionError, match="1 of 1 fail"):
        assert_grounded(answer(0.9, 0.1), judge="written", allow_review=True)
    for allow_review in (False, True):
        with pytest.raises(AssertionError, match="garbled"):
            assert_grounded(answer(0.9, "nothing"), judge="written", allow_review=allow_review)
