"""The scripts in examples/ run as they are. Only the judge is swapped, for speed."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.serving import JUDGE, ROOT

QUIET = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
}


@pytest.fixture(autouse=True)
def _examples(tmp_path, monkeypatch):
    shutil.copytree(Path(ROOT, "examples"), tmp_path, dirs_exist_ok=True)
    paths = os.pathsep.join([ROOT, str(Path(ROOT, "src"))])
    for name, value in {**QUIET, "GROUNDSIGHT_JUDGE": JUDGE, "PYTHONPATH": paths}.items():
        monkeypatch.setenv(name, value)


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def python_with(package):
    """An environment with `package`, which borrows the rest from this one."""
    venv.create("env", symlinks=True)
    python = Path("env/bin/python").absolute()
    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile", package)
    (packages,) = Path("env").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python


def test_checking_an_answer():
    lines = run(sys.executable, "check_answer.py").splitlines()
    assert [line.split()[0] for line in lines] == ["fail", "supported", "unsupported"]


def test_the_guard_gives_the_second_draft():
    assert run(sys.executable, "guard.py") == "The bridge opened in 1932.\n"


def test_the_gate_passes_until_the_system_makes_things_up():
    run(sys.executable, "-m", "pytest", "handbook")
    system = Path("handbook/my_rag.py")
    system.write_text(system.read_text().replace('"answer": quoted', '"answer": "Cats can fly."'))
    assert "Cats can fly." in run(sys.executable, "-m", "pytest", "handbook", status=1)


@pytest.mark.slow
@pytest.mark.models
def test_the_gate_on_real_pages_with_the_local_judge(shared_data, monkeypatch):
    questions = (shared_data / "pages/questions.jsonl").read_text().splitlines()
    Path("some.jsonl").write_text("\n".join(questions[::11]))
    monkeypatch.delenv("GROUNDSIGHT_JUDGE")
    monkeypatch.setenv("QUESTIONS", "some.jsonl")
    monkeypatch.setenv("CORPUS", str(shared_data / "pages/corpus.jsonl"))
    run(sys.executable, "-m", "pytest", "handbook")


INSPECT = """
import inspect_ai
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_scorer import bridge

for said in ("The bridge opened in 1932.", "The bridge opened in 1987.", "Hello!"):
    output = ModelOutput.from_content("mockllm/model", said)
    output.usage = ModelUsage(input_tokens=1, output_tokens=1)  # or it fetches a tokenizer
    model = get_model("mockllm/model", custom_outputs=[output], memoize=False)
    [log] = inspect_ai.eval(bridge(), model=model, display="none")
    assert log.status == "success", log.error
    print(log.samples[0].scores["faithfulness"].value)
"""
DEEPEVAL = """
from deepeval import assert_test
from deepeval.test_case import LLMTestCase
from deepeval_metric import Grounded

for run_async in (True, False):
    for said in ("The bridge opened in 1932.", "The bridge opened in 1987."):
        context = ["The bridge opened in 1932."]
        case = LLMTestCase(input="When?", actual_output=said, retrieval_context=context)
        try:
            assert_test(case, [Grounded()], run_async=run_async)
            print("outcome: passed")
        except AssertionError as error:
            print("outcome: failed" if "unsupported" in str(error) else error)
"""


@pytest.mark.slow
@pytest.mark.installs
def test_the_inspect_scorer():
    printed = run(python_with("inspect-ai"), "-c", INSPECT, cwd="integrations")
    assert printed.split() == ["1.0", "0.0", "nan"]


@pytest.mark.slow
@pytest.mark.installs
def test_the_deepeval_metric():
    printed = run(python_with("deepeval"), "-c", DEEPEVAL, cwd="integrations").splitlines()
    outcomes = [line.split()[-1] for line in printed if "outcome:" in line]
    assert outcomes == ["passed", "failed"] * 2


@pytest.mark.slow
@pytest.mark.installs
@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js")
def test_the_promptfoo_assertion(monkeypatch, tmp_path):
    monkeypatch.setenv("PROMPTFOO_PYTHON", sys.executable)
    monkeypatch.setenv("PROMPTFOO_CONFIG_DIR", str(tmp_path / "promptfoo"))
    if not (promptfoo := shutil.which("promptfoo")):
        run("npm", "install", "--no-audit", "--no-fund", "promptfoo")
        promptfoo = tmp_path / "node_modules/.bin/promptfoo"
    run(promptfoo, "eval", "--no-cache", "-o", "out.json", cwd="integrations", status=100)
    results = json.loads(Path("integrations/out.json").read_text())["results"]["results"]
    reasons = {it["response"]["output"]: it["success"] for it in results}
    assert reasons == {"The bridge opened in 1932.": True, "The bridge opened in 1987.": False}
    assert "unsupported: The bridge opened in 1987." in json.dumps(results)
