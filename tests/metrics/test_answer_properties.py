"""Ranges and invariances of the metrics of answers."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from groundsight import evaluate

NAMES = [
    "correctness", "completeness", "relevance", "informativeness", "groundedness", "utilisation",
    "citation_recall", "citation_precision", "alce_citation_recall", "alce_citation_precision",
    "exact_match", "token_f1", "rouge", "bleu",
]  # fmt: skip
SENTENCES = st.sampled_from(
    [
        "Cats purr",
        "Dogs bark",
        "Cats purr and dogs bark",
        "Fish swim",
        "Dogs garble",
        "I don't know",
    ]
)
CASES = st.fixed_dictionaries(
    {
        "claims": st.lists(
            st.tuples(SENTENCES, st.lists(st.integers(0, 3), max_size=3)), max_size=4
        ),
        "evidence": st.lists(SENTENCES, min_size=3, max_size=3),
        "facts": st.lists(SENTENCES, max_size=3),
        "references": st.lists(SENTENCES, max_size=2),
        "order": st.permutations(range(3)),
    }
)


def record_of(case, shuffled):
    """Shuffled, its evidence is renumbered, its lists reversed and its markers doubled."""
    order = [*case["order"], 3] if shuffled else [0, 1, 2, 3]
    step, times = (-1, 2) if shuffled else (1, 1)
    claims = [
        f"{text} {''.join(f'[{order.index(at) + 1}]' for at in cited[::step] * times)}".strip()
        + "."
        for text, cited in case["claims"]
    ]
    return {
        "question": "Do cats purr?",
        "answer": " ".join(claims),
        "evidence": [case["evidence"][at] for at in order[:3]],
        "facts": case["facts"][::step],
        "references": case["references"][::step],
    }


@pytest.mark.parametrize("protocol", ["groundsight", "mavis"])
@settings(derandomize=True, max_examples=6, deadline=None, suppress_health_check=list(HealthCheck))
@given(cases=st.lists(CASES, min_size=20, max_size=20))
def test_scores_lie_in_range_and_ignore_order_and_repeats(word_judge, protocol, cases):
    records = [record_of(case, shuffled) for case in cases for shuffled in (False, True)]
    results = evaluate(records, NAMES, word_judge, protocol=protocol).results
    for plain, shuffled in zip(results[::2], results[1::2], strict=True):
        scores = plain["scores"]
        assert "metric_error" not in plain["unscored"].values()
        assert all(score is None or 0 <= score <= 1 for score in scores.values())
        assert scores == pytest.approx(shuffled["scores"])
        if (both := scores["informativeness"]) is not None:
            low, high = sorted([scores["completeness"], scores["relevance"]])
            assert low - 1e-9 <= both <= high + 1e-9
        if not plain["errors"] and scores["citation_recall"] is not None:
            assert scores["alce_citation_recall"] <= scores["citation_recall"]
