import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.text.answers import Correctness, list_items, match_answer, means_unanswerable

RIGHT, WRONG, UNKNOWN = Correctness.RIGHT, Correctness.WRONG, Correctness.UNKNOWN
CITY = "Which city is this?\n(A) Paris\n(B) London\n(C) New York\n(D) York"


def outcome(answer, reference, question=None, **options):
    return match_answer(answer, [reference], question, **options).outcome


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("Three.", "3", RIGHT),
        ("There are three dogs [1].", "3", RIGHT),
        ("13", "3", WRONG),
        ("An hour and a half.", "90 minutes", UNKNOWN),
        ("1 hour 30 minutes", "90 minutes", UNKNOWN),
        ("3.5", "3", WRONG),
        ("3", "-3", WRONG),
        ("−3", "-3", RIGHT),
        ("7", "7.0", RIGHT),
        ("1,065,731", "1065731", RIGHT),
        ("1,065,732", "1065731", WRONG),
        ("2018", "2019", WRONG),
        ("two hundred and forty-one", "241", RIGHT),
        ("4.64", "4.636363", RIGHT),
        ("5", "4.636363", WRONG),
        ("0.19", "0.1922", RIGHT),
        ("3,5", "3.5", RIGHT),
        ("58%", "58", RIGHT),
        ("58 percent", "58%", RIGHT),
        ("0.58", "58%", RIGHT),
        ("0.58%", "58%", WRONG),
        ("0.58", "58", WRONG),
        ("4.5", r"\frac{9}{2}", RIGHT),
        ("½", "0.5", RIGHT),
        ("$1.5M", "1,500,000 dollars", RIGHT),
        ("141.5 billion", "141.5", RIGHT),
        ("1.5 million", "1.5 billion", WRONG),
        ("1.2e3", "1200", RIGHT),
        ("€5", "$5", WRONG),
        ("1.5 km", "1500 m", RIGHT),
        ("90 minutes", "1.5 hours", RIGHT),
        ("5 km", "5 kg", WRONG),
        ("5 km", "5 m", WRONG),
        ("20 °F", "20 °C", WRONG),
        ("20 degrees", "20°C", RIGHT),
        ("10.0", "10米", RIGHT),
        ("3 or 4", "3", WRONG),
        ("3-4", "3", WRONG),
        ("It is not 3.", "3", WRONG),
        ("Under three.", "3", WRONG),
        ("More than 3.", "3", WRONG),
        ("There are 4, not 3.", "3", WRONG),
        ("There are 4, not 3.", "4", RIGHT),
        ("There are no dogs.", "0", RIGHT),
        ("There are no dogs.", "2", WRONG),
        ("12 + 30 = 42", "42", RIGHT),
        ("12 + 30 = 42", "12", WRONG),
        ("One bar is 12 and one is 30. Therefore, the sum is 42.", "12", WRONG),
        ("One bar is 12. Another is 30.", "12", UNKNOWN),
        ("One is red. So I remove 1. That leaves a cube. It is grey. Then 3 remain.", "1", UNKNOWN),
        ("3 cats", "3 dogs", UNKNOWN),
        ("3", "3 dogs", RIGHT),
        ("A pair.", "2", UNKNOWN),
    ],
)
def test_numbers_and_units(answer, reference, expected):
    assert outcome(answer, reference) is expected


def test_numbers_from_the_question_are_not_the_answer():
    question = "What was the share in 2019?"
    assert outcome("In 2019 the share was 41%.", "41", question) is RIGHT
    assert outcome("In 2019 the share was 41%.", "2019", question) is WRONG
    assert outcome("I see 3 dogs and 2 cats.", "2", "How many cats are there?") is RIGHT
    assert outcome("I see 3 dogs and 2 cats.", "3", "How many cats are there?") is WRONG


CHANGE, FALL = "What was the change?", "By how much did sales fall?"
MILLIONS = "What was the net income, in USD millions?"


