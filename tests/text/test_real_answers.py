"""Answers as assistants write them: with headings, talk, HTML, JSON and providers' citations."""

import pytest

from groundsight.core.record import Record
from groundsight.text import is_refusal, split_claims, strip_citations
from groundsight.text.failures import is_failure_text

FERRY, FARE = "The ferry leaves at nine.", "The fare is 4 euros."


def checked(answer, question=None, evidence=()):
    evidence = Record.parse({"evidence": list(evidence)}).evidence
    return [claim for claim in split_claims(answer, question, evidence) if not claim.unchecked]


def statements(answer, question=None):
    return [claim.statement for claim in checked(answer, question)]


@pytest.mark.parametrize(
    "section",
    [
        "**{}**\n- Notices: {}\n\n",
        "**{}:**\n* Notices: {}\n",
        "### {}\nNotices: {}\n\n",
        "- {}\n  - Notices: {}\n",
        "1. **{}**\n- Notices: {}\n",
        "{}:\n- Notices: {}\n",
        "<h3>{}</h3><ul><li>Notices: {}</li></ul>",
        "<p><b>{}</b></p>\n<ul>\n  <li>Notices: {}</li>\n</ul>\n",
        "<ul><li>{}<ul><li>Notices: {}</li></ul></li></ul>",
        "## {}\n| Notices | |\n|---|---|\n| {} | |\n\n",
    ],
)
def test_an_item_takes_its_subject_from_the_line_above(section):
    answer = section.format("Northwind", 24) + section.format("Southwind", 12)
    found = statements(answer, "How many notices did each line post?")
    assert found == ["Northwind: Notices: 24", "Southwind: Notices: 12"]


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (
            None,
            "## 2022\nSales were 5 m.\n## 2023\nSales fell.",
            ["2022: Sales were 5 m.", "Sales fell."],
        ),
        (None, "## Summary\n- Sales rose by 5%.", ["Sales rose by 5%."]),
        (
            None,
            "**Oslo**\n- Staff: 4\n\nBoth grew in 2020.",
            ["Oslo: Staff: 4", "Both grew in 2020."],
        ),
        (
            "Which languages does the applicant know?",
            "- Python\n- SQL",
            ["The applicant knows Python.", "The applicant knows SQL."],
        ),
        ("Why did sales fall?", "- Weather", ['One answer to "Why did sales fall?" is "Weather".']),
        (
            "True or false: the museum opens on Mondays.",
            "False",
            ["The museum does not open on Mondays."],
        ),
        ("The museum is closed. True or false?", "True.", ["The museum is closed."]),
        ("Is it true that all dogs bark?", "No", ["It is not true that all dogs bark."]),
        (
            "How many cups are on the table?",
            "The answer is  6.",
            ["There are 6 cups on the table."],
        ),
        (None, "The bridge is 90 m. It is red.", ["The bridge is 90 m.", "The bridge is red."]),
        ("Is the banana ready to eat?", "It should be fine.", ["It should be fine."]),
        ("What kind of car is this?", "It's a sedan.", ["It's a sedan."]),
        (None, "A person skis. They wear a hat.", ["A person skis.", "They wear a hat."]),
        (None, "$$24 - 12 = 15$$\n\n$$a^2 = b$$", ["24 - 12 = 15"]),
        ("How does anger affect views of Jeb Bush?", "It hurts him.", ["It hurts him."]),
        ("What might this be?", "It could be a fair.", ["It could be a fair."]),
        (None, "Sure, here you go:\n| Total |\n|---|\n| 22 |", ["Total: 22"]),
        (None, "Based on the provided passages, the fare is 4 euros.", [FARE]),
        (None, "Additionally, passage 2 states that the fare is 4 euros.", [FARE]),
        (None, "The fare is 4 euros, as stated in passage 1.", [FARE]),
        (None, "I may be wrong, but the fare is 4 euros.", [FARE]),
        (None, "<think>Maybe at ten.</think>" + FERRY + "\n<end_of_turn>", [FERRY]),
        (None, "<think>Maybe it leaves at ten. Or", []),
    ],
)
def test_statements(question, answer, expected):
    assert statements(answer, question) == expected


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("Trees line the street.", "It has the cheerful feel of a fair."),
        ("The establishment operates from nine to five.", "They offer amenities."),
        ("A cat sits beside a lamp and a vase.", "They are asleep."),
        ("Sales rose by 5%.", "That is a record."),
    ],
)
def test_an_unsure_referent_is_passed_beside_the_words(before, sentence):
    claim = checked(f"{before} {sentence}")[1]
    assert (claim.statement, claim.lead_in) == (sentence, before)


@pytest.mark.parametrize(
    "talk",
    [
        "Please double-check this against the original timetable.",
        "You may want to verify this with the operator.",
        "I'd recommend confirming the time before you travel.",
        "I may have misread the scan.",
        "I can only see the pages you shared.",
        "Source: page 6",
        "*Source: the operator's timetable.*",
        "Here's a quick summary.",
        "I can turn this into a table if you'd like.",
    ],
)
def test_talk_is_no_claim(talk):
    assert statements(f"{FERRY}\n\n{talk}", "When does it leave?") == [FERRY]


