import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from groundsight import Run
from tests.support.scripted import COLOUR_JUDGE, square, write_records

JUDGE = "python:tests.support.scripted:as_written"


def labelled(probabilities, labels):
    """Records on which `as_written` gives these probabilities."""
    evidence = [{"image": square("red")}]
    records = [
        {
            "answer": f"Square {n} scores {p:.3f} here.",
            "evidence": evidence,
            "label": label,
            "tags": {"half": n % 2, "n": n},
        }
        for n, (p, label) in enumerate(zip(probabilities, labels, strict=True))
    ]
    return write_records(records, "labelled.jsonl")


@pytest.fixture
def generous():
    """A judge that ranks well, but passes nearly everything."""
    random = np.random.default_rng(0)
    labels = random.random(120) < 0.5
    probabilities = np.round(1 / (1 + np.exp(-random.normal(1.5 + 2 * labels))), 3)
    return labelled(probabilities, labels.tolist()), probabilities, labels


def test_the_figures_equal_scikit_learns(cli, generous):
    path, probabilities, labels = generous
    done = cli("check-judge", path, "--judge", JUDGE, "--out", "run")
    found, passed = Run("run").summary["agreement"], probabilities >= 0.5
    expected = {
        "auc": metrics.roc_auc_score(labels, probabilities),
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, passed),
        "unsupported_precision": metrics.precision_score(~labels, ~passed),
        "unsupported_recall": metrics.recall_score(~labels, ~passed),
        "kappa": metrics.cohen_kappa_score(labels, passed),
        "brier": metrics.brier_score_loss(labels, probabilities),
    }
    assert {name: found["figures"][name]["value"] for name in expected} == pytest.approx(expected)
    assert found["figures"]["auc"]["low"] < expected["auc"] < found["figures"]["auc"]["high"]
    assert list(found["by_tag"]) == ["half"]
    odd = found["by_tag"]["half"]["1"]["figures"]["auc"]["value"]
    assert odd == pytest.approx(metrics.roc_auc_score(labels[1::2], probabilities[1::2]))
    assert found["confident_mistakes"][0]["probability"] == probabilities[~labels].max()
    assert done.status == 0
    assert f"{expected['auc']:.3f}" in done.out


def test_calibration_error_is_the_mean_gap_within_bins(cli):
    cli(
        "check-judge",
        labelled([0.95, 0.95, 0.2, 0.2], [True, False, False, False]),
        "--judge",
        JUDGE,
        "--out",
        "run",
    )
    figure = Run("run").summary["agreement"]["figures"]["calibration_error"]
    assert figure["value"] == pytest.approx((0.45 + 0.2) / 2)


def test_a_fitted_calibration_mends_the_threshold_and_eval_uses_it(cli, generous):
    path, _, _ = generous
    assert cli("check-judge", path, "--judge", JUDGE, "--out", "run", "--fit").status == 0
    found = Run("run").summary["agreement"]
    assert found["figures"]["balanced_accuracy"]["value"] < 0.6
    assert found["calibrated"]["figures"]["balanced_accuracy"]["value"] > 0.75

    fresh = labelled([0.7, 0.995], [None, None])
    done = cli(
        "eval", fresh, "--judge", JUDGE, "--calibration", "run/calibration.json", "--out", "next"
    )
    assert [result["scores"]["faithfulness"] for result in Run("next").results] == [0, 1]
    assert "your labels in labelled.jsonl, cross-validated" in done.out

    refused = cli("eval", fresh, "--judge", COLOUR_JUDGE, "--calibration", "run/calibration.json")
    assert (refused.status, "fitted for another judge" in refused.err) == (2, True)


def test_unlabelled_rows_are_passed_over_and_a_senseless_label_is_an_error(cli):
    path = labelled([0.9, 0.9, 0.9, 0.1], ["Yes", None, "perhaps", 0])
    done = cli("check-judge", path, "--judge", JUDGE, "--out", "run", "--fit")
    assert [result["id"] for result in Run("run").results] == ["1", "3", "4"]
    assert done.status == 3
    assert "line 3: field label: must be true or false, not 'perhaps'" in done.out
    assert "No calibration was written" in done.out
    assert not Path("run/calibration.json").exists()


