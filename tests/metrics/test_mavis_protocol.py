import pytest

from groundsight import evaluate
from tests.support import word_judge as words
from tests.support.scoring import outcome, result_of
from tests.support.scripted import square

EVIDENCE = ["Cats purr.", "Dogs bark.", "Cats purr loudly."]
CITING = ["citation_recall", "citation_precision"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Hello! Cats purr [1].", [0.5, 1]),
        ("Cats purr. [1] Dogs bark. [2]", [1, 1]),
        ("Cats purr [1][1][2].", [1, 0.5]),
        ("Cats purr [1][9].", [1, 1]),
        ("Cats purr [1]. Dogs bark [9].", [0.5, 1]),
        ("Cats purr [1-3].", [0, 0]),
        ("Cats purr [1]-[3].", [1, 1]),
        ("I don't know.", [0, 0]),
        ("<thinking>Fish swim [2].</thinking>Cats purr [1].", [1, 1]),
    ],
)
def test_edge_cases_of_citing(word_judge, answer, expected):
    record = {"answer": answer, "evidence": EVIDENCE}
    result = result_of(record, CITING, word_judge, protocol="mavis")
    assert list(result["scores"].values()) == expected
    for claim in result["claims"]:
        assert answer[claim["start"] : claim["end"]].startswith(claim["text"][:4])


def test_support_is_judged_on_one_sentence_and_on_pixels_without_their_caption(word_judge):
    evidence = [{"image": square("red"), "text": "It is blue.", "title": "Blue"}]
    record = {"question": "What is the square?", "answer": "It is blue [1].", "evidence": evidence}
    assert outcome(record, "citation_recall", word_judge, protocol="mavis") == 0
    (check,) = words.read
    (piece,) = check.evidence
    assert (check.claim, check.context, piece.text, piece.title) == (
        "It is blue.",
        None,
        None,
        None,
    )


def test_a_failed_generation_is_left_out_of_every_metric(word_judge):
    record = {"question": "Do cats purr?", "evidence": EVIDENCE, "facts": ["Cats purr."]}
    records = [record | {"answer": answer} for answer in ("Error", "Cats purr [1].")]
    run = evaluate(records, [*CITING, "informativeness"], word_judge, protocol="mavis")
    assert {(m["mean"], m["scored"], m["unscored"]) for m in run.metrics.values()} == {(1, 1, 1)}
    assert next(run.iter_records())["answer"] == "Error"


def test_a_refusal_is_judged_like_any_answer(word_judge):
    record = {"question": "Do cats purr?", "answer": "I don't know.", "facts": ["Cats purr."]}
    assert outcome(record, "informativeness", word_judge, protocol="mavis") == 0


def test_a_judge_failure_is_still_no_score(word_judge):
    record = {"answer": "Cats garble [1].", "evidence": EVIDENCE}
    assert outcome(record, "groundedness", word_judge, protocol="mavis") == "judge_error"


def test_a_modalitys_groundedness_is_its_precision(word_judge):
    evidence = [*EVIDENCE, square("red")]
    record = {"answer": "Cats purr and dogs bark [1][2][4].", "evidence": evidence}
    assert outcome(record, "groundedness_text", word_judge, protocol="mavis") == 0.5
