"""Claims about tables and charts that code settles, so that no model is loaded."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.core.check import Check, Piece
from groundsight.documents.parts import Cell, Chart, Document, Row, Table, TextBlock
from groundsight.judges.local.documents import DocumentVerifier

ROUTES = """| Route | Port | Fare | Cabins |
| --- | --- | --- | --- |
| Alder | Oban | 4 euros | 0 |
| Birch | Oban | 7 euros | 2 |
| Hazel | Uig | 26 euros | 20 |
| Ivy | Mallaig | 31 euros | 22 |"""
ACCOUNTS = """| ($ in thousands) | 2019 | 2018 | 2017 |
| --- | --- | --- | --- |
| Licences | 1,250 | 1,000 | 900 |
| Services | 310 | 440 | 485 |
| Total revenue | 1,560 | 1,440 | 1,385 |"""
FERRIES = """Passengers by route

| Route | 2023 | 2024 |
| --- | --- | --- |
| Harbour | 40,000 | 50,000 |
| Island | 65,000 | 61,500 |
| River | 18 | 24 |"""
ORDERS = """| Region | Orders in 2023 | Orders in 2024 |
| --- | --- | --- |
| North | 120 | 150 |
| South | 80 | 95 |"""
BOXES = [(10.0, 20.0 * n, 30.0, 10.0) for n in range(3)]


def chart(labels, values, tolerance=0.0):
    cells = [Cell(it, box, tolerance) for it, box in zip(values, BOXES, strict=True)]
    rows = tuple(Row((it,), (cell,)) for it, cell in zip(labels, cells, strict=True))
    return Document(charts=(Chart("bar", Table((("Tweets",),), rows)),))


TWEETS = chart(["Germanwings", "Lufthansa", "Airbus"], ["24", "12", "5"])
YEARS = chart(["2010", "2011", "2012"], ["60", "52", "45"], tolerance=1.5)
SLIDE = Document((TextBlock("The flight was lost at 6,800 feet at 09:39 UTC.", BOXES[0]),))


class Pages:
    """Stands in for OCR: the picture is the document itself."""

    def read(self, picture):
        return picture


class Undecided:
    """Stands in for the entailment model, and notes what it was asked."""

    entailment = contradiction = 0.0

    def __init__(self):
        self.asked = []

    def infer(self, pairs):
        self.asked += pairs
        return dict.fromkeys(self.asked, self)


def find(claim, evidence, lead_in=None, model=None):
    piece = Piece("1", evidence) if isinstance(evidence, str) else Piece("1", picture=evidence)
    check = Check(claim, (piece,), lead_in=lead_in)
    (findings,) = DocumentVerifier(Pages(), model or Undecided()).verify([check])
    return findings[0] if findings else None


WRONG = [
    (FERRIES, "River had 42 passengers in 2024.", "42", "24", "gives 24 for “River, 2024”"),
    (
        FERRIES,
        "In total, the three routes carried 121,524 in 2024.",
        "121,524",
        "111,524",
        "= 111,524",
    ),
    (FERRIES, "Harbour grew by 20% from 2023 to 2024.", "20%", "25%", "÷ 40,000 = 25%, not 20%"),
    (ORDERS, "There were 255 orders in total in 2024.", "255", "245", "150 + 95 = 245, not 255"),
    (ORDERS, "There were 270 orders in total in 2024.", "270", "245", "150 + 95 = 245, not 270"),
    (ROUTES, "The Hazel route has 22 cabins.", "22", "20", "gives 20 for “Hazel, Cabins”, not 22"),
    (ROUTES, "The Birch route sails from Uig.", "Uig", "Oban", "gives “Oban” for “Birch”"),
    (ACCOUNTS, "Licences were $1,000 thousand in 2019.", "$1,000", "$1,250", "1,250"),
    (ACCOUNTS, "Services were $310 million in 2019.", "million", "thousand", "310 thousand"),
    (ACCOUNTS, "Licences grew by 20% from 2018 to 2019.", "20%", "25%", "÷ 1,000 = 25%"),
    (ACCOUNTS, "Services rose by 130 from 2018 to 2019.", "rose", "fell", "a fall from 440 to 310"),
    (ACCOUNTS, "Services averaged 462.5 in 2018 and 2019.", "462.5", "375", "(310 + 440) ÷ 2"),
    (TWEETS, "They sent 39 tweets (24 + 12 + 5).", "39", "41", "24 + 12 + 5 = 41, not 39"),
    (TWEETS, "In total they sent 43 tweets.", "43", "41", "gives 24 + 12 + 5 = 41, not 43"),
    (SLIDE, "The flight was lost at 6,800 metres.", "metres", "feet", "6,800 feet"),
    (SLIDE, "The flight was lost at 09:15 UTC.", "09:15", "09:39", "is 09:39, not 09:15"),
]


@pytest.mark.parametrize(("evidence", "claim", "fault", "right", "reason"), WRONG)
def test_a_wrong_figure_is_marked_and_explained(evidence, claim, fault, right, reason):
    wrong = find(claim, evidence)
    assert wrong.odds < 0
    assert wrong.contradicted
    assert [claim[start:end] for start, end in wrong.spans] == [fault]
    assert reason in wrong.reason
    assert find(claim.replace(fault, right), evidence).odds > 0


def test_a_share_before_an_amount_takes_no_scale_from_it():
    claim = "Licences grew 25% to $1.25 million in 2019."
    assert find(claim, ACCOUNTS).odds > 0 > find(claim.replace("25%", "35%"), ACCOUNTS).odds


def test_what_a_page_is_said_to_lack_is_not_missed_in_it():
    found = find("The slide doesn't give passenger nationalities or seating plans.", SLIDE)
    assert found.features["adding fails"] == 0 < found.odds


def test_a_claim_that_only_the_model_doubts_is_still_narrowed():
    denying = Undecided()
    denying.entailment, denying.contradiction = -9.0, 9.0
    claim = "The flight was lost at 6,800 feet."
    ((start, end),) = find(claim, SLIDE, model=denying).spans
    assert claim[start:end] == "6,800 feet"


@pytest.mark.parametrize(
    ("evidence", "claim", "true", "false"),
    [
        (TWEETS, "{} sent the most tweets.", "Germanwings", "Airbus"),
        (TWEETS, "Lufthansa sent {} tweets than Airbus.", "more", "fewer"),
        (YEARS, "Tweets {} between 2010 and 2012.", "fell", "rose"),
        (YEARS, "There were about {} tweets in 2011.", "50", "70"),
        (ROUTES, "{} routes sail from Oban.", "Two", "Three"),
        (ROUTES, "{} has the second highest fare.", "Hazel", "Ivy"),
    ],
)
def test_rankings_trends_and_counts(evidence, claim, true, false):
    right, wrong = (find(claim.format(it), evidence) for it in (true, false))
    assert right.odds > max(0, wrong.odds + 1)


def test_a_sum_has_a_box_for_each_cell_and_needs_no_model():
    model = Undecided()
    found = find("In total they sent 41 tweets.", TWEETS, model=model)
    assert found.reason == "The chart gives 24 + 12 + 5 = 41."
    assert [ground.region for ground in found.grounds] == BOXES
    assert not model.asked


def test_the_entailment_model_cannot_overrule_a_wrong_sum_on_a_page():
    credulous = Undecided()
    credulous.entailment, credulous.contradiction = 9.0, -9.0
    page = Document(tables=(TWEETS.charts[0].data,))
    found = find("In total they sent 43 tweets.", page, model=credulous)
    assert (found.domain, found.contradicted) == ("pages", True)
    assert found.odds < -1


def test_a_figure_may_be_derived_from_the_sentence_before():
    before = "Germanwings sent 24 tweets and Airbus sent 5."
    assert find("That is a gap of 19.", TWEETS, before).odds > 0
    assert "24 − 5 = 19, not 17" in find("That is a gap of 17.", TWEETS, before).reason


def test_a_chart_that_was_not_read_contradicts_nothing():
    labels = Document(tuple(TextBlock(it, BOXES[0]) for it in ("Sales by year", "2010", "2011")))
    assert not find("Sales were 57 million in 2011.", labels).contradicted


@pytest.mark.parametrize(
    "claim", ["Sales were about 57 million in 2011.", "Sales fell between 2010 and 2011."]
)
def test_what_is_plotted_on_an_unread_chart_is_a_close_call(claim):
    labels = Document(tuple(TextBlock(it, BOXES[0]) for it in ("Sales by year", "2010", "2011")))
    found = find(claim, labels)
    assert abs(found.odds) < 1
    assert "not found" not in (found.reason or "")


BALANCE = """Balance sheet for 2003