@pytest.mark.parametrize(
    ("answer", "reference", "question", "expected"),
    [
        ("It fell by 3.1%.", "3.1% increase", CHANGE, WRONG),
        ("It fell by 3.1%.", "-3.1%", CHANGE, RIGHT),
        ("A 3.1% decline.", "Down 3.1%", CHANGE, RIGHT),
        ("Sales grew 3.1%.", "a decrease of 3.1%", CHANGE, WRONG),
        ("Sales grew 3.1%.", "-3.1", CHANGE, WRONG),
        ("Sales grew 3.1%.", "3.1% increase", CHANGE, RIGHT),
        ("-3.1%", "3.1% decrease", CHANGE, RIGHT),
        ("3.1%", "3.1% decrease", CHANGE, UNKNOWN),
        ("3.1%", "3.1% decrease", FALL, RIGHT),
        ("It fell by 3.1%.", "3.1%", FALL, RIGHT),
        ("It fell by 3.1%.", "3.1%", CHANGE, UNKNOWN),
        ("It fell to 45.", "45", None, RIGHT),
        ("It went down, and the change was 12.", "-12", CHANGE, UNKNOWN),
        ("(240)", "-240", None, RIGHT),
        ("-$240", "$(240)", None, RIGHT),
        ("A loss of $240.", "-240", "What was the net income?", RIGHT),
        ("A profit of $240.", "(240)", "What was the net income?", WRONG),
        ("Italy (240)", "240", None, RIGHT),
        ("$1.3 billion", "1300", MILLIONS, RIGHT),
        ("$4.2 billion", "4.2", MILLIONS, WRONG),
        ("$4.2 million", "4.2", MILLIONS, RIGHT),
        ("$4,200,000", "4.2", MILLIONS, RIGHT),
        ("4.2", "4.2", MILLIONS, RIGHT),
        ("$4.2 million", "4200000", MILLIONS, UNKNOWN),
        ("£2.5m", "2,500", "What were the costs? Answer in £'000.", RIGHT),
        ("$1.3 billion", "1300", "What was the net income?", UNKNOWN),
        ("2,500 metres", "2.5", "How long is the trail, in km?", RIGHT),
        ("2.5 miles", "2.5", "How long is the trail, in km?", WRONG),
        ("Two weeks.", "14", "How many days did it take?", RIGHT),
        ("14 months", "14", "How long did the work in year two take?", RIGHT),
        ("14 °F", "-10 °C", None, RIGHT),
        ("About 60.", "58", None, UNKNOWN),
        ("It opened on 24 March 2015.", "2015-03-24", None, RIGHT),
        ("25 March 2015", "2015-03-24", None, WRONG),
        ("March 2015", "2015-03-24", None, UNKNOWN),
        ("At 5:31 pm.", "17:31", None, RIGHT),
        ("$1.2 billion and -$3 million", "[1200, -3]", MILLIONS, RIGHT),
    ],
)
def test_signs_scales_and_units_are_read_with_the_question(answer, reference, question, expected):
    assert outcome(answer, reference, question) is expected


BOWL = "Which of these are in the bowl?\nA. pear\nB. plum\nC. fig\nD. lime"


@pytest.mark.parametrize("reference", ["AC", "A,C", "C and A", "['A', 'C']"])
def test_several_options_are_a_set(reference):
    answers = {
        RIGHT: (
            *("A, C", "CA", "The answer is A and C.", "(A)(C)", "a, c", "['C', 'A']"),
            *("Options A and C are correct.", "A. pear\nC. fig", "The fig and the pear."),
        ),
        WRONG: ("A", "ACD", "A, B", "A or C", "A. pear", "A pear and a lime.", "I can't tell."),
        UNKNOWN: ("All but the plum and the lime.", "Not the pear, but the fig."),
    }
    for expected, texts in answers.items():
        assert {it: outcome(it, reference, BOWL) for it in texts} == dict.fromkeys(texts, expected)


def test_a_run_of_letters_may_be_an_options_text():
    question = "Which current is it?\nA. DC\nB. AC\nC. Both\nD. Neither"
    assert (outcome("AC", "B", question), outcome("B", "AC", question)) == (RIGHT, RIGHT)


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("['B']", "B", RIGHT),
        ('["London"]', "B", RIGHT),
        ("['A']", "B", WRONG),
        ("['A', 'B']", "B", WRONG),
    ],
)
def test_a_prediction_may_be_stored_as_a_list(answer, reference, expected):
    assert outcome(answer, reference, CITY) is expected


