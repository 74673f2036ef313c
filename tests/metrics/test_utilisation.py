from groundsight import evaluate
from tests.support.scripted import square


def test_each_modality_is_averaged_over_the_answers_that_were_given_it(word_judge):
    mixed = ["Cats purr.", "Dogs bark.", square("red"), square("blue")]
    records = [
        {"evidence": mixed, "answer": "Cats purr [1][2]. It is red [3][1][9]."},
        {"evidence": mixed[:2], "answer": "Cats purr."},
    ]
    metrics = evaluate(records, judge=word_judge).metrics
    names = ("utilisation", "utilisation_text", "utilisation_image")
    assert [metrics[name]["mean"] for name in names] == [0.375, 0.5, 0.5]
    assert metrics["utilisation_image"]["reasons"] == {"no_image_evidence": 1}