def test_labels_of_one_kind_leave_figures_undefined(cli):
    cli("check-judge", labelled([0.9, 0.8], [True, True]), "--judge", JUDGE, "--out", "run")
    figures = json.loads(Path("run/summary.json").read_text())["agreement"]["figures"]
    assert figures["auc"]["value"] is figures["kappa"]["value"] is None


def test_a_file_without_labels_is_refused(cli):
    done = cli("check-judge", labelled([0.9], [None]), "--judge", JUDGE)
    assert (done.status, "no record has a `label`" in done.err) == (2, True)


def marked(chances, **labels):
    answer = " ".join(f"Square {n} scores {chance} here." for n, chance in enumerate(chances))
    return {"answer": answer, "evidence": [{"image": square("red")}], **labels}


@pytest.mark.parametrize(
    "marks",
    [
        {"label": False, "spans": [[42, 45]]},
        {"spans": [{"start": 42, "end": 45}]},
        {"spans": ["0.2"]},
        {"claim_labels": [{"text": "0.2", "label": "no"}, {"text": "0.9", "label": True}]},
    ],
)
def test_rates_for_whole_answers_come_from_labels_by_span_or_claim(cli, marks):
    records = [
        marked([0.9, 0.2], **marks),
        marked([0.8, 0.7], label=False, spans=[[16, 19]]),
        marked([0.9, 0.1, 0.6, 0.7], label=True, spans=[]),
        marked([0.9], spans=[]),
        {"answer": "Hello!", "label": True},
    ]
    done = cli("check-judge", write_records(records), "--judge", JUDGE, "--out", "run")
    found = Run("run").summary["agreement"]
    assert {name: it["value"] for name, it in found["rates"].items()} == pytest.approx(
        {
            "right_failed": 1 / 3,
            "wrong_passed": 1 / 2,
            "decided": 4 / 5,
            "right_among_decided": 2 / 4,
            "true_claims_flagged": 1 / 5,
            "errors_caught": 1 / 2,
            "span_f1": 2 * 3 / (6 + 50),
            "judged_share": 9 * 25 / (9 * 25 + 5 + 6),
        }
    )
    assert (found["claims"]["rows"], found["claims"]["unsupported"]) == (9, 2)
    assert "right answers that fail" in done.out


def test_marks_that_lie_outside_the_answer_are_counted(cli):
    path = write_records([marked([0.9], label=False, spans=[[5, 500]])])
    done = cli("check-judge", path, "--judge", JUDGE, "--out", "run")
    assert "The marks of 1 records were not read" in done.out


@pytest.mark.parametrize(("failed", "passed"), [(0.1, 0.2), (0.03, 0.03)])
def test_fitted_thresholds_keep_to_the_tolerance_on_new_answers(cli, failed, passed):
    def draw(seed, count):
        random = np.random.default_rng(seed)
        labels = random.random(count) < 0.5
        chances = 1 / (1 + np.exp(-random.normal(1.5 + 1.5 * labels)))
        return labelled(np.round(chances, 3), labels.tolist()), labels

    tolerance = ("--max-right-failed", failed, "--max-wrong-passed", passed)
    cli("check-judge", draw(1, 400)[0], "--judge", JUDGE, "--out", "run", "--fit", *tolerance)
    path, labels = draw(2, 600)
    fitted = ("--calibration", "run/calibration.json", "--metrics", "pass_rate")
    cli("eval", path, "--judge", JUDGE, *fitted, "--out", "next")
    verdicts = np.array([result["verdict"] for result in Run("next").results])
    assert (verdicts[labels] == "fail").mean() == pytest.approx(failed, rel=0.7)
    assert (verdicts[~labels] == "pass").mean() == pytest.approx(passed, rel=0.7)
    promised = Run("run").summary["agreement"]["calibrated"]["rates"]["decided"]["value"]
    assert (verdicts != "review").mean() == pytest.approx(promised, abs=0.08)
