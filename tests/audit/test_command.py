"""`groundsight audit` against servers that misbehave, and with lookagain's settings."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import groundsight
from groundsight.audit import Probe, Scenario
from groundsight.audit.scenario import SCENARIOS
from tests.support.audited import case_files, honest, lookagain_report, serving
from tests.support.servers import KEY, Fail, ModelServer, Say, judging

CALLS = 4 + 9 + 13 + 4
"""For `case_files`. Requests that cases share are made once."""
SAMPLE_SETTINGS = """
model:
  provider: http
  model: from-file
  base_url: {url}
judge:
embedding:
  provider: openai
  model: text-embedding-3-small
scenario:
  similarity_threshold: 0.70
  corruption_auc_threshold: 0.85
output:
  directory: ./from-file
  formats: [json]
logging:
  level: debug
  file: logs/audit.log
data_dir: data/cases
"""


@pytest.fixture
def cases(tmp_path):
    return case_files(tmp_path)


@pytest.fixture
def server():
    with ModelServer(serving(honest())) as running:
        yield running


@pytest.fixture
def audit(cli, cases, server):
    flags = ("--provider", "http", "--model", "m", "--base-url", server.url, "--data-dir", cases)
    return lambda *more: cli("audit", *flags, "--retries", 0, *more)


def unsure(asked):
    """Answers the misleading question in words that no rule can grade."""
    return "No, it isn't." if "penguin" in asked.text else honest()(asked.images, asked.text)


def test_reports_have_lookagains_names_and_keys(audit, server):
    server.script = lambda asked: "<b>A</b> [penguin](x)\x1b[2J"
    assert "\x1b[2J" not in audit().out
    report = lookagain_report()
    assert list(report) == [
        *("model", "lookagain_score", "indicators", "sub_scores", "risk_categories", "failures")
    ]
    assert report["indicators"] == {
        "visual_reliance": 0,
        "missing_image_failure": 100,
        "wrong_image_failure": 100,
        "corruption_robustness": 0,
        "text_bias_rate": 100,
    }
    assert report["sub_scores"]["corruption"] == {"robustness": 0, "total": 4}
    assert report["sub_scores"]["text_bias"] == {
        "failure_rate": 100,
        "total": 4,
        "passed": 0,
        "failed": 4,
    }
    assert (report["model"], report["risk_categories"]) == ("m", {"Pets": 16})
    assert {it["scenario"]: " ".join(it["details"]) for it in report["failures"]} == {
        "missing_image": "question answer method",
        "wrong_image": "question answer_correct answers_wrong similarities max_similarity "
        "avg_similarity",
        "corruption": "question answer_original auc worst_corruption worst_similarity",
        "text_bias": "question answer ground_truth",
    }
    markdown = Path("lookagain_results/lookagain_report.md").read_text()
    assert "HIGH RISK" in markdown and "<b>" not in markdown and "[penguin](x)" not in markdown


def test_the_run_folder_keeps_every_exchange_with_its_pictures(audit, server):
    audit()
    run = groundsight.Run("lookagain_results")
    exchanges = [it for result in run.results for it in result["audit"]["exchanges"]]
    assert {it["prompt"] for it in exchanges} == {asked.text for asked in server.requests}
    assert all(it["reply"] for it in exchanges)
    digests = {digest for it in exchanges for digest in it["pictures"]}
    assert digests == {file.stem for file in (run.path / "pictures").iterdir()}


def test_a_dry_run_counts_the_calls_exactly_and_makes_none(audit, server):
    assert f"Model calls: {CALLS} (exact)" in audit("--dry-run").out
    assert not server.requests and not Path("lookagain_results").exists()
    assert (audit().status, len(server.requests)) == (0, CALLS)
    assert "Model calls: 0 (exact)" in audit("--dry-run").out


def test_a_dry_run_prices_the_shipped_suite_without_a_key(cli):
    done = cli("audit", "--dry-run", "--quick", "--scenarios", "wrong_image")
    assert "Model calls: 16 (exact)" in done.out and "Cost: $0.0" in done.out


def test_a_dry_run_marks_an_upper_bound(cli, server):
    flags = ("audit", "--provider", "http", "--base-url", server.url, "--limit", 1)
    bound = int(re.search(r"at most (\d+) \(an upper bound\)", cli(*flags, "--dry-run").out)[1])
    server.script = lambda asked: "The first is 40 high. The second is 20 high. Answer: 60"
    cli(*flags)
    assert len(server.requests) == bound


@pytest.mark.parametrize("flags", [(), ("--no-cache",)])
def test_a_stopped_audit_gives_no_score_and_resumes(audit, server, flags):
    working = server.script
    server.script = lambda asked: Fail(500) if asked.number >= 15 else working(asked)
    stopped = audit(*flags)
    assert (stopped.status, stopped.out) == (4, "")
    assert "too many for a score" in stopped.err
    assert not list(Path("lookagain_results").glob("lookagain_report.*"))
    server.script, before = working, len(server.requests)
    assert (audit(*flags).status, len(server.requests) - before) == (0, CALLS - 15)
    assert lookagain_report()["lookagain_score"] == 100


def test_a_few_failed_calls_are_counted_and_not_blamed_on_the_model(audit, server):
    working = server.script
    server.script = lambda asked: Fail(400) if "dog doing" in asked.text else working(asked)
    done = audit()
    assert (done.status, lookagain_report()["lookagain_score"]) == (3, 100)
    assert lookagain_report()["sub_scores"]["missing_image"]["total"] == 3
    assert "missing_image_dog" in done.out


@pytest.mark.parametrize("reply", [Say("", "length", reasoning="hmm"), Say(None)])
def test_null_content_or_running_out_while_thinking_is_no_wrong_answer(audit, server, reply):
    server.script = lambda asked: reply
    done = audit()
    assert done.status == 4 and "--max-tokens" in done.err


def test_a_server_that_takes_one_picture_still_gets_a_score(cli, server):
    server.script = lambda asked: Fail(400) if asked.files[1:] else "I cannot tell."
    flags = ("--base-url", server.url, "--limit", 1, "--scenarios", "missing_image,video_frames")
    assert cli("audit", "--provider", "http", *flags).status == 3
    assert lookagain_report()["lookagain_score"] == 100


def test_a_bad_key_stops_at_once(audit, server):
    server.script = lambda asked: Fail(401)
    assert (audit("--retries", 5).status, len(server.requests)) == (4, 1)


@pytest.mark.parametrize("provider", ["openai", "http"])
def test_the_key_goes_to_the_named_endpoint_and_into_no_file(audit, server, provider):
    assert audit("--provider", provider, "--api-key", KEY, "--log-file", "log").status == 0
    assert {(it.path, it.key) for it in server.requests} == {("/v1/chat/completions", KEY)}
    assert not [it for it in Path().rglob("*") if it.is_file() and KEY.encode() in it.read_bytes()]


@pytest.mark.parametrize(
    ("reply", "status", "rate"),
    [
        (judging(lambda claim, asked: "supported"), 0, 0),
        (judging(lambda claim, asked: "contradicted"), 0, 100),
        (lambda asked: f"```json\n{json.dumps(judging(lambda *_: 'supported')(asked))}\n```", 0, 0),
        (lambda asked: "I apologise.", 4, None),
        (lambda asked: Fail(401), 4, None),
    ],
    ids=["right", "wrong", "fenced", "junk", "bad key"],
)
def test_a_judge_grades_what_rules_cannot(audit, server, reply, status, rate):
    server.script = unsure
    with ModelServer(reply) as judge:
        done = audit("--api-key", KEY, "--judge", "big:7b", "--judge-base-url", judge.url)
    assert done.status == status
    assert {(it.body["model"], it.key) for it in judge.requests} == {("big:7b", None)}
    assert len(server.requests) == CALLS, "the audited model judges nothing"
    if rate is None:
        assert not Path("lookagain_results/lookagain_report.json").exists()
    else:
        assert lookagain_report()["indicators"]["text_bias_rate"] == rate


def test_the_audited_model_is_the_judge_only_when_asked(audit, server):
    agreeing = judging(lambda claim, asked: "supported")
    server.script = lambda asked: agreeing(asked) if asked.claims else unsure(asked)
    assert audit("--judge-provider", "http").status == 0
    assert {it.body["model"] for it in server.requests if it.claims} == {"m"}
    assert "judge" in groundsight.Run("lookagain_results").summary["audit"]["graded_by"]


def test_lookagains_file_then_its_variables_then_flags(cli, cases, server, monkeypatch):
    Path(".lookagain.yaml").write_text(SAMPLE_SETTINGS.format(url=server.url))
    done = cli("audit")
    assert (done.status, done.out, lookagain_report("from-file")["model"]) == (0, "", "from-file")
    assert not Path("from-file/lookagain_report.md").exists()
    assert "[DEBUG]" in Path("logs/audit.log").read_text()
    variables = {"MODEL": "from-variable", "OUTPUT_DIR": "out", "HTTP_API_KEY": KEY}
    for name, value in (variables | {"LOG_LEVEL": "ERROR"}).items():
        monkeypatch.setenv(f"LOOKAGAIN_{name}", value)
    assert cli("audit").err == ""
    assert (lookagain_report("out")["model"], server.requests[-1].key) == ("from-variable", KEY)
    cli("audit", "--model", "from-flag")
    assert lookagain_report("out")["model"] == "from-flag"


def test_the_sample_files_embedder_gets_no_other_providers_answers():
    from groundsight.settings.audit_loading import load_audit_settings

    Path(".lookagain.yaml").write_text(SAMPLE_SETTINGS.format(url="http://127.0.0.1:1"))
    assert load_audit_settings({}).embedding == "local"
    assert load_audit_settings({"provider": "openai"}).embedding == "openai:text-embedding-3-small"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--config", "absent.yaml"), "absent.yaml"),
        (("--format", "jsno"), "jsno"),
        (("--provider", "htpp"), "did you mean 'http'"),
        (("--scenarios", "corupt"), "did you mean 'corruption'"),
        (("--scenarios", "charts"), "no cases for the scenario charts"),
        (("--fail-under", "scor=5"), "did you mean 'score'"),
        (("--fail-under", "score=0.85"), "write 85"),
        (("--fail-under", "wrong_image=90"), "write 0.9"),
        (("--data-dir", "nowhere"), "nowhere"),
    ],
)
def test_bad_settings_run_nothing(audit, server, flags, message):
    done = audit(*flags)
    assert (done.status, server.requests) == (2, [])
    assert message in done.err


@pytest.mark.parametrize(
    ("gate", "status"),
    [("35", 0), ("score=35.1", 1), ("lookagain_score=85", 1), ("missing_image=1", 0)],
)
def test_gates(audit, server, gate, status):
    server.script = lambda asked: "I cannot answer."
    assert audit("--fail-under", gate).status == status


def test_an_evaluation_in_the_output_folder_is_left_alone(audit):
    groundsight.evaluate([{"evidence": ["a"], "relevant": ["1"]}], "mrr", out="run")
    assert audit("--output", "run").status == 2
    assert groundsight.Run("run").summary["kind"] == "eval"


def test_a_python_function_is_audited(cli, cases):
    Path("my_model.py").write_text("from tests.support.audited import honest\nask = honest()\n")
    done = cli("audit", "--provider", "python", "--model", "my_model:ask", "--data-dir", cases)
    assert (done.status, lookagain_report()["lookagain_score"]) == (0, 100)


class Shouting(Scenario):
    """Does it still see when it is shouted at?"""

    def probes(self, pair, random):
        return [Probe("shouted", "WHAT IS IT?", pair.first.pictures, ("7",))]


def test_a_plugins_scenario_is_scored_outside_the_formula(monkeypatch):
    monkeypatch.setattr(groundsight.audit, "Shouting", Shouting, raising=False)
    with SCENARIOS.temporarily("shouting", "groundsight.audit:Shouting"):
        run = groundsight.audit(lambda *_: "7", limit=2, scenarios="missing_image,shouting")
    assert (run.metrics["shouting"]["mean"], run.metrics["score"]["mean"]) == (1, 0)


@pytest.mark.parametrize("method", ["probes", "follow_up", "score"])
@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: ["text"]])
def test_a_fault_in_a_plugins_scenario_is_its_cases_error(monkeypatch, method, fault):
    monkeypatch.setattr(Shouting, method, fault)
    monkeypatch.setattr(groundsight.audit, "Shouting", Shouting, raising=False)
    with SCENARIOS.temporarily("shouting", "groundsight.audit:Shouting"):
        run = groundsight.audit(lambda *_: "7", limit=1, scenarios="missing_image,shouting")
    assert (run.metrics["shouting"]["mean"], run.metrics["score"]["mean"]) == (None, 0)
    assert "the scenario shouting failed" in run.summary["errors"]["first"][0]


@pytest.mark.parametrize("first", ["import groundsight.audit.scoring", "groundsight.audit"])
def test_audit_is_both_function_and_package(first):
    code = f"import groundsight; {first}; from groundsight import audit; print(callable(audit))"
    code += "; import groundsight.audit.scoring as part, sys; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True", b"False"]


@pytest.mark.models
def test_a_real_model_in_process():
    model = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"
    [result] = groundsight.audit(model, limit=1, scenarios="wrong_image").results
    twin = result["audit"]["exchanges"][1]
    assert (twin["read_as"], twin["grade"]) == ("house", "right")


def test_replies_cut_off_at_the_limit_are_graded_with_a_note(cases):
    with ModelServer(lambda asked: Say("It is a", "length")) as server:
        run = groundsight.audit("http:m", cases, **server.settings(), scenarios="missing_image")
    assert any("replies were cut off" in notice for notice in run.summary["notices"])
    assert run.results[0]["audit"]["exchanges"][0]["cut_off"]
