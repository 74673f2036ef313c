import pytest

from groundsight.text.analysis import analyse


@pytest.mark.parametrize(
    "marked",
    [
        "The cup is red| and |was made in 1990|, |but it is not old|.",
        "Revenue rose 5% since 2018| and |costs fell 3%|, |which helped|.",
        "The heart is blue|, and |the car is red|; |so it is at 17:31|.",
        "A cat and a dog sit there|.",
        "It shows red and blue apples, pears, and dried figs|.",
    ],
)
def test_clauses_are_cut_between_statements_and_not_within_lists(marked):
    sentence = marked.replace("|", "")
    clauses = analyse(sentence).clauses
    assert [clause.text for clause in clauses] == marked.split("|")[::2]
    assert all(sentence[clause.start : clause.end] == clause.text for clause in clauses)


def test_negation_belongs_to_its_clause():
    analysis = analyse("It is not only red, but it isn’t 3 years old.")
    assert [clause.is_negated for clause in analysis.clauses] == [False, True]
    assert analysis.is_denied(analysis.quantities_in(analysis.clauses[1])[0])


def test_words_keep_their_place_and_share_stems():
    sentence = "Colombia's cafés opened 1,452.4 km from Colombo."
    words = analyse(sentence).words
    assert [sentence[word.start : word.end] for word in words] == sentence[:-1].split()
    stems = [word.stem for word in words if word.is_content]
    assert stems == ["colombia", "cafe", "open", "1,452.4", "km", "colombo"]
