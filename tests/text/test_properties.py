import json
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.core.record import Record
from groundsight.text import has_citations, split_claims, split_sentences, strip_citations
from groundsight.text.absence import as_presence, states_absence
from groundsight.text.steps import has_steps, split_steps

EVIDENCE = Record.parse(
    {"evidence": [{"id": "doc_a", "text": "a"}, {"id": "image2", "text": "b"}]}
).evidence
PARTS = [
    *"\n \t.,:;?!()[]|*_`#-\"'$\\<>。【】😀\r\u2028",
    *[
        "\n\n",
        ". ",
        "**",
        "```",
        "- ",
        "1. ",
        "|---|",
        "<think>",
        "</think>",
        "<answer>",
        "Step 1:",
    ],
    *[
        "[1]",
        "[9]",
        "[1-2]",
        "![a](image2)",
        "image2",
        "[doc_a]",
        "\\boxed{B}",
        "\\[",
        "\\]",
        "Answer:",
    ],
    *[
        "It is ",
        "the dog ",
        "There is no ",
        "Yes",
        "No",
        "3",
        "and ",
        "of ",
        "but ",
        "I can't tell",
    ],
    *[
        "How many ",
        "What is ",
        "Is ",
        "are ",
        "Which ",
        "Where is ",
        "does ",
        "there ",
        "A. ",
        "B. ",
    ],
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=24).map("".join)
plain_sentences = st.lists(
    st.sampled_from(["dogs", "Größe", "chase", "the", "90", "metres", "кружка", "naïve"]),
    max_size=6,
).map(lambda words: " ".join(["Cats", *words, "today."]))
quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@quick
@given(texts, st.none() | texts)
def test_claims_are_ordered_disjoint_spans_of_the_answer(answer, question):
    claims = split_claims(answer, question, EVIDENCE)
    for claim in claims:
        written = answer[claim.start : claim.end]
        assert 0 <= claim.start < claim.end <= len(answer)
        assert written == written.strip()
        assert claim.text.strip() and claim.statement.strip()
        assert len(set(claim.cited)) == len(claim.cited) and set(claim.cited) <= {0, 1}
        assert len(set(claim.dangling)) == len(claim.dangling)
    assert all(first.end <= second.start for first, second in pairwise(claims))
    if any(claim.cited or claim.dangling for claim in claims):
        assert has_citations(answer, EVIDENCE)


@quick
@given(texts)
def test_every_statement_is_in_exactly_one_step(answer):
    claims = split_claims(answer)
    members = [position for step in split_steps(answer, claims) for position in step.claims]
    assert members == sorted(set(members))
    assert {at for at, claim in enumerate(claims) if not claim.unchecked} <= set(members)
    # Thinking alone is a chain too, though it leaves no claim in the answer.
    assert split_claims(answer, thinking=True) or not has_steps(answer)


@quick
@given(texts | st.text())
def test_sentences_lose_nothing_but_white_space(text):
    spans = split_sentences(text)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(
        text.split()
    )
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


@quick
@given(texts)
def test_only_an_absence_has_an_opposite(claim):
    assert as_presence(claim) is None or states_absence(claim)


@quick
@given(
    st.lists(
        st.tuples(plain_sentences, st.sampled_from(["", " [1]", "[2]"])), min_size=1, max_size=4
    )
)
def test_markers_change_no_words(parts):
    sentences = [sentence for sentence, _ in parts]
    answer = " ".join(f"{sentence[:-1]}{marker}." for sentence, marker in parts)
    assert [claim.statement for claim in split_claims(answer, None, EVIDENCE)] == sentences
    assert strip_citations(answer, EVIDENCE) == " ".join(sentences)


@pytest.mark.parametrize(
    "unit", ["[", "![", "[1](", "“", "(", "*", "`", "\\(", "$", "<", "[1]", "a "]
)
def test_a_long_run_of_openers_loses_no_words(unit):
    claims = split_claims(f"Dogs bark {unit * 20_000} loudly", "Why?", EVIDENCE)
    assert claims[0].text.startswith("Dogs bark") and claims[-1].text.endswith("loudly")


def test_no_marker_of_real_answers_is_left_in_a_claim(shared_data):
    with (shared_data / "answers/mmdocrag.jsonl").open(encoding="utf-8") as lines:
        claims = [claim for line in lines for claim in split_claims(json.loads(line)["answer"])]
    assert len(claims) > 1_000
    assert [c.text for c in claims if re.search(r"\[\d+[\d, ]*\]|!\[|image\d", c.text, re.I)] == []


def test_sentences_and_citations_agree_with_experts(shared_data):
    agreed = []
    with (shared_data / "answers/expertqa.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            record = Record.parse(row)
            found = {
                row["answer"][claim.start : claim.end]: {
                    record.evidence[at].marker for at in claim.cited
                }
                for claim in split_claims(row["answer"], row["question"], record.evidence)
            }
            for sentence in row["expert_sentences"]:
                text = re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", sentence["text"].strip())
                agreed.append(found.get(text) == set(sentence["citations"]))
    assert sum(agreed) / len(agreed) >= 0.95


@quick
@given(texts, st.none() | texts)
def test_origins_point_at_the_same_characters(answer, question):
    for claim in split_claims(answer, question, EVIDENCE):
        for here, there, length in claim.origins:
            written = answer[there : there + length]
            assert length and claim.statement[here : here + length].lower() == written.lower()
        assert all(one[0] + one[2] <= other[0] for one, other in pairwise(claim.origins))


@quick
@given(
    st.lists(
        st.sampled_from(["{}", "**{}**", "{} [1]", "`{}`", "[{}](a.html)"]), min_size=5, max_size=5
    ),
    st.sampled_from(["The dog {}.", "There is a dog. It {}.", "| dog |\n|---|\n| {} |"]),
)
def test_every_word_of_a_statement_is_found_through_markup(styles, frame):
    words = ["chases", "1st", "naïve", "кружка", "today"]
    answer = frame.format(" ".join(map(str.format, styles, words)))
    claim = split_claims(answer, None, EVIDENCE)[-1]
    for word in ["dog", *words]:
        at, there = claim.statement.index(word), re.search(word, answer)
        assert claim.locate(at, at + len(word)) == [there.span()]
