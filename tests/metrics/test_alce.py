import pytest

from tests.support.scoring import result_of

EVIDENCE = ["Cats purr.", "Dogs bark.", "Cats purr loudly.", "Fish swim."]
NAMES = ["alce_citation_recall", "alce_citation_precision"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Cats purr and dogs bark [1][2].", [1, 1]),  # each is needed, unlike in MAVIS
        ("Cats purr and dogs bark [1][2][4].", [1, 2 / 3]),
        ("Cats purr [1][3].", [1, 1]),
        ("Cats purr [1][2].", [1, 0.5]),
        ("Cats purr and dogs bark [1].", [0, 0]),  # partial support is none
        ("Cats purr [1]. Fish swim [1][2][3].", [0.5, 0.25]),  # over citations, not claims
        ("Cats purr [1]. Dogs bark.", [0.5, 1]),
        ("Cats purr [1]. Dogs bark [2][9].", [0.5, 1 / 3]),
        ("Cats purr.", [0, 0]),
        ("Cats purr [1]. Dogs garble [2].", [1, 1]),
        ("Dogs garble [2]. Cats purr [9].", [None, None]),
    ],
)
def test_recall_and_precision(word_judge, answer, expected):
    result = result_of({"answer": answer, "evidence": EVIDENCE}, NAMES, word_judge)
    assert list(result["scores"].values()) == pytest.approx(expected)
