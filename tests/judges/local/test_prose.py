"""What is read of a passage for a claim, and what is said of the words at fault."""

import pytest

from groundsight.core.check import Check, Piece
from groundsight.judges.local.prose.faults import explain
from groundsight.judges.local.prose.verifier import prepare

CAFE = '{"name": "Luna", "hours": {"Monday": "9:0-17:30"}, "WiFi": false, "Music": null}'
FILLER = " ".join(f"Meeting {n} discussed the budget for the harbour wall." for n in range(300))


def claimed(claim, *passages, **context):
    return prepare(
        Check(claim, tuple(Piece(str(n), it) for n, it in enumerate(passages)), **context)
    )


def features(claim, passage, text):
    found = claimed(claim, passage)
    return next(
        it for word, it in zip(found.words, found.matched(), strict=True) if word.text == text
    )


def test_json_is_read_as_sentences():
    (chunk,) = claimed("Luna has WiFi.", CAFE).asked[1]
    assert chunk == "name: Luna. hours, Monday: 9:00 AM to 5:30 PM. WiFi: no. Music: unknown."


def test_a_long_text_is_read_only_in_part_and_that_part_has_the_support():
    read = " ".join(claimed("The ferry is Odile.", f"{FILLER} The ferry was named Odile.").asked[1])
    assert "The ferry was named Odile." in read
    assert len(read) < 1900


def test_a_short_claim_finds_its_evidence_through_its_lead_in():
    passage = f"{FILLER} The ferry Odile sails at dawn. {FILLER}"
    assert "Odile" not in " ".join(claimed("Early.", passage).asked[1])
    assert "Odile" in " ".join(claimed("Early.", passage, lead_in="Odile's sailings").asked[1])


@pytest.mark.parametrize(
    ("claim", "differs"),
    [("The ferry is not red.", True), ("The ferry is red.", False), ("No cat sleeps.", False)],
)
def test_a_denial_of_what_a_sentence_says_is_noticed(claim, differs):
    assert claimed(claim, "It does not rain. The ferry is red.").match.differs_in_sign == differs


def test_the_question_is_no_evidence():
    assert (
        claimed("It is red.", "The bridge is long.", context="Is it red?").match.of_claim["covered"]
        == 0
    )


@pytest.mark.parametrize(
    ("claim", "word", "feature"),
    [
        ("Luna has WiFi.", "WiFi", "switch_differs"),
        ("Luna does not have WiFi.", "WiFi", "switch_agrees"),
        ("Luna has no music.", "music", "switch_unknown"),
    ],
)
def test_a_yes_or_no_field_is_held_against_the_claims_own_sign(claim, word, feature):
    found = features(claim, CAFE, word)
    assert [name for name in found if name.startswith("switch") and found[name]] == [feature]


@pytest.mark.parametrize(("metres", "missing"), [("2,500", 0), ("250", 1)])
def test_a_quantity_in_another_unit_is_not_missing(metres, missing):
    found = features(f"The path is {metres} metres long.", "The path is 2.5 km long.", metres)
    assert found["missing_quantity"] == found["missing"] == missing


@pytest.mark.parametrize(
    ("claim", "faults", "contradicting", "marked", "reason"),
    [
        (
            "The bridge is 305 metres long.",
            ["is", "305", "metres", "long"],
            ["It opened in 1932.", "It is 503 metres long."],
            ["305 metres"],
            "The evidence does not give “305 metres”; it says “It is 503 metres long”.",
        ),
        (
            "The steel bridge opened in 1932.",
            ["steel", "in"],
            [],
            ["steel"],
            "No support was found, and the evidence does not contain “steel”.",
        ),
        (
            "It is long.",
            ["long"],
            [],
            ["long"],
            "No sentence of the evidence was found that says this.",
        ),
    ],
)
def test_a_reason_states_only_what_was_found(claim, faults, contradicting, marked, reason):
    found = claimed(claim, "It opened in 1932. It is 503 metres long.")
    spans, said = explain(
        found.match, [it for it in found.words if it.text in faults], contradicting
    )
    assert ([claim[start:end] for start, end in spans], said) == (marked, reason)