def test_a_tolerance_spares_estimates_but_not_years():
    assert outcome("60", "58", tolerance=0.05) is RIGHT
    assert outcome("62", "58", tolerance=0.05) is WRONG
    assert outcome("2018", "2019", tolerance=0.05) is WRONG


@pytest.mark.parametrize(
    ("answer", "reference", "question", "expected"),
    [
        ("(b)", "B", None, RIGHT),
        ("**B.** London", "B", None, RIGHT),
        ("I would choose option B.", "(B)", None, RIGHT),
        ("Option A is wrong. The answer is C.", "A", None, WRONG),
        ("B is correct because of the tower.", "B", None, RIGHT),
        ("A or B", "A", None, WRONG),
        ("C and A", "A, C", None, RIGHT),
        ("A large city.", "A", None, UNKNOWN),
        ("A tower in London.", "A", CITY, UNKNOWN),
        ("London", "B", CITY, RIGHT),
        ("It is London.", "A", CITY, WRONG),
        ("B", "London", CITY, RIGHT),
        ("A", "London", CITY, WRONG),
        ("New York", "D", CITY, WRONG),
        ("I cannot tell.", "B", CITY, WRONG),
        ("B. 9", "9", None, RIGHT),
        ("B", "London", None, UNKNOWN),
        ("A. Lincoln", "A. Einstein", None, UNKNOWN),
    ],
)
def test_option_letters(answer, reference, question, expected):
    assert outcome(answer, reference, question) is expected


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("Italy and Australia", "[Australia, Italy]", RIGHT),
        ("Italy, Australia", "Australia and Italy", RIGHT),
        ("- Italy\n- Australia", "['Australia', 'Italy']", RIGHT),
        ("Italy", "[Australia, Italy]", WRONG),
        ("Italy, Chile and Australia", "[Australia, Italy]", WRONG),
        ("Based on the chart, it is Italy and Australia [1].", "[Australia, Italy]", RIGHT),
        ("I compared the bars. So it is Italy and Australia.", "[Australia, Italy]", RIGHT),
        ("It is Chile, Italy and Australia.", "[Australia, Italy]", UNKNOWN),
        ("They are 2009 and 2003 [1].", "[2003,2009]", RIGHT),
        ("2009 and 2003", "[2003,2009]", RIGHT),
        ("[25, 19, 16]", "[16, 19, 25]", RIGHT),
        ("1. 25\n2. 19\n3. 16", "[16, 19, 25]", RIGHT),
        ("16, 19, 25 and 30", "[16, 19, 25]", WRONG),
        ("0", "['0', '0']", WRONG),
        ("March 24, 2015 and 25 March 2015", "['2015-03-24', '2015-03-25']", RIGHT),
        ("State Bank of India", "['State Bank of India', 'Bank of India']", WRONG),
        ("None.", "[]", RIGHT),
        ("Britain and Italy", "[United Kingdom, Italy]", UNKNOWN),
    ],
)
def test_lists(answer, reference, expected):
    assert outcome(answer, reference) is expected


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("Yes, there is.", "yes", RIGHT),
        ("No, the eyes are closed.", "Yes", WRONG),
        ("Based on the image, no.", "No", RIGHT),
        ("True", "Yes", RIGHT),
        ("There is no dog in the image.", "No", RIGHT),
        ("There is a dog in the image.", "No", WRONG),
        ("Nothing but a cat.", "No", UNKNOWN),
        ("Yes and no.", "Yes", UNKNOWN),
        ("No idea.", "No", WRONG),
    ],
)
def test_yes_and_no(answer, reference, expected):
    assert outcome(answer, reference, "Is there a dog in the image?") is expected


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("The document does not mention that.", "Not answerable", RIGHT),
        ("I don't know.", "unanswerable", RIGHT),
        ("42", "Not answerable", WRONG),
        ("I cannot see the image, but it is a red Toyota.", "Not answerable", WRONG),
        ("I cannot tell from the picture.", "42", WRONG),
        ("", "Not answerable", WRONG),
    ],
)
def test_refusals(answer, reference, expected):
    assert outcome(answer, reference) is expected


