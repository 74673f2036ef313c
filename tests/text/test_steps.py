import json

import pytest

from groundsight.text import split_claims
from groundsight.text.steps import has_steps, split_steps

DOG, INFER, ANSWER = "I see a dog.", "This means that it is a pet.", "So the answer is B."
THREE_STEPS = [("observe", DOG), ("infer", INFER), ("conclude", ANSWER)]


def steps(answer):
    return [
        (step.role, step.text) for step in split_steps(answer, split_claims(answer, thinking=True))
    ]


@pytest.mark.parametrize(
    "frame",
    [
        "Step 1: {}\nStep 2: {}\nStep 3: {}",
        "Step 1: {} Step 2: {} Step 3: {}",
        "Let's think step by step.\n\n**Step 1:** {}\n\n**Step 2:** {}\n\n{}",
        "### Step 1: Look\n- {}\n### Step 2: Think\n{}\n### Final Answer\n{}",
        "1. {}\n2. {}\n3. {}",
        "- {}\n- {}\n- {}",
        "{} {} {}",
        "<think>{} {}</think>\n<answer>{}</answer>",
        "<CAPTION>{}</CAPTION><REASONING>{}</REASONING><CONCLUSION>{}</CONCLUSION>",
    ],
)
def test_chains_as_models_write_them(frame):
    answer = frame.format(DOG, INFER, ANSWER)
    assert steps(answer) == THREE_STEPS
    assert has_steps(answer)


def test_a_step_holds_all_that_stands_under_it():
    answer = "1) Count the dogs:\n   * A pug sits.\n   * A poodle runs.\n2) 1 + 1 = 2\n\n\\boxed{2}"
    first, second, last = split_steps(answer, split_claims(answer, thinking=True))
    assert (first.role, first.claims, first.observations) == ("observe", (0, 1, 2), (1, 2))
    assert answer[first.start : first.end].endswith("A poodle runs.")
    assert (second.role, last.role, last.text) == ("infer", "conclude", "2")


@pytest.mark.parametrize(
    ("sentence", "role"),
    [
        ("There is a cat, so the answer is B.", "observe"),
        ("So there is a cat.", "observe"),
        ("Since 1 is less than 2, the answer is Yes.", "conclude"),
        ("Therefore, it is winter.", "infer"),
        ("If there were a dog, it would bark.", "infer"),
    ],
)
def test_roles(sentence, role):
    assert steps(f"Step 1: {sentence}\nStep 2: A bird sings.")[0] == (role, sentence)


@pytest.mark.parametrize(
    ("answer", "is_chain"),
    [
        ("Step 1: There is a dog.", True),
        ("<think>There is a dog.</think>", True),
        ("There is a dog.\nAnswer: 1", True),
        ("1. I see a dog.\n2. I see a cat.", True),
        ("There is a dog. It is brown. So it is hard to see.", False),
        ("- a dog\n- a cat", False),
        ("1. Water the plant.\n2. Keep it warm.", False),
        ("The answer is B.", False),
        ("The first step is made of stone. The door is red.", False),
    ],
)
def test_ordinary_prose_and_plain_lists_are_no_chains(answer, is_chain):
    assert has_steps(answer) is is_chain


def test_real_chains_keep_their_markup_out_of_their_steps(shared_data):
    with (shared_data / "answers/reasoning.jsonl").open(encoding="utf-8") as lines:
        texts = [text for line in lines for _, text in steps(json.loads(line)["answer"])]
    assert len(texts) > 300
    marks = ("<think>", "</think>", "answer>", "\\boxed", "**", "###")
    assert [text for text in texts if any(mark in text for mark in marks)] == []
