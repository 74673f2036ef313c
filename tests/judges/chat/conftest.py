from contextlib import ExitStack, closing

import pytest

from groundsight.cache import Cache
from groundsight.judges.catalogue import build_judge
from groundsight.settings.judging import JudgeSettings
from tests.support.servers import MODELS, ModelServer, judging


@pytest.fixture
def server():
    with ModelServer(judging(lambda claim, asked: "supported")) as running:
        yield running


@pytest.fixture
def judge(server, tmp_path):
    """Builds a chat judge on the loopback server. All of them share one cache."""
    with ExitStack() as opened:
        cache = opened.enter_context(Cache(tmp_path / "cache"))

        def judge(provider="http", **settings):
            chosen = JudgeSettings(**{"judge": MODELS[provider]} | server.settings() | settings)
            return opened.enter_context(closing(build_judge(chosen, cache)))

        yield judge
