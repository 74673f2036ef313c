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


@pytest.mark.parametrize(
    "marker",
    [
        *("[S2]", "[s2]", "[D2]", "[#2]", "[S2-S2]", "[src 2]", "[Search Result 2]", "[Quelle 2]"),
        *("(Chunk 2)", "[source_id=2]", "<source>2</source>", '<ref id="2"/>', "⟦2⟧", "^[2]^"),
        *('<sup><a href="#b">2</a></sup>', r"\cite{2}", "[REF]1[/REF]", "【F:times.pdf†L1-L4】"),
        '<grok:render type="c"><argument name="citation_id">1</argument></grok:render>',
    ],
)
def test_markers_that_prompts_ask_for(marker):
    (claim,) = checked(f"{FERRY} {marker}.")

    assert (claim.statement, claim.cited, claim.dangling) == (f"{FERRY}.", (1,), ())


def test_a_lettered_marker_yields_to_ids_of_its_form_and_needs_evidence():
    named = Record(evidence=[{"id": "S7", "text": "A."}, {"id": "S1", "text": "B."}]).evidence
    (claim,) = split_claims(f"{FERRY} [S1][S2].", None, named)

    assert (claim.cited, claim.dangling) == ((1,), ("[S2]",))
    assert split_claims("The sum is in [C2].")[0].statement == "The sum is in [C2]."


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<co: 1>", "</co: 1>"),
        ("<co>", "</co: 0:[1]>"),
        *((f"<{tag}>", "</cite>") for tag in ('cite index="1-4"', 'cite doc="2"')),
    ],
)
@pytest.mark.parametrize("form", ["The ferry leaves {}at nine{}.", "{}The ferry leaves at nine.{}"])
def test_tags_round_the_cited_words_name_evidence_that_has_no_ids(opening, closing, form):
    evidence = Record(evidence=["A map.", "Times."]).evidence
    claims = split_claims(f"{form.format(opening, closing)} Dogs ride free.", None, evidence)

    assert [(it.statement, it.cited) for it in claims] == [
        (f"{FERRY}.", (1,)),
        ("Dogs ride free.", ()),
    ]


@pytest.mark.parametrize(
    "before",
    [
        "<analysis>{}</analysis>",
        "<plan>{}</plan>\n<quotes>Ten.</quotes><answer>",
        "<|reasoning|>{}<|/reasoning|>",
        "<|START_THINKING|>{}<|END_THINKING|>",
        "&lt;think&gt;{}&lt;/think&gt;",
        "[thought]{}[/thought]",
        '<tool_call>{{"query": "{}"}}</tool_call>',
        "## Thinking\n{}\n\n## Final Response\n",
        "**Thought process:**\n{}\n\n**Answer:** ",
        "*Thinking...*\n\n> {}\n\n",
        "<details><summary>Thought for 3 seconds</summary>{}</details>",
        "Thought: {}\nAction: search\nObservation: nine\nFinal Answer: ",
        "Relevant Documents: 0\nAnswer: {}\nGrounded answer: ",
    ],
)
def test_looser_forms_of_thinking(before):
    answer = f"{before.format('Maybe at ten.')}{FERRY}."

    assert statements(answer) == [f"{FERRY}."]
    assert "Maybe at ten." in split_thinking(answer)[1]


def test_an_analysis_with_nothing_after_it_is_the_answer():
    assert statements(f"<analysis>{FERRY}.</analysis><|im_end|>") == [f"{FERRY}."]
    assert statements(f"## Thinking\n{FERRY}.") == [f"{FERRY}."]


FARES = ["fares: name: Oslo", "fares: Oslo: price: 4", "fares: name: Rome", "fares: Rome: price: 7"]
ROWS = ["name: Oslo", "Oslo: price: 4", "name: Rome, Italy", "Rome, Italy: price: 7"]


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        ("yaml", "fares: # now\n- name: Oslo\n  price: 4\n- {name: 'Rome', price: 7}", FARES),
        ("toml", '[[fares]]\nname = "Oslo"\nprice = 4\n[[fares]]\nname="Rome"\nprice=7', FARES),
        ("xml", '<fares name="Oslo"><price>4</price></fares><fares name="Rome" price="7"/>', FARES),
        ("csv", 'name,price\nOslo,4\n"Rome, Italy",7', ROWS),
        ("CSV", "name;price\nOslo;4\nRome, Italy;7", ROWS),
        ("tsv", "name\tprice\nOslo\t4\nRome, Italy\t7", ROWS),
        ("jsonl", '{"name": "Oslo", "price": 4}\n{"name": "Rome, Italy", "price": 7}', ROWS),
        ("yml", "note: |\n  It is\n  late\nprice: null", ["note: It is late"]),
        ("yaml", "price: 4: 5\ntown: Oslo", ["price: 4: 5", "town: Oslo"]),
        ("text", "Price: 4\nTown: Oslo", ["Price: 4", "Town: Oslo"]),
        ("", "| Town | Price |\n|-|-|\n| Oslo | 4 |", ["Town: Oslo; Price: 4"]),
        ("", "for town in towns:\n    print(town)", []),
        ("python", "price: int", []),
    ],
)
def test_values_in_a_fence_are_claims_and_code_is_not(language, body, expected):
    answer = f"```{language}\n{body}\n```"

    assert statements(answer) == expected
    for claim in checked(answer):
        ((start, end),) = claim.locate(len(claim.statement) - 1, len(claim.statement))
        assert answer[start:end] == claim.statement[-1]


def test_a_caption_names_its_table_and_a_picture_tag_cites():
    table = "<tr><th>Town</th><th>Price</th></tr><tr><td>Oslo</td><td>4</td></tr></table>"
    (row,) = checked(f'<table><caption>Ferry</caption>{table}<img alt="" src="times.pdf">')

    assert (row.statement, row.cited) == ("Ferry: Town: Oslo; Price: 4", (1,))


@pytest.mark.parametrize(
    "talk",
    [
        "Apologies for the earlier confusion. You're absolutely right.",
        "As a language model I can't browse the web.",
        "(See page 6.)",
        "Have a great trip!\nBest regards,\nAda",
    ],
)
def test_more_talk(talk):
    assert statements(f"{FERRY}.\n\n{talk}") == [f"{FERRY}."]


@pytest.mark.parametrize(
    "text",
    [
        "API call failed after 3 retries",
        "I'm sorry, I encountered an error while processing your request.",
        '{"error": "timeout"}',
        "Error 429: Too Many Requests",
        "[No response]",
    ],
)
def test_more_failure_texts(text):
    assert is_failure_text(text)
    assert not is_failure_text(f"The log says: {text}")
