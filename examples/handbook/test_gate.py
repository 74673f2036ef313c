"""Run with pytest. It fails if the system's answers stop being grounded."""

import os
from pathlib import Path

from my_rag import answer

from groundsight.testing import assert_grounded

QUESTIONS = os.environ.get("QUESTIONS", Path(__file__).with_name("questions.jsonl"))


def test_the_answers_are_grounded():
    assert_grounded(QUESTIONS, {"faithfulness": 0.8}, system=answer, min_coverage=0.75)
