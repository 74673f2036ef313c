"""Markers, thinking tags and control tokens, as each provider and chat template spells them."""

import pytest

from groundsight.sdk import Record, split_claims
from groundsight.text.failures import is_failure_text
from groundsight.text.thinking import split_thinking

FERRY = "The ferry leaves at nine"
EVIDENCE = Record(
    evidence=[
        {"id": "map.pdf#page=3", "text": "A map."},
        {"id": "times.pdf#page=7", "text": "Times.", "url": "https://ferry.example/times"},
    ]
).evidence


def checked(answer):
    return [claim for claim in split_claims(answer, None, EVIDENCE) if not claim.unchecked]


def statements(answer):
    return [claim.statement for claim in checked(answer)]


@pytest.mark.parametrize(
    "marker",
    [
        "\ue200cite\ue202turn0file1\ue202L8\ue201",
        "\ue200filecite\ue202turn0file1\ue202L8-L13\ue201",
        "\ue200cite\ue202times.pdf\ue201",
        "【turn0search1】",
        " [oai_citation:1‡ferry.example](https://ferry.example/times)",
        " [oai_citation:0‡times.pdf](file-service://file-AB)",
        " [ID 2]",
        " [ID:2, ID:2]",
        " ##1@@",
        " [^2^]",
        " [2†source]",
        " [Document 2: times.pdf]",
        " (https://ferry.example/times)",
    ],
)
def test_a_marker_cites_and_leaves_no_trace(marker):
    (claim,) = checked(f"{FERRY}{marker}.")

    assert (claim.statement, claim.cited, claim.dangling) == (f"{FERRY}.", (1,), ())


def test_ids_in_one_bracket_can_count_from_zero():
    (claim,) = checked(f"{FERRY} [ID:0, ID:1].")

    assert (claim.statement, claim.cited) == (f"{FERRY}.", (0, 1))


def test_a_raised_digit_after_punctuation_cites():
    claims = checked(f"{FERRY}.² Dogs ride free.¹")

    assert [(it.statement, it.cited) for it in claims] == [
        (f"{FERRY}.", (1,)),
        ("Dogs ride free.", (0,)),
    ]


@pytest.mark.parametrize(
    "marker", ["\ue200cite\ue202block9\ue201", " (Data: Reports (9))", " [data: Sources (9)]"]
)
def test_a_marker_that_names_nothing_dangles(marker):
    (claim,) = checked(f"{FERRY}{marker}.")

    assert (claim.statement, claim.cited, len(claim.dangling)) == (f"{FERRY}.", (), 1)


@pytest.mark.parametrize(
    "answer",
    ["The deck is 40 m².", "It is pi times radius².", "Book online (https://other.example)."],
)
def test_what_only_looks_like_a_marker_stays(answer):
    assert statements(answer) == [answer]


@pytest.mark.parametrize(
    "sources",
    [
        "Sources used:\n- map.pdf, p. 3",
        "📄 Source: times.pdf",
        "[1] map.pdf, page 3\n[2] times.pdf",
    ],
)
def test_sources_under_an_answer_are_no_claims(sources):
    assert statements(f"{FERRY}.\n\n{sources}") == [f"{FERRY}."]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<reason>", "</reason>"),
        ("<chain_of_thought>", "</chain_of_thought>"),
        ("[thinking]", "[/thinking]"),
        ("<think>", "</think><response>"),
        ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
        ("Here is my thought process: ", " Here is my response: "),
        ("analysis", "assistantfinal"),
        ("Thinking...\n", "\n...done thinking.\n\n"),
        ('<details type="reasoning" done="true">\n', "\n</details>\n"),
        ("<|im_start|>think\n", "\n<|im_start|>answer\n"),
    ],
)
def test_thinking_is_not_the_answer(opening, closing):
    reply = f"{opening}Maybe it leaves at ten.{closing}{FERRY}."

    assert statements(reply) == [f"{FERRY}."]
    assert split_thinking(reply) == (f"{FERRY}.", "Maybe it leaves at ten.")


@pytest.mark.parametrize(
    "reply",
    [
        "The fare is 4 euros. Here is my response: pay it.",
        "Here is my thought process: the fare is 4 euros.",
        "<details>The fare is 4 euros.</details>",
    ],
)
def test_half_a_pair_of_ordinary_words_hides_nothing(reply):
    assert split_thinking(reply) == (reply, "")


@pytest.mark.parametrize(
    "answer",
    [
        f"{FERRY}.[EOS]",
        f"{FERRY}.\n[END FINAL RESPONSE]",
        f"assistant\n\n{FERRY}.",
        f"ASSISTANT: {FERRY}.",
        f"<output>{FERRY}.</output>",
        "The ferry leaves at <|begin_of_box|>nine<|end_of_box|>.",
        "<|ref|>The ferry<|/ref|><|det|>[[1, 2, 300, 400]]<|/det|> leaves at nine.",
        "<|object_ref_start|>The ferry<|object_ref_end|><|box_start|>(1,2),(3,4)<|box_end|> leaves"
        " at nine.",
    ],
)
def test_control_tokens_are_not_text(answer):
    assert statements(answer) == [f"{FERRY}."]


@pytest.mark.parametrize(
    "answer",
    [
        '~~~json\n{"total": 910}\n~~~',
        "```js\n{total: 910}\n```",
        "```python\n{'total': 910}\n```",
        'The result is `{"total": 910}`.',
    ],
)
def test_json_is_judged_in_any_fence(answer):
    assert statements(answer) == ["total: 910"]


@pytest.mark.parametrize(
    ("text", "is_failure"),
    [
        ("Error: 429 Too Many Requests", True),
        ("An error occurred while generating the response.", True),
        ('{"error": {"message": "Rate limit"}}', True),
        ("Request failed with status code 503", True),
        ("An error occurred in the second row.", False),
        ("The screen says 503 Service Unavailable.", False),
    ],
)
def test_a_tools_failure_is_told_from_an_answer_about_one(text, is_failure):
    assert is_failure_text(text) is is_failure
