import pytest

from groundsight.text import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("  One.  Two!\n\nTitle\nThree ", ["One.", "Two!", "Title", "Three"]),
        (
            "The bridge was built by\nStrauss. It stands.",
            ["The bridge was built by\nStrauss.", "It stands."],
        ),
        ('He said "Stop. Go." Then he left.', ['He said "Stop. Go."', "Then he left."]),
        ("彼は「赤い。」と言った。次です。", ["彼は「赤い。」と言った。", "次です。"]),
        ("Terns come in May. Gulls nest.", ["Terns come in May.", "Gulls nest."]),
        ("It ran July 27-Aug. 2, 2020. We waited.", ["It ran July 27-Aug. 2, 2020.", "We waited."]),
        ("It is modern art. Bob made it.", ["It is modern art.", "Bob made it."]),
        ("The answer is no. Bus No. 5 is red.", ["The answer is no.", "Bus No. 5 is red."]),
        ("Lee et al. found it. Roe v. Wade fell.", ["Lee et al. found it.", "Roe v. Wade fell."]),
    ],
)
def test_boundaries(text, expected):
    assert sentences(text) == expected


def test_a_long_passage_is_cut_as_a_short_one_is():
    expected = [f"Dr. Lee counted {number} dogs (in all)." for number in range(3_000)]
    assert sentences(" ".join(expected)) == expected


def test_a_sentence_may_be_of_any_length():
    long = "A " + "very " * 5_000 + "long one."
    assert sentences(f"Short. {long} Short.") == ["Short.", long, "Short."]
