"""Every form of report carries the answers' verdicts, causes and reasons."""

import csv
import logging
import re
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pyarrow import parquet
from pypdf import PdfReader

import groundsight
from groundsight.core.check import Status, Verdict
from groundsight.judges.catalogue import JUDGES
from groundsight.metrics import blame
from groundsight.report import trust
from groundsight.report.causes import leading_cause
from groundsight.report.viewer.app import Viewer
from groundsight.run import progress
from tests.support.reported import answers, run_of, staged_demo
from tests.support.scripted import write_records
from tests.support.staged_judge import WRONG_SUM
from tests.support.word_judge import WordJudge

pytestmark = pytest.mark.usefixtures("word_judge")
MISREAD = "The model misread its evidence"


def test_the_demo_fits_one_screen_and_a_flag_shows_the_rest(cli):
    with JUDGES.temporarily("staged", "tests.support.staged_judge:build"):
        brief, whole = (cli("demo", "--judge", "staged", *it).out for it in ([], ["--details"]))
    lines = brief.splitlines()
    assert lines[0] == "2 answers pass, 6 fail and 2 need review"
    assert len(lines) <= 28
    assert f"6  {MISREAD}. Try" in brief and "↳ No dog is seen" in brief
    assert "citation_recall_text" not in brief and "On relevance" not in brief
    assert "citation_recall_text" in whole and WRONG_SUM in whole


def test_exports_carry_verdict_cause_and_reason():
    run = staged_demo()
    for name in ("a.csv", "a.parquet", "a.pdf", "a.xml", "a.md"):
        run.export(name)
    ferry = parquet.read_table("a.parquet").to_pylist()[-1]
    assert (ferry["verdict"], ferry["cause"], ferry["probability"]) == (
        "fail",
        "model_missed",
        0.02,
    )
    *_, row = csv.DictReader(Path("a.csv").read_text("utf-8").splitlines())
    assert (row["verdict"], row["cause"], row["causes"]) == ("fail", "model_missed", "unsupported")
    claim = run.to_frame("claims").iloc[-1]
    assert (claim["words_at_fault"], claim["answer_verdict"]) == ("141,600", "fail")
    junit = ElementTree.parse("a.xml").find("*/testcase[@name='verdicts']/system-out").text
    assert "ferry: fail, model_missed" in junit and "cat: review" in junit
    pdf = " ".join(" ".join(it.extract_text() for it in PdfReader("a.pdf").pages).split())
    assert f"ferry fail {MISREAD}" in pdf and WRONG_SUM in pdf
    markdown = Path("a.md").read_text("utf-8")
    assert f"- {MISREAD}: 6 records. Try" in markdown and WRONG_SUM in markdown


def test_every_leading_cause_has_a_remedy():
    assert all(leading_cause(name).remedy for name in blame.Cause)


def test_a_run_that_judged_nothing_says_so_before_its_scores(cli):
    path = write_records(answers([True], evidence=[""]))
    first, why, *_ = cli("eval", path, "--judge", "words", "--out", "runs/a").out.splitlines()
    assert first == "No claim could be judged"
    assert why.startswith("1 of 1 records have no evidence")
    text = cli("report", "runs/a", "--out", "-").out
    assert text.startswith(f"## {first}\n") and text.count(first) == 1
    page = Path("runs/a/report.html").read_text("utf-8")
    assert f"<h1>{first}</h1>" in page and "<code>groundsight validate FILE</code> shows" in page
    listing = Viewer(Path("runs")).app.test_client().get("/").text
    assert first in listing and "<b>–</b><small>faithfulness" in listing


@pytest.mark.parametrize(
    ("sound", "headline"),
    [
        (0, "1 of 1 record could not be judged"),
        (2, "1 of 3 records could not be judged. 2 answers pass, 0 fail and 0 need review"),
    ],
)
def test_errors_lead_the_headline_and_no_stray_score_follows(sound, headline):
    records = [*answers([True] * sound), *answers([True], id="bad", answer="Owls garble.")]
    page = (run_of(records, "run", None).path / "report.html").read_text("utf-8")
    assert f"<h1>{headline}</h1>" in page


def test_a_criterion_shows_in_its_own_words_with_its_reason(monkeypatch):

    rude = Verdict(Status.UNSUPPORTED, reason="It calls the user a fool.")
    monkeypatch.setattr(WordJudge, "verdict", lambda *_: rude)
    run = run_of(answers([True]), "run", "polite", criterion={"polite": "It is polite."})
    card = (run.path / "report.html").read_text("utf-8").partition("<article")[2]
    shown = ("Criterion not met", ">not met<", "polite: It is polite.", rude.reason)
    assert [words for words in shown if words not in card] == []


def test_the_systems_latency_is_shown():
    questions = [{"question": "Where?", "evidence": ["Owls sing."]}]
    run = groundsight.evaluate(questions, "faithfulness", "words", "run", system=lambda _: "Owls.")
    text = (run.path / "report.html").read_text("utf-8")
    assert "answered 1 question, in a median of" in text and "answered in <b>" in text


def test_trust_starts_with_the_checks_behind_the_verdicts():
    accuracy = {"auc": 0.8, "balanced_accuracy": 0.7, "rows": 9, "source": "a set"}
    entries = [
        {"judge": None, "domain": domain, "checks": checks, "accuracy": accuracy}
        for domain, checks in (("relevance", 23), ("photographs", 18), ("charts", 5))
    ]
    subjects = [it.subject.split()[1] for it in trust.statements({"trust": entries})]
    assert subjects == ["photographs", "charts", "relevance"]
    rates = {"right_failed": 0.08, "wrong_passed": 0.2, "decided": 0.7}
    accuracy["answers"] = rates | {"rows": 50, "source": "twins"}
    assert trust.sentences({"trust": entries})[0].startswith(
        "On photographs (18 checks), it failed 8% of right answers and passed 20% of wrong ones. "
        "It left 30% for review. From 50 answers of twins."
    )


def test_progress_is_logged_though_nothing_moves_and_then_guesses_no_end(monkeypatch, caplog):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0.01)
    deadline = time.monotonic() + 30
    with caplog.at_level(logging.INFO, progress.log.name), progress.progress(5) as advance:
        advance(4.6)
        stalled = re.compile(r"4 of 5 records, \d:\d\d:\d\d spent; still working, [^\d]*").fullmatch
        while sum(map(bool, map(stalled, caplog.messages))) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
    assert [bool(stalled(it)) for it in caplog.messages[-3:]] == [True] * 3
