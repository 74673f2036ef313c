"""A statement keeps the answer's words whenever no rule is sure of a better wording."""

import pytest

from groundsight.sdk import split_claims


def statements(answer, question=None):
    return [claim.statement for claim in split_claims(answer, question) if not claim.unchecked]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What does box 0 hold?", "Box 1 holds apples."),
        ("What is in the crate?", "Shelf 4 contains pears."),
        ("What's the story behind this photo?", "It was taken after a match."),
        ("What period does the analysis cover?", "It covers six hours."),
        ("What's packed in this lunch?", "It's a healthy lunch, mostly fruit:"),
        ("Which site is best? What about rural users?", "For graduates, I'd lean towards Orvane."),
    ],
)
def test_a_sentence_stays_as_it_is(question, answer):
    assert statements(answer, question) == [answer]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What does box 0 hold?", "Crate B houses pears"),
        ("What does the shop offer?", "Offers amenities"),
        ("What is the fare?", "Ask the driver"),
        ("What is the fare?", "Depends on the route"),
        ("What is the solvent used for?", "As an antifreeze"),
        ("Is this a hotel room?", "I think so"),
        ("Is this a hotel room?", "I don't think so"),
        ("Is this a hotel room?", "Looks like it"),
        ("Which brands were launched?", "The report names three"),
        ("How concentrated was mining?", "Very concentrated"),
        ("What share of voters agree?", "About 40% do"),
    ],
)
def test_a_reply_that_fits_no_sentence_is_quoted_with_its_question(question, reply):
    assert statements(f"{reply}.", question) == [f'The answer to "{question}" is "{reply}".']


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("What does box 0 hold?", "Three red apples", "Box 0 holds three red apples."),
        ("Is there a dog? Where is it?", "Yes.", "There is a dog."),
        ("Is there a dog, and where?", "No.", "There is no dog."),
        ("Is there a dog?", "Absolutely!", "There is a dog."),
        ("True or false? The museum opens daily.", "F", "The museum does not open daily."),
        ("T/F: The museum opens daily.", "That's false.", "The museum does not open daily."),
        ("Claim: The bus is red.\nIs the claim true or false?", "True", "The bus is red."),
        ("benefits of broccoli", "Rich in iron", "benefits of broccoli: Rich in iron"),
    ],
)
def test_a_short_reply_answers_the_right_question(question, answer, statement):
    assert statements(answer, question) == [statement]


def test_of_course_only_agrees_to_a_request():
    assert statements("Of course! A dog sleeps.", "Can you describe it?") == ["A dog sleeps."]


def test_an_instruction_needs_no_question():
    assert statements("1. Lay the quilt flat.", "how to fold a quilt") == ["Lay the quilt flat."]


def test_a_sentence_that_names_its_own_subject_borrows_none():
    second = split_claims("The banner says WI-FI. It's a single-deck bus.")[1]

    assert (second.statement, second.lead_in) == (
        "It's a single-deck bus.",
        "The banner says WI-FI.",
    )


@pytest.mark.parametrize(
    "answer",
    [
        "North\n- Notices: 24\n\nSouth\n- Notices: 12",
        "*North*\nNotices: 24\n\n*South*\nNotices: 12",
        "North\n=====\n- Notices: 24\n\nSouth\n-----\n- Notices: 12",
        "<dl><dt>North</dt><dd>Notices: 24</dd><dt>South</dt><dd>Notices: 12</dd></dl>",
    ],
)
def test_plain_titles_are_headings(answer):
    assert statements(answer, "Who posted?") == ["North: Notices: 24", "South: Notices: 12"]


def test_one_short_line_over_a_list_is_the_answer():
    assert statements("Oslo\n- The map says so.", "What is the city?")[0] == "The city is Oslo."


@pytest.mark.parametrize(
    "talk",
    [
        "Hope that clears things up!",
        "Safe travels!",
        "Check the meter itself.",
        "See page 7 for details.",
        "Keep in mind that I can't browse the web.",
        "That's everything I could find.",
    ],
)
def test_talk_after_an_answer_is_no_claim(talk):
    assert statements(f"The ferry leaves at nine. {talk}") == ["The ferry leaves at nine."]


@pytest.mark.parametrize("reply", ["Not in the docs.", "Data not available", "Nothing found."])
def test_a_terse_refusal_is_not_made_into_an_answer(reply):
    assert [claim.unchecked for claim in split_claims(reply, "What is the fare?")] == ["refusal"]


def test_a_total_is_given_the_figures_of_the_list_above_it():
    answer = "- Niger: 8%\n- Namibia: 8%\n- Malawi: 2%\n\nCombined, that's 18% of production."
    assert split_claims(answer)[-1].lead_in == "Niger: 8%\nNamibia: 8%\nMalawi: 2%"
