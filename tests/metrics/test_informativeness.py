import pytest

from groundsight import evaluate
from tests.support import word_judge as words
from tests.support.scoring import outcome, result_of
from tests.support.scripted import COLOUR_JUDGE, square

NAMES = ["completeness", "relevance", "informativeness"]
FACTS = ["Cats sleep.", "Cats hunt.", "Dogs bark."]
RECORD = {"question": "Do cats sleep?", "answer": "Cats sleep [1]. Fish swim.", "facts": FACTS}


def test_the_f1_is_taken_for_each_answer_and_then_averaged(word_judge):
    perfect = {"question": "Do cats sleep?", "answer": "Cats sleep.", "facts": FACTS[:1]}
    silent = {"question": "Do cats sleep?", "answer": "Cats sleep.", "facts": FACTS[2:]}
    run = evaluate([RECORD, perfect, silent], NAMES, word_judge)
    assert [list(result["scores"].values()) for result in run.results] == [
        [0.5, 0.5, 0.5],
        [1, 1, 1],
        [0, 1, 0],
    ]
    assert run.metrics["informativeness"]["mean"] == 0.5


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"references": ["Cats sleep. Dogs bark."]}, 0.5),
        ({"references": ["Dogs bark.", "Cats sleep. Fish swim."]}, 1),
        ({"references": ["Cats sleep."], "facts": ["Dogs bark."]}, 0),
        ({"references": ["Not answerable"]}, "nothing_to_check"),
        ({"facts": []}, "nothing_to_check"),
        ({"facts": ["Cats sleep.", "Garble."]}, 1),
        ({"facts": ["Garble."]}, "judge_error"),
        ({"facts": FACTS, "answer": "I don't know."}, "refusal"),
        ({"facts": FACTS, "answer": "<think>Cats sleep. Dogs bark.</think> Fish swim."}, 0),
    ],
)
def test_completeness(word_judge, change, expected):
    record = {"answer": "Cats sleep. Fish swim."} | change
    assert outcome(record, "completeness", word_judge) == expected


def test_a_bare_reference_is_matched_by_rule(word_judge):
    record = {"question": "How many cats are there?", "references": ["3"]}
    assert outcome(record | {"answer": "Three."}, "completeness", word_judge) == 1
    assert outcome(record | {"answer": "There are 4 cats."}, "completeness", word_judge) == 0
    assert not words.read


def test_relevance_sees_the_questions_picture_and_no_evidence(word_judge):
    record = RECORD | {"images": [square("red")], "evidence": ["Fish swim."]}
    result = result_of(record, ["relevance"], word_judge)
    checks = [check for claim in result["claims"] for check in claim["checks"]]
    assert [(check["purpose"], check["evidence"]) for check in checks] == [
        ("relevance", ["red.png"])
    ] * 2


def test_a_bare_answer_is_made_a_statement_for_relevance(word_judge):
    record = {"question": "How many cats are there?", "answer": "3"}
    assert outcome(record, "relevance", word_judge) == 0.5
    assert words.read[0].claim == "There are 3 cats."


def test_completeness_opens_no_picture(word_judge):
    assert outcome(RECORD | {"images": ["gone.png"]}, "completeness", word_judge) == 0.5


def test_they_run_unnamed_only_where_the_judge_can(word_judge):
    assert set(NAMES) <= set(evaluate([RECORD], judge=word_judge).metrics)
    left_out = evaluate([RECORD], judge=COLOUR_JUDGE).summary["left_out"]
    assert left_out["completeness"] == "this judge does not check coverage"
