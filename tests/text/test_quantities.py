import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.text.quantities import (
    agrees,
    find_quantities,
    read_cell,
    stated_scale,
    stated_unit,
)


def only(text):
    [quantity] = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "written", "signed", "measure"),
    [
        ("It fell by 3.1%.", "3.1%", -3.1, "share"),
        ("It fell to 3.1%.", "3.1%", 3.1, "share"),
        ("Houses made up 56% of it.", "56%", 56, "share"),
        ("The tall one walks two smaller dogs.", "two", 2, None),
        ("It is lower by 4.", "4", -4, None),
        ("He had the most ( 12 ) of all.", "12", 12, None),
        ("In FY18", "18", 2018, None),
        ("It is 3% lower.", "3%", -3, "share"),
        ("A loss of about $240.", "$240", -240, "dollars"),
        ("Up 3 percentage points", "3 percentage points", 3, "points"),
        ("Income was (240).", "(240)", -240, None),
        ("Italy (240)", "240", 240, None),
        ("A service charge (RM 1.30)", "RM 1.30", 1.3, "ringgit"),
        ("Net $(1,452.4) million", "$(1,452.4) million", -1_452_400_000, "dollars"),
        ("It was −$100.00", "−$100.00", -100, "dollars"),
        ("It has 1.5M users", "1.5M", 1_500_000, None),
        ("It is 5 m long", "5 m", 5, "length"),
        ("two hundred and forty-one", "two hundred and forty-one", 241, None),
        ("one million two hundred thousand", "one million two hundred thousand", 1_200_000, None),
        ("half a million", "half a million", 500_000, None),
        ("one and a half hours", "one and a half hours", 1.5, "time"),
        ("three quarters of them", "three quarters", 0.75, None),
        ("1.234,56 €", "1.234,56 €", 1234.56, "euros"),
        ("₹1,23,456", "₹1,23,456", 123_456, "rupees"),
        ("at 2019 year end", "2019", 2019, None),
    ],
)
def test_an_amount_is_read_with_its_place(text, written, signed, measure):
    found = only(text)
    assert (text[found.start : found.end], found.signed, found.measure) == (
        written,
        signed,
        measure,
    )


def test_numbers_that_are_no_amounts_are_told_apart():
    text = "On March 24, 2015 at 5 pm, page 6 put COVID-19 21st for FY2019, with 2,019 cases."
    forms = [found.form for found in find_quantities(text)]
    assert forms == ["date", "time", "label", "label", "ordinal", "year", "amount"]
    assert find_quantities("The one in the first half of it, in the third quarter.") == []


@pytest.mark.parametrize(
    ("text", "values", "is_range"),
    [
        ("between 3 and 4 million", [3e6, 4e6], True),
        ("10-15%", [10, 15], True),
        ("from 5.2 to 4.1 billion", [5.2e9, 4.1e9], False),
        ("from 900 to 1.2 million", [900, 1.2e6], False),
        ("3 and 4 million", [3, 4e6], False),
        ("5 - 12", [5, 12], False),
    ],
)
def test_the_ends_of_a_range_share_a_scale(text, values, is_range):
    found = find_quantities(text)
    assert [end.value for end in found] == values
    assert {end.range for end in found} == {tuple(values) if is_range else None}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$ (1,452.4)", -1452.4),
        ("(3.1)%", -3.1),
        ("($12)", -12),
        ("–5", -5),
        ("12-", -12),
        ("+3.2", 3.2),
        ("1 234 567", 1_234_567),
        ("1,452(1)", 1452),
        ("**12***", 12),
        ("—", None),
        ("5 dogs", None),
        ("3 / 4 / 5", None),
    ],
)
def test_a_cell_is_one_quantity_or_none(cell, value):
    assert getattr(read_cell(cell), "value", None) == value


@pytest.mark.parametrize(
    ("context", "scale"),
    [
        ("What was the net income, in USD millions?", 1e6),
        ("(in thousands, except per share)", 1e3),
        ("£'000", 1e3),
        ("Revenue ($bn)", 1e9),
        ("RMB'Million", 1e6),
        ("Revenue (RMB)", None),
        ("Who lives in the 5 million homes?", None),
        ("Is it one in a million?", None),
        ("Did it exceed $5 million?", None),
    ],
)
def test_a_question_or_heading_sets_a_scale(context, scale):
    assert stated_scale(context) == scale


def test_making_up_a_share_is_no_rise():
    assert only("Houses made up 56% of it.").direction == 0


def test_a_place_is_no_bound():
    assert [only(text).bound for text in ("under one arm", "under one hour")] == ["exact", "under"]


@pytest.mark.parametrize(
    "text", ["07/06/18", "07-06-18", "07 JUN 18", "07JUN2018", "7/6/201812:30"]
)
def test_dates_as_receipts_print_them(text):
    assert find_quantities(text)[0].date[:3] == (2018, 6, 7)


def test_a_bare_number_takes_the_scale_and_unit_of_its_context():
    assert stated_unit("How long is it, in km?") == ("length", 1000)
    assert only("1300").understood("Income, in USD millions").value == 1.3e9
    assert only("12%").understood("Income, in USD millions").value == 12


@pytest.mark.parametrize(
    ("claimed", "true_of", "false_of"),
    [
        ("2,500 metres", "2.5 km", "2.6 km"),
        ("$1.5 billion", "$1,452.4 million", "$1,440 million"),
        ("68 °F", "20 °C", "68 °C"),
        ("about 300", "320", "360"),
        ("about 310", "320", "330"),
        ("over 2 million", "2.6 million", "1.6 million"),
        ("just under 50,000", "48,189", "20,000"),
        ("fell by 3.1%", "(3.1)%", "rose by 3.1%"),
        ("rose by 3.1%", "3.14%", "-3.1%"),
        ("a third of them", "34%", "40%"),
        ("24 March 2015", "2015-03-24", "2015-03-25"),
        ("March 2015", "3/24/2015", "4/24/2015"),
        ("5:31 pm", "17:31", "5:31 am"),
    ],
)
def test_a_claim_may_round_convert_and_hedge(claimed, true_of, false_of):
    assert agrees(only(claimed), only(true_of))
    assert not agrees(only(claimed), only(false_of))


PIECES = [*"()$%-–.,/: 0159ſİ٣e", "one", " half", " million", "May ", " to ", "km", "000", " pm"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_quantities_of_any_text_lie_in_order_within_it(text):
    read_cell(text)
    edges = [edge for found in find_quantities(text) for edge in (found.start, found.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
