import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_USER_SETTINGS = ("GROUNDSIGHT_", "LOOKAGAIN_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_")


def pytest_configure():
    # A shell's background jobs ignore Ctrl-C, and would pass that on to the commands under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Every test has its own working directory and cache, and none of the developer's keys."""
    for name in list(os.environ):
        if name.startswith(_USER_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GROUNDSIGHT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not at ../shared/data")
    return SHARED_DATA


@pytest.fixture
def word_judge():
    """The spec of `tests.support.word_judge`, registered for this test and this process."""
    from groundsight.judges.catalogue import JUDGES
    from tests.support import word_judge

    word_judge.read.clear()
    with JUDGES.temporarily("words", "tests.support.word_judge:build"):
        yield "words"


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives its `status`, `out` and `err`."""
    from groundsight.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run


@pytest.fixture(scope="session")
def _ray_cluster():
    from tests.support.cluster import two_nodes

    with two_nodes() as address:
        yield address


@pytest.fixture
def cluster(_ray_cluster, monkeypatch):
    """The address of a Ray cluster with two nodes of one core each."""
    from tests.support.cluster import ENVIRONMENT

    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    return _ray_cluster
