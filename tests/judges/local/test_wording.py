"""The rules that take claims apart before any model reads them."""

import pytest

from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.counterfactuals import Count, counts_in, opposite
from groundsight.judges.local.words import words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,200 bridges", "1200 bridge"),
        ("Three cafés", "3 cafes"),
        ("2.50 percent", "2.5%"),
        ("opened in Sept", "opening September"),
    ],
)
def test_spellings_of_one_thing_are_the_same_terms(one, other):
    assert words(one).terms == words(other).terms


def test_numbers_that_differ_stay_different():
    assert words("10, 100, 1.5 and 15").numbers == {"10", "100", "1.5", "15"}


@pytest.mark.parametrize(
    ("claim", "counts"),
    [
        ("Two dogs chase a single ball.", [Count("dogs", 2, 2), Count("balls", 1, 1)]),
        ("Several people wait.", [Count("people", 2, 9)]),
        ("There are at least three cups.", [Count("cups", 3, 9)]),
        ("There is some water.", []),
        ("It costs $3 today.", []),
    ],
)
def test_counts_are_found(claim, counts):
    assert counts_in(claim) == counts


def test_a_position_is_reversed():
    assert opposite("The cat is in front of the sofa.") == "The cat is behind the sofa."
    assert opposite("The cat overlooks a close-up.") is None


@pytest.mark.parametrize(
    ("claim", "halves"),
    [
        ("The cup is red and was made in 1990.", ("The cup is red.", "The cup was made in 1990.")),
        (
            "The red bridge opened in 1937.",
            ("There is a red bridge.", "The bridge opened in 1937."),
        ),
        ("A cat sleeps; a rocket stands ready.", ("A cat sleeps.", "A rocket stands ready.")),
    ],
)
def test_a_claim_divides_into_halves_that_stand_alone(claim, halves):
    assert list(divisions(claim)) == [halves]


@pytest.mark.parametrize("claim", ["A cat and a dog sit there.", "The shirt is red and blue.", ""])
def test_a_claim_with_one_statement_does_not_divide(claim):
    assert list(divisions(claim)) == []