@pytest.mark.parametrize(
    "answer",
    [
        "IDK",
        "No relevant documents found.",
        "Sorry, that is outside my knowledge base.",
        "I don't have enough information to answer that. Please contact customer support.",
        "The provided context does not mention the fare. It only covers the timetable.",
        "<think>The ferry is red.</think>I don't know.",
    ],
)
def test_refusals(answer):
    assert is_refusal(split_claims(answer, "What is the fare?", thinking=True))


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<table>\n<tr><th>Day</th><th>Opens</th></tr>\n<tr><td>Monday</td><td>6</td></tr>\n"
            "<tr><td>Sunday</td><td>9</td></tr>\n</table>",
            "| Day | Opens |\n|---|---|\n| Monday | 6 |\n| Sunday | 9 |",
        ),
        (
            '```html\n<table class="a"><thead><tr><th></th><th>Opens</th></tr></thead><tbody>'
            "<tr><th>Monday</th><td><b>6</b></td></tr></tbody></table>\n```",
            "| | Opens |\n|---|---|\n| Monday | **6** |",
        ),
        ("<table><tr><td>Monday</td><td>6</td></tr></table>", "| Monday | 6 |"),
        ("<ul><li>Dogs ride</li><li>Cats pay</li></ul>", "- Dogs ride\n- Cats pay"),
        (
            "<p>It sells:</p><ol><li>tea</li></ol><p>Tea is 4&euro;<br>Bye</p>",
            "It sells:\n1. tea\n\nTea is 4€\nBye",
        ),
    ],
)
def test_html_equals_its_markdown_twin(html, markdown):
    assert statements(html) == statements(markdown) != []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (f'{FERRY}\n```json\n{{"total_eur": 910}}\n```\n{FARE}', [FERRY, "total_eur: 910", FARE]),
        (
            '{\n "vendor": "Orvane",\n "items": [\n  2,\n  1\n ]\n}',
            ["vendor: Orvane", "items: 2", "items: 1"],
        ),
        ("Result: {'paid': True, 'tip': None,}", ["paid: True"]),
        ('[{"price": 3, "name": "Th\\u00e9"}]', ["Thé: price: 3", "name: Thé"]),
        ('```\n{"a": {"b": 1}, "c": "cut o', ["a: b: 1"]),
        (f'{{"answer": "{FERRY} {FARE}", "sources": ["a.pdf"]}}', [FERRY, FARE]),
        ('```python\nx = {"a": 1}\n```', []),
    ],
)
def test_each_json_value_is_a_claim_with_its_path(answer, expected):
    assert statements(answer) == expected


SOURCES = [
    {"id": "report.pdf#page=16", "text": "a", "source": "https://ferries.example/t"},
    {
        "id": "report.pdf#page=17",
        "text": "b",
        "source": "https://ferries.example/f",
        "title": "Sources 7",
    },
]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("【4:0†report.pdf】.", "【4:1†source】."),
        (". \ue200cite\ue202turn0search0\ue201", ". fileciteturn0file1"),
        (". :contentReference[oaicite:0]{index=0}", "[oaicite:1]."),
        (". [cite 1]", "[cite: 2]."),
        ("[web:1].", "[2]."),
        (" ##0$$.", " ##1$$."),
        (" [ID:0].", " [ID:1]."),
        (" [0].", " (ID: 1)."),
        (" (Source: report.pdf, page 16).", " [report.pdf, p. 17]."),
        (" (p. 16).", " (see page 17 of report.pdf)."),
        (" (Source: page 16).", ".\n**Source:** report.pdf, page 17"),
        (
            ". ([ferries.example](https://ferries.example/t?utm_source=x))",
            ". [Fares](https://ferries.example/f)",
        ),
        (" ( passage 1).", " [Data: Sources (7); Entities (5, +more)]."),
    ],
)
def test_citations_in_each_spelling(first, second):
    claims = checked(f"{FERRY[:-1]}{first} {FARE[:-1]}{second}", evidence=SOURCES)
    assert [(it.statement, it.cited, it.dangling) for it in claims] == [
        (FERRY, (0,), ()),
        (FARE, (1,), ()),
    ]


@pytest.mark.parametrize(
    "answer",
    [
        f'<cite index="0-1">{FERRY}</cite> <cite index="1-2:4">{FARE}</cite>',
        f"[cite_start]{FERRY[:-1]}[cite: 1]. [cite_start]{FARE[:-1]}[cite: 2].",
    ],
)
def test_citations_that_go_round_their_words(answer):
    claims = checked(answer, evidence=SOURCES)
    assert [(it.statement, it.cited) for it in claims] == [(FERRY, (0,)), (FARE, (1,))]
    assert strip_citations(answer) == f"{FERRY} {FARE}"


@pytest.mark.parametrize("marker", ["(p. 3)", "[other.pdf, p. 16]", "【1:0†other.pdf】", "##2$$"])
def test_a_citation_of_what_was_not_retrieved_dangles(marker):
    (claim,) = checked(f"{FERRY[:-1]} {marker}.", evidence=SOURCES)
    assert (claim.statement, claim.cited, len(claim.dangling)) == (FERRY, (), 1)


def test_a_failure_text_is_the_whole_answer():
    assert is_failure_text("Failed to obtain answer via API.") and is_failure_text("Empty Response")
    assert not is_failure_text("An empty response means that the index has no documents.")
