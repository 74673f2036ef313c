import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import groundsight
from tests.support.scripted import COLOUR_JUDGE, calls, square

ROOM = {
    "detected_objects": ["dog", "sofa", "person"],
    "image_regions": [
        {"label": "dog", "bbox": [10, 200, 80, 60]},
        {"label": "sofa", "bbox": [200, 180, 200, 100]},
        {"label": "person", "bbox": [420, 20, 60, 140]},
    ],
}
CHAIN_METRICS = {"chain_score", "grounding_rate", "chain_consistency"}


def chain(*steps):
    return "\n".join(f"Step {number}: {step}" for number, step in enumerate(steps, 1))


def by_labels(answer, metrics=None, **fields):
    record = {"answer": answer, **ROOM, **fields}
    return groundsight.evaluate([record], metrics, judge="annotations").results[0]


def test_only_steps_that_observe_are_scored():
    result = by_labels(
        chain(
            "A puppy near a couch",
            "A dog chases a cat",
            "If there were a dog…",
            "So the answer is B",
        )
    )
    assert (result["scores"]["grounding_rate"], result["scores"]["chain_score"]) == (0.5, 0.5)
    assert [(step["role"], step["score"]) for step in result["details"]["chain_score"]] == [
        ("observe", 1.0),
        ("observe", 0.0),
        ("infer", None),
        ("conclude", None),
    ]


def test_what_labels_cannot_tell_leaves_the_denominator():
    assert (
        by_labels(chain("There is a dog.", "The dog is purple."))["scores"]["grounding_rate"] == 1
    )


def test_one_false_observation_ungrounds_its_step():
    scores = by_labels(chain("There is a dog. There is a cat.", "There is a sofa."))["scores"]
    assert (scores["grounding_rate"], scores["chain_score"]) == (0.5, 0.75)


def test_any_judge_checks_steps_against_the_pixels_and_no_check_is_repeated():
    calls.clear()
    record = {"answer": chain("The square is red.", "The square is blue."), "image": square("red")}
    scores = groundsight.evaluate([record], judge=COLOUR_JUDGE).results[0]["scores"]
    assert scores["chain_score"] == pytest.approx((0.9 + 0.1) / 2)
    assert scores["grounding_rate"] == 0.5
    assert len(calls) == 2


def test_a_step_that_the_judge_failed_on_is_neither_grounded_nor_ungrounded():
    def judge(image_path, text):
        return "junk" if "lid" in text else 0.2 if "blue" in text else 0.8

    answer = chain(
        "A mug is here. A lid is on.", "A lid is here.", "A pen is blue.", "A mug is here."
    )
    record = {"answer": answer, "image": square("red")}
    result = groundsight.evaluate([record], judge=judge).results[0]
    assert [step["grounded"] for step in result["details"]["chain_score"]] == [
        None,
        None,
        False,
        True,
    ]
    assert result["scores"]["grounding_rate"] == 0.5


def test_contradicting_pairs_are_listed():
    result = by_labels(chain("A dog", "There is a sofa.", "no dog"))
    assert result["scores"]["chain_consistency"] == pytest.approx(1 / 3)
    [pair] = result["details"]["chain_consistency"]["contradictions"]
    assert (pair["steps"], pair["texts"]) == ([0, 2], ["A dog", "no dog"])


def test_a_second_object_is_no_contradiction():
    assert by_labels(chain("A red car", "another, blue car"))["scores"]["chain_consistency"] == 1


def test_a_long_chain_still_compares_its_ends():
    filler = [f"Row{letter} holds item{letter}." for letter in "abcdefghijklmnopqrstuvwxyz"]
    details = by_labels(chain("I see a dog.", *filler, "There are no dogs."))["details"]
    assert [pair["steps"] for pair in details["chain_consistency"]["contradictions"]] == [[0, 27]]


@pytest.mark.parametrize(
    ("seen", "reference", "flag"), [("cat", "1", 1), ("dog", "1", 0), ("cat", "2", 0)]
)
def test_a_right_answer_with_ungrounded_reasoning_is_flagged(seen, reference, flag):
    answer = f"<think>There is a {seen}.</think><answer>1</answer>"
    result = by_labels(answer, question="How many pets are there?", references=[reference])
    assert result["scores"]["right_answer_ungrounded"] == flag


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (chain("There is a dog."), CHAIN_METRICS),
        ("There is a dog.", set()),
        ("- a dog\n- a cat", set()),
    ],
)
def test_chain_metrics_are_defaults_only_for_chains(answer, expected):
    assert CHAIN_METRICS & by_labels(answer)["scores"].keys() == expected


def test_prose_is_scored_when_asked_for():
    assert by_labels("There is a dog. There is a cat.", "grounding_rate")["scores"] == {
        "grounding_rate": 0.5
    }


@pytest.mark.parametrize(
    ("answer", "fields", "reason"),
    [
        (chain("So the answer is B"), {}, "no_observing_steps"),
        (chain("I can't tell."), {}, "refusal"),
        (chain("There is a dog."), {"detected_objects": [], "image_regions": []}, "no_evidence"),
    ],
)
def test_nothing_to_score_gives_a_reason_and_no_number(answer, fields, reason):
    result = by_labels(answer, **fields)
    assert result["scores"]["grounding_rate"] is None
    assert result["unscored"]["grounding_rate"] == result["unscored"]["chain_score"] == reason


STEPS = [
    "I see a dog.",
    "There is no dog.",
    "Three dogs run.",
    "There is a cat.",
    "A sofa is here.",
]


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(STEPS), min_size=2, max_size=5, unique=True))
def test_scores_lie_in_range_and_ignore_a_conclusion_and_the_order(steps):
    records = [
        {"answer": chain(*each), **ROOM} for each in (steps, [*steps[::-1], "So the answer is B"])
    ]
    run = groundsight.evaluate(records, sorted(CHAIN_METRICS), judge="annotations", cache=False)
    first, second = (result["scores"] for result in run.results)
    assert first == pytest.approx(second)
    assert all(0 <= score <= 1 for score in first.values())
