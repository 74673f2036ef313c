import pytest

from groundsight import evaluate
from tests.support import word_judge as judge
from tests.support.scripted import square

QUESTION = "When did the bridge open?"
RIGHT = {"id": "right", "text": "The bridge opened in 1932."}
OTHER = {"id": "other", "text": "Wolves sleep by day."}
WRONG, REFUSAL = "Ferries began during 1987.", "I don't know."


def result_for(word_judge, answer, evidence, metrics=None, **fields):
    record = {"question": QUESTION, "answer": answer, "evidence": evidence, **fields}
    return evaluate([record], metrics, word_judge).results[0]


@pytest.mark.parametrize("metrics", [None, ["faithfulness"]])
@pytest.mark.parametrize(
    ("answer", "evidence", "cause"),
    [
        (RIGHT["text"], [RIGHT], None),
        (WRONG, [OTHER], "evidence_lacked"),
        (WRONG, [], None),
        (WRONG, [OTHER, RIGHT], "model_missed"),
        (f"{RIGHT['text']} Its towers are gold.", [RIGHT], "model_added"),
        (REFUSAL, [RIGHT], "model_refused"),
        (REFUSAL, [OTHER], "evidence_lacked"),
        (REFUSAL, [], "evidence_lacked"),
        ("The bridge opened in 1932 [4].", [RIGHT], "wrong_citation"),
    ],
)
def test_a_failed_answer_gets_one_leading_cause(word_judge, metrics, answer, evidence, cause):
    result = result_for(word_judge, answer, evidence, metrics, references=[RIGHT["text"]])
    if result["scores"].get("correctness") == 0 and not evidence:
        cause = "evidence_lacked"
    assert result["cause"] == cause


def test_citing_the_wrong_passage_is_a_cause(word_judge):
    assert result_for(word_judge, "The bridge opened in 1932 [1].", [OTHER, RIGHT])["cause"] == (
        "wrong_citation"
    )


def test_without_references_it_says_what_can_be_told(word_judge):
    assert result_for(word_judge, WRONG, [RIGHT])["cause"] == "model_added"
    assert result_for(word_judge, REFUSAL, [RIGHT])["cause"] == "unknown"
    named = ["faithfulness", "context_relevance"]
    assert result_for(word_judge, WRONG, [OTHER], named)["cause"] == "evidence_lacked"
    assert result_for(word_judge, WRONG, [OTHER], relevant=["right"])["cause"] == "evidence_lacked"


def test_a_refusal_about_a_picture_is_needless_only_if_it_has_an_answer(word_judge):
    asked = {"evidence": [], "images": [square("red")]}
    assert result_for(word_judge, REFUSAL, **asked)["cause"] == "unknown"
    assert result_for(word_judge, REFUSAL, **asked, references="Red.")["cause"] == "model_refused"


def test_rightly_refusing_what_has_no_answer_is_no_failure(word_judge):
    assert result_for(word_judge, REFUSAL, [OTHER], references="Not answerable")["cause"] is None


def test_an_answer_that_passes_costs_no_further_check(word_judge):
    result_for(word_judge, RIGHT["text"], [RIGHT], ["faithfulness"], references="It was in 1932.")
    assert len(judge.read) == 1


def test_an_error_while_finding_the_cause_fails_no_record(word_judge):
    result = result_for(word_judge, WRONG, [RIGHT], ["faithfulness"], facts=["We garble it."])
    assert (result["errors"], result["verdict"]) == ([], "fail")


def test_the_context_metrics_are_shares(word_judge):
    facts = [RIGHT["text"], "Tolls cost four dollars.", "Wolves sleep.", "Nobody crossed."]
    evidence = [{"text": "When did the bridge open? The bridge opened in 1932."}, OTHER]
    named = ["context_recall", "context_relevance"]
    scores = result_for(word_judge, None, evidence, named, facts=facts)["scores"]
    assert scores == {"context_recall": 0.5, "context_relevance": 0.5}
    scores = result_for(word_judge, None, [], named, facts=facts)["scores"]
    assert scores == {"context_recall": 0, "context_relevance": None}
