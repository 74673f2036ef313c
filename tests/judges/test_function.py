import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from groundsight import InputError, evaluate
from tests.support.scripted import square


def claim_for(judge, answer="The square is red.", **fields):
    record = {"images": [square("red")], "answer": answer, **fields}
    (result,) = evaluate([record], "faithfulness", judge).results
    return result["claims"][0], result


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        (0.5, "supported"),
        (0.49, "unsupported"),
        (1, "supported"),
        (np.float32(0.25), "unsupported"),
    ],
)
def test_a_claim_passes_from_one_half(value, verdict):
    claim, _ = claim_for(lambda path, text: value)
    assert (claim["verdict"], claim["probability"]) == (verdict, float(value))


@pytest.mark.parametrize("value", [7.0, -0.1, float("nan"), "0.9", None, [0.9], 10**400])
def test_anything_else_is_that_claims_error(value):
    def judge(path, text):
        return value if "red" in text else 1.0

    claim, result = claim_for(judge, "The square is red. The square is small.")
    assert (claim["verdict"], claim["probability"]) == ("error", None)
    assert result["scores"]["faithfulness"] == 1.0
    assert "record 1" in result["errors"][0]


def test_an_exception_is_an_error_and_is_tried_again_next_time():
    replies = iter([ZeroDivisionError("oh no"), 0.9])

    def judge(path, text):
        if isinstance(reply := next(replies), Exception):
            raise reply
        return reply

    assert "ZeroDivisionError: oh no" in claim_for(judge)[0]["reason"]
    assert claim_for(judge)[0]["verdict"] == "supported"


@pytest.mark.parametrize(
    ("answer", "verdict", "decided_by"),
    [("There is a dog.", "supported", "red.png"), ("There is no dog.", "unsupported", "blue.png")],
)
def test_presence_needs_one_picture_and_absence_needs_all(answer, verdict, decided_by):
    def judge(path, text):
        return 0.9 if Path(path).stem == "red" else 0.1

    claim, _ = claim_for(judge, answer, images=[square("blue"), square("red")])
    assert (claim["verdict"], claim["checks"][0]["decided_by"]) == (verdict, decided_by)


def test_the_function_gets_upright_pixels_and_a_claim_that_stands_alone():
    exif, seen = Image.Exif(), []
    exif[0x0112] = 6
    Image.new("RGB", (40, 20)).save("sideways.jpg", exif=exif)

    def judge(path, text):
        seen.append((Image.open(path).size, text))
        return 1

    claim_for(judge, "3", images=["sideways.jpg"], question="How many dogs are there?")
    ((size, text),) = seen
    assert size == (20, 40)
    assert "dogs" in text


def test_two_closures_do_not_share_verdicts():
    def always(value):
        return lambda path, text: value

    assert [claim_for(always(value))[0]["probability"] for value in (0.2, 0.8)] == [0.2, 0.8]


def test_editing_the_module_discards_its_verdicts(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for value in ("0.2", "0.875"):
        Path("my_judge.py").write_text(f"def score(path, text):\n    return {value}\n")
        assert claim_for("python:my_judge:score")[0]["probability"] == float(value)
        del sys.modules["my_judge"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("python", "python:MODULE:FUNCTION"),
        ("python:no_such_module:f", "No module named"),
        ("python:math:nothing", "no attribute"),
        ("python:math:pi", "not a function"),
        ("locl", "did you mean 'local'"),
    ],
)
def test_an_unusable_spec_stops_the_run(spec, message):
    with pytest.raises(InputError, match=message):
        claim_for(spec)


def test_a_function_that_names_passages_gets_all_the_evidence_by_keyword():
    seen = []

    def both(question, claim, image_paths, passages, strict=True):
        seen.append((question, claim, [Path(it).name for it in image_paths], passages))
        return 0.8

    record = {"question": "Well?", "answer": "The lid is red.", "images": [square("red")]}
    records = [record | {"evidence": ["One.", "Two."]}]
    assert evaluate(records, ["min_support"], both).metrics["min_support"]["mean"] == 0.8
    assert seen == [("Well?", "The lid is red.", ["red.png"], ["One.", "Two."])]
    [result] = evaluate([record], ["faithfulness"], lambda claim, passages: 1.0).results
    assert result["unscored"]["faithfulness"] == "judge_cannot_read_evidence"
