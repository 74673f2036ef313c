import pytest

from groundsight.text.steps import has_steps
from groundsight.text.thinking import split_thinking, spoken_part

GUESS, SAID = "Maybe there are 4 cups.", "There are 3 cups."
TAGS = [
    ("<think>", "</think>"),
    ("<THINKING>\n", "\n</THINKING>\n\n"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("[THINK]", "[/THINK]"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<unused94>thought\n", "<unused95>"),
]


@pytest.mark.parametrize(("opening", "closing"), TAGS)
def test_thinking_is_read_under_every_usual_tag(opening, closing):
    reply = f"{opening}{GUESS}{closing}{SAID}"
    assert split_thinking(reply) == (SAID, GUESS)
    assert split_thinking(f"{GUESS}{closing}{SAID}") == (SAID, GUESS)
    assert split_thinking(f"{opening}{GUESS}") == ("", GUESS)
    assert has_steps(reply)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("<|begin_of_box|>3<|end_of_box|>", "3"),
        ("Nine.\n<end_of_turn>", "Nine."),
        ("<|im_start|>assistant\nNine.<|im_end|>", "Nine."),
        ("<s> Nine.</s><pad>", "Nine."),
        ("Nine.<｜end▁of▁sentence｜>", "Nine."),
        ("<|im_end|>", ""),
        ("Nine.<think>Or ten?</think>Not ten.", "Nine.\nNot ten."),
        ("<thinking>Ten.<reflection>No.</reflection>Eight?</thinking>Nine.", "Nine."),
        ("<think><think>Ten.</think>Nine.", "Nine."),
        ("<think>Is it <answer>ten</answer>?</think>Nine.", "Nine."),
        ("<think>Ten? <answer>Nine.</answer>", "Nine."),
        ("It writes `<think>` first.", "It writes `<think>` first."),
        ('{"quote": "a </think> b"}', '{"quote": "a </think> b"}'),
    ],
)
def test_what_a_reply_says(reply, said):
    assert spoken_part(reply) == said


def test_only_leading_thinking_is_taken_from_a_reply_that_may_quote_tags():
    quoting = '{"quote": "<think>a</think><|im_end|>"}'
    assert split_thinking(f"<think>b</think>{quoting}", leading_only=True) == (quoting, "b")
