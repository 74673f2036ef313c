import pytest

from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.text import split_claims
from tests.support.servers import in_turn

SENTENCE = "The bridge is 90 m long and was not painted."
ANSWER = f"Hello! {SENTENCE} [1] It is old."
GREETING = Claim("Hello!", 0, 6, "Hello!", unchecked="greeting")
BRIDGE = Claim(SENTENCE, 7, 7 + len(SENTENCE) + 4, SENTENCE, cited=(0,))
OLD = Claim("It is old.", BRIDGE.end + 1, len(ANSWER), "It is old.")
LENGTH = {"id": 2, "fact": "The bridge is 90 m long.", "quote": "90 m long"}
PAINT = {"id": 2, "fact": "The bridge was not painted.", "quote": "was not painted"}


def split(server, judge, *facts):
    server.script = in_turn({"facts": list(facts)})
    (claims,) = judge().split_claims([(ANSWER, [GREETING, BRIDGE, OLD])])
    return claims


def test_facts_keep_their_spans_and_citations(server, judge):
    greeting, length, paint, old = split(server, judge, PAINT, LENGTH, LENGTH)

    assert (greeting, old) == (GREETING, OLD)
    assert [(ANSWER[fact.start : fact.end], fact.statement) for fact in (length, paint)] == [
        ("90 m long", "The bridge is 90 m long."),
        ("was not painted", "The bridge was not painted."),
    ]
    assert length.cited == paint.cited == (0,)
    assert "Hello" not in server.requests[0].text


def test_the_words_of_a_fact_are_found_in_the_answer(server, judge):
    answer = "## Velm\n- The deck is **90 m** long, and the deck is red."
    fact = {"id": 1, "fact": "At Velm the deck is painted red.", "quote": "the deck is red"}
    length = {"id": 1, "fact": "The deck is 90 m long.", "quote": "90 m"}
    server.script = in_turn({"facts": [length, fact]})

    ((_, colour),) = judge().split_claims([(answer, split_claims(answer))])

    def place(word):
        start = colour.statement.index(word)
        return [first for first, _ in colour.locate(start, start + len(word))]

    assert place("red") == [answer.index("red")]
    assert place("deck") == [answer.rindex("deck")]
    assert place("Velm") == [answer.index("Velm")]
    assert place("painted") == []


def test_a_fact_with_an_invented_quote_spans_its_sentence(server, judge):
    fact = split(server, judge, LENGTH | {"quote": "ninety metres"}, PAINT)[1]
    assert (fact.start, fact.end) == (BRIDGE.start, BRIDGE.end)


@pytest.mark.parametrize(
    "facts",
    [
        [PAINT],
        [LENGTH | {"fact": "The bridge is 900 m long."}, PAINT],
        [LENGTH, PAINT | {"fact": "The bridge was painted."}],
    ],
    ids=["a part", "a number", "a negation"],
)
def test_a_sentence_stays_whole_if_its_facts_lose_something(server, judge, facts):
    assert split(server, judge, *facts) == [GREETING, BRIDGE, OLD]


def test_an_unusable_split_fails_and_is_not_replayed(server, judge):
    assert isinstance(split(server, judge), Failure)
    assert len(split(server, judge, LENGTH, PAINT)) == 4


def test_an_answer_with_nothing_to_check_costs_no_call(server, judge):
    assert judge().split_claims([("Hello!", [GREETING]), ("", [])]) == [[GREETING], []]
    assert not server.requests
