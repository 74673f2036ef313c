from contextlib import ExitStack

import pytest

from groundsight.cache import Cache
from groundsight.models import open_model
from groundsight.settings.calls import CallSettings
from tests.support.servers import MODELS, ModelServer


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def provider():
    return "http"


@pytest.fixture
def cache(tmp_path):
    with Cache(tmp_path / "cache") as opened:
        yield opened


@pytest.fixture
def connect(server, provider, cache):
    """Opens a model on the loopback server, with any further settings."""
    with ExitStack() as opened:

        def connect(spec=None, **settings):
            chosen = CallSettings(**server.settings(provider) | settings)
            return opened.enter_context(open_model(spec or MODELS[provider], chosen, cache))

        yield connect
