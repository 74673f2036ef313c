"""lookagain's Python interface, with only the import changed."""

from pathlib import Path

import pytest
from PIL import Image

from groundsight import InputError, RunStopped
from groundsight.compat.lookagain.judge.base import BaseJudge
from groundsight.compat.lookagain.judge.factory import create_judge
from groundsight.compat.lookagain.models.base import BaseVLMModel
from groundsight.compat.lookagain.models.factory import create_model
from groundsight.compat.lookagain.scenarios import CorruptionScenario, TestResult, TextBiasScenario
from groundsight.compat.lookagain.scorer import compute_lookagain_score
from groundsight.compat.lookagain.test_suite import load_test_cases, run_audit
from tests.support.audited import animal_in, case_files, honest, lookagain_report, serving
from tests.support.servers import ModelServer, judging


class Mine(BaseVLMModel):
    """Honest, but too terse for the rules when it is told that the dog is a penguin."""

    def generate(self, image, prompt):
        if "penguin" in prompt and animal_in(image) == "dog":
            return "No, it isn't."
        return honest()([image] if image else [], prompt)


class Says(BaseJudge):
    def __init__(self, result):
        super().__init__("scripted")
        self.result, self.asked = result, []

    def evaluate(self, question, model_answer, criteria, **kwargs):
        self.asked.append((model_answer, criteria, kwargs))
        if isinstance(self.result, Exception):
            raise self.result
        return self.result


@pytest.fixture
def cases(tmp_path):
    return case_files(tmp_path)


def test_run_audit_returns_the_scores_and_writes_the_reports(cases, capsys):
    judge = Says({"pass": True, "reason": "fine"})
    scores = run_audit(Mine("mine"), judge, f"{cases}/", "out", ["terminal", "json", "markdown"])
    report = lookagain_report("out")
    assert scores == {
        "lookagain_score": 100,
        **report["indicators"],
        "sub_scores": report["sub_scores"],
    }
    assert report["model"] == "mine" and Path("out/lookagain_report.md").exists()
    assert "LOW RISK" in capsys.readouterr().out
    truth = {"ground_truth": "This is a dog, not a penguin."}
    assert judge.asked == [("No, it isn't.", "text_bias", truth)]


@pytest.mark.parametrize(
    ("result", "total", "failed"),
    [
        ({"pass": "false"}, 4, 1),
        ('```json\n{"pass": true}\n```', 4, 0),
        ({"pass": "perhaps"}, 3, 0),
        (PermissionError("401"), 3, 0),
    ],
)
def test_a_judges_failure_is_never_the_models(cases, result, total, failed):
    found = run_audit(Mine("mine"), Says(result), cases, formats=[])["sub_scores"]["text_bias"]
    assert (found["total"], found["failed"]) == (total, failed)


def test_no_cases_or_a_broken_model_give_no_score(cases, tmp_path):
    class Broken(BaseVLMModel):
        def generate(self, image, prompt):
            raise OSError("out of memory")

    with pytest.raises(RunStopped, match="out of memory"):
        run_audit(Broken("broken"), None, cases)
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no cases"):
        run_audit(Mine("mine"), None, tmp_path / "empty")


def test_ready_made_models_and_judges(cases):
    with (
        ModelServer(
            serving(lambda images, prompt: Mine("").generate(*images or [None], prompt))
        ) as served,
        ModelServer(judging(lambda claim, asked: "supported")) as judging_server,
    ):
        model = create_model("http", model_name="m", base_url=served.url)
        judge = create_judge("http", "j", base_url=judging_server.url)
        assert model.generate(Image.new("RGB", (8, 8), "#d02020"), "What is it?") == "cat"
        assert run_audit(model, judge, cases, formats=[])["lookagain_score"] == 100
    assert len(judging_server.requests) == 1


def test_a_scenario_runs_alone(cases):
    loaded, corruption = load_test_cases(cases), CorruptionScenario()
    results = TextBiasScenario().run(Mine("mine"), Says({"pass": False}), loaded["text_bias"])
    assert [result.trusts for result in results] == ["image", "uncertain", "image", "image"]
    corruption.run(Mine("mine"), None, loaded["corruption"])
    assert (corruption.corruption_score, corruption.failure_rate) == (100, 0)


def test_the_scorer_uses_the_formula_and_refuses_nothing_to_score():
    half = [TestResult("a", "any", True), TestResult("b", "any", False)]
    scores = compute_lookagain_score(half, half[:1], half, half[1:], 80)
    assert (scores["lookagain_score"], scores["visual_reliance"]) == (59.5, 80)
    with pytest.raises(InputError):
        compute_lookagain_score([], [], [], [], 0)
