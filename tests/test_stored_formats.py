"""What users stored with a release must open in every later one. Never regenerate the fixtures."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from groundsight import Run, compare, evaluate
from groundsight.cache import Cache
from groundsight.judges.catalogue import build_judge
from groundsight.models import open_model
from groundsight.sdk import Check, Piece, Request
from groundsight.settings.judging import JudgeSettings
from tests.support import rag
from tests.support.scripted import write_records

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


def test_a_chat_cache_of_format_1_serves_its_verdicts_and_not_its_mistakes():
    """It holds a verdict, a pleasantry taken for one, a whole reply and one that was broken off."""
    endpoint = Path("chat-cache/endpoint.txt").read_text().strip()
    settings = JudgeSettings(judge="http:served-model", base_url=endpoint)
    judged = Check("The bridge is 95 m long.", (Piece("1", "The bridge is 90 m long."),))
    misread = Check("A zebra is on the bridge.", (Piece("1", "The bridge is empty."),))
    with Cache(Path("chat-cache")) as cache:
        judge, model = build_judge(settings, cache), open_model(settings.judge, settings, cache)
        assert [judge.estimate([it]).checks for it in (judged, misread)] == [0, 1]
        assert [model.estimate([Request([it])]).calls for it in ("Whole?", "Broken off?")] == [0, 1]
        ((_, verdict),) = judge.decide([judged])
    assert (verdict.status, verdict.grounds[0].quote) == ("contradicted", "90 m")


def test_a_damaged_entry_of_format_1_is_computed_again(monkeypatch):
    with closing(sqlite3.connect("cache/cache.sqlite")) as connection, connection:
        connection.execute("""UPDATE entries SET value = '{"damaged": []}' WHERE rowid = 1""")
    monkeypatch.delenv("FROZEN_JUDGE_IS_AWAY")
    again = evaluate(
        "answers.jsonl", "faithfulness", "python:frozen_judge:score", cache_dir="cache"
    )
    assert again.metrics["faithfulness"]["mean"] == 0.75


def test_an_index_of_format_1_is_searched_as_it_lies(cli):
    asked = write_records([{"question": it} for it in ("How tall is the tower?", "What is red?")])
    encoder = ("--encoder", "python:frozen_encoder:encode")
    done = cli("rag", "retrieve", asked, "--index", "index", "--out", "found.jsonl", *encoder)
    assert done.status == 0, done.err
    tower, red = (record["evidence"][0] for record in rag.read("found.jsonl"))
    assert (tower["text"], red["id"]) == ("The clock tower is ninety metres tall.", "square")


@pytest.mark.models
def test_a_calibration_of_format_1_is_applied_with_a_notice_to_refit():
    record = {"answer": "Box 1 holds apples.", "evidence": ["There are apples in box 1."]}
    run = evaluate([record], ["faithfulness"], calibration="calibrations/local.json")
    assert run.metrics["faithfulness"]["mean"] == 1
    assert "fitted_calibration" in run.summary["signature"]["judge"]
    assert any("fit it again" in notice for notice in run.summary["notices"])