| Item | 2003 | 2002 |
| --- | --- | --- |
| Cash | 1636.89 | 757.27 |
| Secured debt | 2336.13 | 464.64 |
| Other debt | 445.67 | 2956.44 |
| Loans and advances | 4158.09 | 3245.19 |"""
TILL = """| Item | Amount |
| --- | --- |
| Sub-total | 49.06 |
| Total | 52.00 |
| Change | 8.00 |"""


@pytest.mark.parametrize(
    ("evidence", "claim", "true", "false"),
    [
        (
            BALANCE,
            "Cash was {} in 2003, compared with {} a year earlier.",
            ("1636.89", "757.27"),
            ("757.27", "1636.89"),
        ),
        (BALANCE, "The remaining loans {} to 445.67.", ("dropped",), ("climbed",)),
        (TILL, "They charged a subtotal of {}.", ("49.06",), ("52.00",)),
        (TWEETS, "Germanwings sent 24 in 6 hours and Lufthansa 12, so it led by {}.", (12,), (9,)),
        (TWEETS, "That makes {} tweets in all.", (41,), (44,)),
    ],
)
def test_words_that_could_mislead_do_not(evidence, claim, true, false):
    right, wrong = (find(claim.format(*it), evidence).odds for it in (true, false))
    assert right > wrong + 1


PARTNERS = """| Partner | Share |
| --- | --- |
| Japan | 17% |
| Chile | 14% |
| Spain | 12% |
| Peru | 10% |
| Others | 47% |"""
SCORES = """| Test | Plain | CoT | Solver |
| --- | --- | --- | --- |
| Alpha | 69.11 | 70.58 | 78.92 |
| Beta | 33.33 | 35.06 | 43.04 |"""
BOUGHT = """| Item | Quantity | Unit price |
| --- | --- | --- |
| Prawns | 39 | 15.81 |
| Rice | 14 | 22.40 |"""
CHANGES = chart(["2010", "2011", "2012"], ["9%", "5%", "3%"])
BANDS = chart(["$75,000+", "$30,000-$74,999", "<$30,000"], ["32", "24", "17"])
RATES = "| City | Arrests per 100,000 |\n| --- | --- |\n| Oslo | 24 |\n| Bergen | 31 |"
AGES = chart(["19", "20", "21"], ["61", "47", "7"], tolerance=1.0)


@pytest.mark.parametrize(
    ("evidence", "claim", "true", "false", "reason"),
    [
        (PARTNERS, "The top three hold {} between them: Japan: 17%", "43%", "48%", "= 43%, not"),
        (PARTNERS, "Spain and Peru hold {}.", "22%", "25%", "25%"),
        (PARTNERS, "{} is the largest partner.", "Japan", "Peru", "17% for “Japan”, not 10%"),
        (PARTNERS, "Peru is the {}.", "smallest", "runner-up", "second highest"),
        (PARTNERS, "{} buys more than any other.", "Japan", "Chile", "17% for “Japan”"),
        (
            SCORES,
            "On Alpha, chain-of-thought scores {}.",
            "70.58",
            "69.11",
            "70.58 for “Alpha, CoT”",
        ),
        (BOUGHT, "You bought {} units of prawns at 15.81 each.", "39", "93", "93"),
        (ORDERS, "North rose from 120 to 150, up {}.", "30", "40", "150 − 120 = 30, not 40"),
        (BALANCE, "Cash was 1636.89, against {} the year before.", "757.27", "464.64", "757.27"),
        (ACCOUNTS, "The average profit was {} for licences.", "1,050", "1,150", "1,150"),
        (ORDERS, "North had 150, {} from 120.", "up", "down", "Going from 120 to 150 is a rise"),
        (BANDS, "Tweets go {} with income.", "up", "down", "from 17 (<$30,000) to 32 ($75,000+)"),
        (PARTNERS, "17% (Japan) + 14% (Chile) = {}.", "31%", "33%", "17% + 14% = 31%, not 33%"),
        (RATES, "Oslo has 24 arrests per {}.", "100,000", "1,000", "1,000"),
        (YEARS, "Tweets peak at {}.", "60", "37", "about 60 for “2010, Tweets”, not 37"),
        (AGES, "Tweets {} sharply at 21.", "drop", "jump", "from about 47 (20) to about 7 (21)"),
    ],
)
def test_a_reason_names_the_value_that_the_claim_is_about(evidence, claim, true, false, reason):
    right, wrong = (find(claim.format(it), evidence) for it in (true, false))
    assert right.odds > 0 > wrong.odds
    assert reason in wrong.reason


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        (TWEETS, "Boeing sent 37 tweets."),
        (
            chart(["Jun 02", "Jun 08", "Jun 12"], ["200", "600", "900"], 20),
            "Jun 11 had 4,000 tweets.",
        ),
        (chart(["Airbus", "Boeing", "Embraer"], ["24", "", "5"]), "Boeing sent 37 tweets."),
    ],
)
def test_no_cell_is_held_against_a_claim_that_names_another_thing(evidence, claim):
    found = find(claim, evidence, lead_in="Airbus was busy.")
    assert not found.contradicted
    assert ", not" not in (found.reason or "")


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        (CHANGES, "Tweets were up 3% in 2012."),
        (YEARS, "Tweets then rose briefly."),
        (PARTNERS, "The next largest is Spain, at 12%."),
        (PARTNERS, "Two partners dominate: Chile: 14%"),
        (AGES, "Tweets fall as age goes from 19 to 21."),
        (YEARS, "Tweets rose in the late 2010s."),
        (PARTNERS, "The rest are lumped together as Others, which makes up 47%."),
        (AGES, "Ages 19-20 sent the most tweets."),
        (SCORES, "Plain falls from 69.11 at depth 0 to 33.33 at depth 5."),
    ],
)
def test_words_that_only_sound_like_a_trend_ranking_or_sum_are_not_held_to_one(evidence, claim):
    assert find(claim, evidence).odds > 0


def test_the_last_day_of_a_period_is_no_amount():
    notice = Document((TextBlock("Closed from May 23, 2003 to May 26, 2003.", BOXES[0]),))
    assert find("It is closed from May 23 to 26.", notice).odds > 0


def test_the_model_may_doubt_that_a_figure_is_misplaced():
    claim, content = "Airbus sent 12 tweets.", Undecided()
    content.entailment, content.contradiction = -2.0, -9.0
    assert "5 for “Airbus, Tweets”, not 12" in find(claim, TWEETS).reason
    assert not find(claim, TWEETS, model=content).contradicted


def test_a_denial_is_quoted_only_from_text_about_the_same_thing():
    denying = Undecided()
    denying.entailment, denying.contradiction = -9.0, 9.0
    near, far = (
        find(it, SLIDE, model=denying)
        for it in ("The flight was never lost.", "The flight crew trained in Bremen for years.")
    )
    assert "The flight was lost at 6,800 feet" in near.reason
    assert "closest text" not in far.reason


def test_prose_is_left_to_the_other_verifiers():
    assert find("The fare is 4 euros.", "The fare is 5 euros.\nNote: it may change.") is None


WORDS = "0 1 20% 2019 -5 $0 half two over no only all highest second rose than from to total"
PIECES = [
    *WORDS.split(),
    "Oban",
    "Hazel",
    "Licences",
    "Airbus",
    "(",
    ")",
    "+",
    "÷",
    "=",
    ",",
    "May 3",
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map(" ".join),
    st.sampled_from([ROUTES, ACCOUNTS, TWEETS, YEARS, SLIDE, "| a | b |\n|-|-|\n| x | 0 |"]),
)
def test_any_claim_gets_a_finding_whose_spans_lie_inside_it(claim, evidence):
    found = find(claim, evidence)
    assert math.isfinite(found.odds)
    assert all(0 <= start < end <= len(claim) for start, end in found.spans)
