import pytest

from groundsight import evaluate
from groundsight.core.check import Kind
from tests.support import word_judge as words
from tests.support.scoring import outcome, result_of
from tests.support.scripted import COLOUR_JUDGE


def test_rules_spare_the_judge(word_judge):
    record = {"answer": "It is 1.5 km long [1].", "references": ["1,500 m"], "evidence": ["x"]}
    result = result_of(record, ["correctness"], word_judge)
    assert result["scores"] == {"correctness": 1}
    assert result["details"]["correctness"]["decided_by"] == "number"
    assert not words.read


def test_the_judge_gets_the_final_answer_and_what_the_letters_mean(word_judge):
    question = "What is it?\nA. a sofa for two\nB. a bed"
    record = {"question": question, "references": ["A"]}
    answer = "<think>A bed?</think><answer>sofa two</answer>"
    assert outcome(record | {"answer": answer}, "correctness", word_judge) == 1
    (check,) = words.read
    assert (check.kind, check.claim, check.context) == (Kind.CORRECTNESS, "sofa two", question)
    assert [piece.text for piece in check.evidence] == ["a sofa for two"]


@pytest.mark.parametrize(
    ("answer", "references", "expected"),
    [
        ("London", ["Paris"], 0),
        ("The lovely city of Paris.", ["Paris"], 1),
        ("One bar is 12. Another is 30.", ["12"], "rules_cannot_tell"),
        ("I don't know.", ["Paris"], 0),
        ("I don't know.", ["Not answerable"], 1),
        ("Paris", [" "], "no_references"),
    ],
)
def test_without_a_judge_of_correctness_the_wording_decides(answer, references, expected):
    record = {"answer": answer, "references": references}
    assert outcome(record, "correctness", COLOUR_JUDGE) == expected


def test_a_failed_judge_is_no_wrong_answer(word_judge):
    record = {"answer": "Garble.", "references": ["Paris"]}
    assert outcome(record, "correctness", word_judge) == "judge_error"


def test_only_the_strict_one_runs_unnamed(word_judge):
    record = {"answer": "60", "references": ["58"]}
    assert "relaxed_correctness" not in evaluate([record], judge=word_judge).metrics
    assert outcome(record, "correctness", word_judge) == 0
    assert outcome(record, "relaxed_correctness", word_judge) == 1
