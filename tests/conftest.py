import os
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_USER_SETTINGS = ("GROUNDSIGHT_", "LOOKAGAIN_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_")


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
