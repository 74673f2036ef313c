import pytest

from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_CLAIMS
from groundsight.text import split_claims


def facts(answer, question=None):
    return [claim for claim in split_claims(answer, question) if not claim.unchecked]


@pytest.mark.parametrize(
    "sentences",
    [
        ["a red mug"],
        ["Dr. Lee paid $3.50 in the U.S. for it.", "See Fig. 2 for more.", "Prices rose!"],
        ['The TV is 55" wide.', 'A cat sits on a 3" ledge.'],
        ["A dog (brown.", "A cat sleeps.", "Two birds (small) fly."],
        ["The answer is B.", "The dog is big."],
        ["The count is 3.", "The dog is big."],
        ["Die Tasse ist rot.", "Am 3. Mai kam ein Brief."],
        ["Кружка красная.", "На столе две книги."],
        ["यह कप लाल है।", "मेज़ पर दो किताबें हैं।"],
        ["الكوب أحمر.", "على الطاولة كتابان."],
        ["A 😀 is drawn here.", "Größe 三 is written there."],
        ["2 * 3 is 6 and snake_case_name costs $5 or $6."],
    ],
)
def test_a_plain_sentence_is_its_own_text_and_statement(sentences):
    answer = " ".join(sentences)
    claims = split_claims(answer)
    assert [answer[claim.start : claim.end] for claim in claims] == sentences
    assert [claim.text for claim in claims] == sentences
    assert [claim.statement for claim in claims] == sentences
    assert not any(claim.unchecked for claim in claims)


def test_chinese_needs_no_spaces():
    claims = split_claims("杯子是红色的。桌上有两本书！")
    assert [(claim.start, claim.end) for claim in claims] == [(0, 7), (7, 14)]


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        ("- a red mug\n- two books", ["a red mug", "two books"]),
        ("• a red mug\r\n• two books\r\n", ["a red mug", "two books"]),
        ("1. a red mug\n2) two books", ["a red mug", "two books"]),
        ("a red mug\ntwo books", ["a red mug", "two books"]),
        ("The mug stands on the\nwooden table.", ["The mug stands on the wooden table."]),
        (
            "# Summary\nThe mug is red.\n\n---\n**Details**\nA lid is on.",
            ["The mug is red.", "A lid is on."],
        ),
        ("Summary\n=======\nThe mug is red.", ["The mug is red."]),
        ("## The mug is red.\nA lid is on.", ["The mug is red.", "A lid is on."]),
        ("**The mug is red.** *Two* books lie `here`.", ["The mug is red.", "Two books lie here."]),
        ("A mug is here. **A book** is there.", ["A mug is here.", "A book is there."]),
        ("**Key points**\n- a mug", ["a mug"]),
        ("**The mug is red**\n- a lid", ["The mug is red", "a lid"]),
        ("**Colour:** red", ["Colour: red"]),
        ("**3**", ["3"]),
        ("**Yes**\n\nThe mug is red.", ["Yes", "The mug is red."]),
        ("-5 degrees is shown.", ["-5 degrees is shown."]),
        ("> The mug is red.", ["The mug is red."]),
        (
            "The mug is red.\n```python\nx = 1. Y = 2\n```\nA lid is on.",
            ["The mug is red.", "A lid is on."],
        ),
        ("The mug is red.\n```\nnever closed", ["The mug is red."]),
        ("```markdown\nThe mug is red.\n```\nA lid is on.", ["The mug is red.", "A lid is on."]),
        (
            "See [the docs](a.html) at https://a.org/x_y_.html?q=1.",
            ["See the docs at https://a.org/x_y_.html?q=1."],
        ),
        ("The mug is <b>red</b> &amp; tall.", ["The mug is red & tall."]),
        ("<think>A mug is here.</think><answer>red</answer>", ["red"]),
        ("<CAPTION>A mug.</CAPTION>\n<CONCLUSION>red</CONCLUSION>", ["A mug.", "red"]),
        ("Step 1: A mug is here. Step 2: A lid is on.", ["A mug is here.", "A lid is on."]),
        (
            "**Step 1:** A mug is here.\n### Final Answer:\n\\(\\boxed{B}\\)",
            ["A mug is here.", "B"],
        ),
        ("Here is what I see:\n- a mug", ["a mug"]),
        (
            "There are two risks: 1. Mugs break. 2. Lids leak.",
            ["There are two risks:", "Mugs break.", "Lids leak."],
        ),
        ("", []),
        (" \n...\n", []),
    ],
)
def test_markup_stays_out_of_what_is_judged(answer, texts):
    assert [claim.text for claim in facts(answer)] == texts


def test_an_items_span_leaves_out_its_bullet():
    answer = "- a red mug\n  * two books"
    assert [answer[c.start : c.end] for c in split_claims(answer)] == ["a red mug", "two books"]


def test_a_table_row_is_judged_with_its_headers():
    answer = (
        "| Year | **Sales** | Note |\n|---|--:|---|\n| 2019 | 5 m | |\n| 2020 | 7 m | a record |"
    )
    first, second = split_claims(answer)
    assert (first.text, first.statement) == ("2019, 5 m", "Year: 2019; Sales: 5 m")
    assert second.statement == "Year: 2020; Sales: 7 m; Note: a record"
    assert answer[first.start : first.end] == "| 2019 | 5 m | |"


@pytest.mark.parametrize(
    ("answer", "statements"),
    [
        ("The image shows:\n- A dog\n- Paris", ["The image shows a dog", "The image shows Paris"]),
        ("The image does not show:\n- cats", ["The image does not show cats"]),
        ("Revenue:\n- 2019: 5 m\n\nThe end is near.", ["Revenue: 2019: 5 m", "The end is near."]),
        ("1. Rock:\n   - 68%\n2. Pop:\n   - 40%", ["Rock: 68%", "Pop: 40%"]),
        ("The image shows:\n- A dog is asleep.", ["A dog is asleep."]),
    ],
)
def test_a_short_item_is_judged_with_its_lead_in(answer, statements):
    assert [claim.statement for claim in facts(answer)] == statements


def test_a_lead_in_that_states_a_fact_is_judged():
    assert facts("There are three dogs:\n- a pug")[0].text == "There are three dogs:"


def test_too_many_claims_fail_the_record():
    assert len(split_claims("A dog runs. " * MAX_CLAIMS)) == MAX_CLAIMS
    with pytest.raises(RecordError, match="5,000 claims"):
        split_claims("A dog runs. " * (MAX_CLAIMS + 1))
