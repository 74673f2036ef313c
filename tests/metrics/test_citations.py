import pytest

from groundsight import evaluate
from tests.support.scripted import square

EVIDENCE = [
    {"id": "a", "text": "Cats purr."},
    {"id": "b", "text": "Dogs bark."},
    {"id": "c", "text": "Cats purr loudly."},
]
NAMES = ("citation_recall", "citation_precision", "groundedness")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Cats purr [1].", (1, 1, 1)),
        ("Cats purr [2].", (0, 0, 0)),
        ("Cats purr [1][3].", (1, 1, 1)),  # redundant support costs nothing
        ("Cats purr and dogs bark [1, 2].", (1, 0.5, 2 / 3)),  # each supports half
        ("Cats purr [1]. Dogs bark.", (0.5, 1, 2 / 3)),  # uncited: recall 0, no precision
        ("Cats purr [1][9].", (1, 0.5, 2 / 3)),  # a marker that names nothing
        ("Cats purr [9].", (0, 0, 0)),
        ("Hello! Cats purr [1].", (1, 1, 1)),
        ("Cats purr.", (0, 0, 0)),
        ("Cats purr [1]. Dogs garble [2].", (1, 1, 1)),
        ("Dogs garble [2]. Cats purr.", (None, None, None)),
    ],
)
def test_recall_precision_and_their_f1(word_judge, answer, expected):
    (result,) = evaluate([{"answer": answer, "evidence": EVIDENCE}], NAMES, word_judge).results
    assert tuple(result["scores"][name] for name in NAMES) == pytest.approx(expected)


def test_citations_are_judged_without_the_questions_picture(word_judge):
    record = {"images": [square("red")], "evidence": EVIDENCE, "answer": "The square is red [1]."}
    scores = evaluate([record], judge=word_judge).results[0]["scores"]
    assert (scores["faithfulness"], scores["citation_recall"]) == (1, 0)


def test_a_marker_means_its_own_item_when_ids_repeat(word_judge):
    evidence = [{"id": "doc", "text": "Cats purr."}, {"id": "doc", "text": "Dogs bark."}]
    run = evaluate([{"evidence": evidence, "answer": "Dogs bark [2][9]."}], judge=word_judge)
    (claim,) = run.results[0]["claims"]
    assert (claim["citations"], claim["dangling"]) == (["doc"], ["[9]"])
    assert run.metrics["citation_recall"]["mean"] == 1
    assert run.summary["claims"]["dangling_citations"] == 1


def test_mixed_evidence_is_also_scored_by_modality(word_judge):
    evidence = [EVIDENCE[0], {"image": square("red")}]
    record = {"evidence": evidence, "answer": "Cats purr [1][2]. The square is red [2]. Owls hoot."}
    scores = evaluate([record], judge=word_judge).results[0]["scores"]
    assert [scores[f"{name}_text"] for name in NAMES] == [1, 1, 1]
    assert [scores[f"{name}_image"] for name in NAMES] == [0.5, 0.5, 0.5]


def test_citation_metrics_are_left_out_when_no_answer_cites(word_judge):
    run = evaluate([{"evidence": EVIDENCE, "answer": "Cats purr."}], judge=word_judge)
    assert "citation_recall" not in run.metrics
    assert run.summary["left_out"]["citation_recall"] == "no answer cites"
