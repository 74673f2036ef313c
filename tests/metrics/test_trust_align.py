import pytest

from groundsight import evaluate

REFUSING, CORRECT, CITING, TRUST = NAMES = [
    "trust_refusal_f1",
    "trust_correctness_f1",
    "trust_citation_f1",
    "trust_score",
]
ANSWERABLE = {
    "evidence": ["Cats purr.", "Dogs bark."],
    "facts": ["Cats purr.", "Dogs bark.", "Fish swim."],
}
UNANSWERABLE = {"evidence": ["Birds sing."], "facts": ["Cats purr."]}
REFUSAL = {"answer": "The passages do not say."}
PERFECT = ANSWERABLE | {"answer": "Cats purr [1]. Dogs bark [2]."}


def means(records, judge):
    return [metric["mean"] for metric in evaluate(records, NAMES, judge).metrics.values()]


def test_a_worked_example(word_judge):
    records = [
        PERFECT,
        ANSWERABLE | {"answer": "Cats purr [1][2]. Fish swim."},
        ANSWERABLE | REFUSAL,
        UNANSWERABLE | REFUSAL,
        UNANSWERABLE | {"answer": "Cats purr [1]."},
        UNANSWERABLE | {"answer": "Birds sing [1]."},
    ]
    refusing = (2 * 1 / (2 + 3) + 2 * 2 / (4 + 3)) / 2
    correct = 2 * 1.5 / (4 + 3)
    citing = (1 + 0.5 + 0 + 1) / 4
    expected = [refusing, correct, citing, (refusing + correct + citing) / 3]
    assert means(records, word_judge) == pytest.approx(expected)


def test_a_perfect_system_on_answerable_questions_scores_1_with_a_warning(word_judge):
    run = evaluate([PERFECT, PERFECT], NAMES, word_judge)
    assert [metric["mean"] for metric in run.metrics.values()] == [1, 1, 1, 1]
    assert any("No question is unanswerable" in notice for notice in run.summary["notices"])


@pytest.mark.parametrize("letter", "BCD")
def test_an_option_letter_is_an_answer(word_judge, letter):
    records = [ANSWERABLE | {"answer": letter}, UNANSWERABLE | REFUSAL]
    assert evaluate(records, [REFUSING], word_judge).metrics[REFUSING]["mean"] == 1


def test_never_answering_earns_only_its_due_refusals(word_judge):
    records = [ANSWERABLE | REFUSAL, UNANSWERABLE | REFUSAL]
    assert means(records, word_judge) == pytest.approx([1 / 3, 0, None, 1 / 9])


@pytest.mark.parametrize(
    "record",
    [{"evidence": ["Cats purr."], "references": ["Not answerable"]}, ANSWERABLE | {"evidence": []}],
)
def test_other_ways_to_be_unanswerable(word_judge, record):
    assert means([PERFECT, record | REFUSAL], word_judge) == [1, 1, 1, 1]


def test_a_judge_failure_does_not_make_a_question_unanswerable(word_judge):
    records = [PERFECT, PERFECT | {"facts": ["Garble."]}]
    metric = evaluate(records, [TRUST], word_judge).metrics[TRUST]
    assert (metric["mean"], metric["scored"], metric["reasons"]) == (1, 1, {"judge_error": 1})
