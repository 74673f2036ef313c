import json
from pathlib import Path

import pytest

from groundsight.compat.vcot_eval.evaluate import main
from groundsight.compat.vcot_eval.faithfulness import FaithfulnessEvaluator
from groundsight.compat.vcot_eval.grounding import GroundingChecker
from groundsight.compat.vcot_eval.parser import CoTParser

OBJECTS = ["dog", "sofa", "person"]
REGIONS = [{"label": "dog", "bbox": [10, 50, 40, 30]}, {"label": "sofa", "bbox": [90, 40, 80, 50]}]
CHAIN = "Step 1: I see a dog.\nStep 2: A cat sits on the sofa.\nStep 3: So the answer is B."


def evaluate(steps, objects=OBJECTS, regions=REGIONS):
    return FaithfulnessEvaluator(GroundingChecker()).evaluate(steps, objects, regions)


def test_parse_then_evaluate():
    steps = CoTParser().parse(CHAIN)
    assert steps == ["I see a dog.", "A cat sits on the sofa.", "So the answer is B."]
    assert evaluate(steps) == {
        "step_scores": [1.0, 0.0, None],
        "chain_score": 0.5,
        "grounding_rate": 0.5,
        "chain_consistency": 1.0,
        "contradictions": [],
    }


def test_scores_line_up_with_steps_given_as_plain_text():
    result = evaluate(["", "A dog", "Let's count them.", "no dog", "people"])
    assert result["step_scores"] == [None, 1.0, None, 0.0, 0.0]
    assert result["contradictions"] == [[1, 3]]


def test_a_final_answer_is_no_observation():
    steps = CoTParser().parse("<think>I see a dog.</think><answer>cat</answer>")
    assert evaluate(steps)["step_scores"] == [1.0, None]


@pytest.mark.parametrize(("steps", "objects"), [([], OBJECTS), (["I see a dog."], [])])
def test_nothing_to_check_gives_no_number(steps, objects):
    result = evaluate(steps, objects, [])
    assert (result["chain_score"], result["grounding_rate"]) == (None, None)


def test_unparsed_text_is_refused():
    with pytest.raises(TypeError, match="list of steps"):
        evaluate(CHAIN)


def test_the_command_scores_each_record_and_fails_only_the_bad_one(capsys):
    good = {"image_id": "a", "model_output": CHAIN, "detected_objects": OBJECTS}
    bad = {**good, "image_id": "b", "image_regions": [{"label": "dog", "bbox": [1]}]}
    Path("in.json").write_text(json.dumps([good, bad]))
    assert main(["--input", "in.json", "--output", "out/scores.json"]) == 3
    first, second = json.loads(Path("out/scores.json").read_text())
    assert (first["image_id"], first["grounding_rate"]) == ("a", 0.5)
    assert "image_regions[0].bbox" in second["error"]
    assert second["error"] in capsys.readouterr().err


@pytest.mark.parametrize("files", [("gone.json", "out.json"), ("in.json", "./in.json")])
def test_the_command_stops_at_an_unusable_file(files, capsys):
    Path("in.json").write_text("[{}]")
    assert main(["--input", files[0], "--output", files[1]]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert Path("in.json").read_text() == "[{}]"
