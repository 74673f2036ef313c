"""The rules that take claims and pages apart before any model reads them."""

import pytest

from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.counterfactuals import Count, counts_in, opposite
from groundsight.judges.local.layout import units_on
from groundsight.judges.local.words import words
from groundsight.models.ocr import Line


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


def texts(*lines):
    return [unit.text for unit in units_on([Line(text, box) for text, *box in lines])]


def test_a_bars_value_gets_the_label_under_it_and_axis_ticks_get_none():
    ticks = [(str(10 * n), 0, 400 - 100 * n, 20, 20) for n in range(4)]
    bars = [("26", 100, 130, 30, 20), ("Apples", 85, 430, 60, 20)]
    bars += [("12", 200, 270, 30, 20), ("Pears", 190, 430, 50, 20)]
    assert texts(*ticks, *bars) == ["Apples", "Pears", "Apples: 26", "Pears: 12", "0, 10, 20, 30"]


def test_a_tables_cell_gets_its_row_and_column():
    cells = [("Salary", 200, 0, 60, 20), ("Bonus", 300, 0, 60, 20), ("Ada", 0, 40, 40, 20)]
    cells += [("Nil", 215, 40, 30, 20), ("450", 315, 40, 30, 20)]
    assert "Ada, Bonus: 450" in texts(*cells)


def test_two_columns_are_read_one_by_one():
    left = [("The ferry sails from the north har-", 0, 0, 300, 20), ("bour daily.", 0, 22, 90, 20)]
    right = [("Tickets are sold on board by the", 400, 0, 300, 20), ("crew.", 400, 22, 50, 20)]
    assert texts(*left, *right) == [
        "The ferry sails from the north harbour daily.",
        "Tickets are sold on board by the crew.",
    ]