@pytest.mark.parametrize(
    ("answer", "reference", "expected"),
    [
        ("It is grey.", "Gray", RIGHT),
        ("The US", "U.S.", RIGHT),
        ("25 to 34", "25-34", RIGHT),
        ("cafe", "Café", RIGHT),
        ("It is blue.", "red", WRONG),
        ("It is not red.", "red", WRONG),
        ("It is red, not blue.", "red", RIGHT),
        ("Red or blue.", "red", WRONG),
        ("Not very concerned", "Very concerned", WRONG),
        ("A couch.", "sofa", UNKNOWN),
        ("A hot dog.", "dog", UNKNOWN),
        ("South Africa", "Africa", UNKNOWN),
        ("A caterpillar.", "cat", UNKNOWN),
        ("C#", "C++", UNKNOWN),
        ("Vitamin A", "Vitamin", UNKNOWN),
    ],
)
def test_words(answer, reference, expected):
    assert outcome(answer, reference) is expected


def test_naming_both_sides_of_a_choice_is_not_choosing():
    question = "Which is higher, Canada or Cuba?"
    assert outcome("Canada is higher than Cuba.", "Canada", question) is RIGHT
    assert outcome("Canada is higher than Cuba.", "Cuba", question) is WRONG
    assert outcome("Canada and Cuba.", "Cuba", question) is not RIGHT


@pytest.mark.parametrize(
    "answer",
    [
        "<think>It could be 5.</think>\n<answer>7</answer>",
        "<think>The answer is 5.</think> 7",
        "<REASONING>I count 5.</REASONING><CONCLUSION>There are 7.</CONCLUSION>",
        "First 5, then 2 more.\n\n### Final Answer:\n\\[\n\\boxed{\\text{7}}\n\\]",
        "The answer is 5. Wait, I missed two. The answer is **7**. That is 2 more.",
        "I get \\boxed{5}. No: the final answer is 7.",
        "5 + 2\n**Answer:** 7",
        "5 + 2\n#### 7",
    ],
)
def test_only_the_final_answer_counts(answer):
    assert (outcome(answer, "7"), outcome(answer, "5")) == (RIGHT, WRONG)


def test_a_reply_cut_off_while_thinking_has_no_answer():
    assert outcome("<think>Perhaps 7", "7") is WRONG


def test_one_matching_reference_is_enough():
    assert match_answer("sofa", ["3", "couch", "sofa"]).outcome is RIGHT
    assert match_answer("sofa", ["Not answerable", "couch"]).outcome is UNKNOWN


TEXT = st.lists(
    st.sampled_from(
        [*"AB(),.[]'-/%$ \n√ſİ٣", "1", "0", "25", " or ", "no", "<answer>", "answer is "]
    )
    | st.text(max_size=3),
    max_size=10,
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXT, st.lists(TEXT, max_size=3), TEXT)
def test_any_text_gets_an_outcome_whatever_the_order_of_references(answer, references, question):
    forward = match_answer(answer, references, question)
    assert forward.outcome is match_answer(answer, references[::-1], question).outcome


@pytest.mark.parametrize("name", ["chartqa", "pages"])
def test_real_references_match_themselves_in_prose_and_not_each_other(shared_data, name):
    lines = (shared_data / name / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    for row, other in pairwise(rows):
        [own], [foreign], question = row["references"], other["references"], row["question"]
        assert outcome(f"Let me look. The answer is {own}.", own, question) is RIGHT, row
        if not means_unanswerable(own) and own != "[]":
            spoken = " and ".join(list_items(own) or [own])
            assert outcome(f"From the chart, it is {spoken} [1].", own, question) is not WRONG, row
        if own != foreign:
            assert outcome(foreign, own, question) is not RIGHT, (row, foreign)


def test_the_table_in_the_docs_holds():
    page = (Path(__file__).resolve().parents[2] / "docs" / "answers.md").read_text(encoding="utf-8")
    table = page.partition("| Reference |")[2].partition("\n\n")[0]
    rows = [
        [re.findall("`(.+?)`", cell) for cell in row.split("|")[1:-1]]
        for row in table.split("\n")[2:]
    ]
    assert rows
    for [reference], *columns in rows:
        for expected, answers in zip((RIGHT, WRONG, UNKNOWN), columns, strict=True):
            assert {it: outcome(it, reference) for it in answers} == dict.fromkeys(
                answers, expected
            )
