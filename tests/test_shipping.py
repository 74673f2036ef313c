"""What users install works outside the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BLIND_MODEL = "def answer(images, prompt):\n    return 'It is red.'\n"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def install(*arguments):
    run(sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "-q", *arguments)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


def assert_demo_and_audit_run():
    home = run("env/bin/python", "-c", "import groundsight; print(groundsight.__file__)").stdout
    assert Path(home.strip()).is_relative_to(Path("env").absolute())

    run("env/bin/groundsight", "demo", "--out", "demo")
    results = Path("demo/results.jsonl").read_text()
    claims = {it["text"]: it for line in results.splitlines() for it in json.loads(line)["claims"]}
    for true, false in (
        ("A smiling woman wears an orange space suit.", "She is holding a small brown dog."),
        ("Apples sold 48 crates.", "Bananas sold 70 crates."),
        (
            "DSCOVR was launched from Cape Canaveral in 2015.",
            "DSCOVR carries a crew of four astronauts.",
        ),
    ):
        assert claims[true]["verdict"] == "supported"
        assert claims[false]["verdict"] in ("unsupported", "contradicted")
    assert "Cape Canaveral" in claims[true]["checks"][0]["quote"]
    assert "data:image/" in Path("demo/report.html").read_text()

    again = run("env/bin/python", "-X", "importtime", "-m", "groundsight", "demo", "--out", "demo")
    assert " torch\n" not in again.stderr
    assert " groundsight.run.scoring.scorer\n" in again.stderr
    assert Path("demo/results.jsonl").read_text() == results

    Path("blind.py").write_text(BLIND_MODEL)
    audit = ("--provider", "python", "--model", "blind:answer", "--quick")
    run("env/bin/groundsight", "audit", *audit, "--output", "audit")
    assert json.loads(Path("audit/lookagain_report.json").read_text())["lookagain_score"] < 20


@pytest.mark.installs
def test_the_wheel_holds_every_file_of_the_package(wheel):
    source = ROOT / "src"
    files = (it for it in source.rglob("*") if it.is_file() and "__pycache__" not in it.parts)
    assert {it.relative_to(source).as_posix() for it in files} <= set(
        zipfile.ZipFile(wheel).namelist()
    )


@pytest.mark.installs
@pytest.mark.models
def test_the_wheel_runs_the_demo_and_an_audit(wheel):
    """The dependencies are borrowed, to save time. The slow test below installs its own."""
    venv.create("env", symlinks=os.name != "nt")
    install("--no-deps", wheel)
    (packages,) = Path("env").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert_demo_and_audit_run()


@pytest.mark.slow
@pytest.mark.installs
@pytest.mark.models
def test_a_plain_install_from_a_git_url_is_enough():
    venv.create("env", symlinks=os.name != "nt")
    install("-c", ROOT / "constraints.txt", f"git+{ROOT.as_uri()}")
    assert_demo_and_audit_run()
