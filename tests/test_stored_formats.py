"""What users stored with a release must open in every later one. Never regenerate the fixtures."""

import shutil
import sys
from pathlib import Path

import pytest

from groundsight import Run, compare, evaluate

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "format-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("FROZEN_JUDGE_IS_AWAY", "1")
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_run_folder_of_format_1_opens_whole(cli):
    run = Run("run")
    assert run.metrics["faithfulness"]["mean"] == 0.75
    assert [claim["verdict"] for claim in run.results[0]["claims"]] == ["supported", "unsupported"]
    assert cli("report", "run").status == 0
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "The square is blue." in page
    assert "data:image/" in page


def test_labels_of_format_1_still_count(cli):
    assert cli("check-judge", "run").status == 0
    agreement = Run("run").summary["agreement"]
    assert (agreement["rows"], agreement["mistakes"]) == (2, 1)


def test_a_cache_of_format_1_still_answers():
    metrics = list(Run("run").metrics)
    again = evaluate("answers.jsonl", metrics, "python:frozen_judge:score", cache_dir="cache")
    assert [it["scores"] for it in again.results] == [it["scores"] for it in Run("run").results]
    assert {it["difference"] for it in compare("run", again).differences} == {0}


@pytest.mark.models
def test_a_calibration_of_format_1_is_applied_with_a_notice_to_refit():
    record = {"answer": "Box 1 holds apples.", "evidence": ["There are apples in box 1."]}
    run = evaluate([record], ["faithfulness"], calibration="calibrations/local.json")
    assert run.metrics["faithfulness"]["mean"] == 1
    assert "fitted_calibration" in run.summary["signature"]["judge"]
    assert any("fit it again" in notice for notice in run.summary["notices"])
