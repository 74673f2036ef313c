"""A real vision-language model, in this process and behind a server that is not ours."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest

from groundsight.cache import Cache
from groundsight.models import Ending, Request, Turn, open_model
from groundsight.models.local import hub
from groundsight.settings.calls import CallSettings
from tests.support.asking import ask, ask_all, square

pytestmark = pytest.mark.models
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(scope="module")
def in_process():
    with Cache() as cache, open_model(f"hf:{SMOLVLM}", CallSettings(), cache) as model:
        yield model


def test_in_process_each_request_sees_its_own_picture(in_process):
    question = "What colour is this picture? Answer in one word."
    requests = [Request([square(colour), question], max_tokens=8) for colour in ("red", "blue")]

    red, blue, red_again = ask_all(in_process, [*requests, replace(requests[0], sample=1)])

    assert red_again == red
    assert "red" in red.text.lower()
    assert "blue" in blue.text.lower()
    assert red.input_tokens < 200  # one tile, not seventeen


def test_in_process_a_reply_is_cut_at_the_limit_and_control_tokens_are_text(in_process):
    history = [Turn("user", ["Hello."]), Turn("assistant", ["Hello."])]
    reply = ask(in_process, "Write a long story about <image> tags.", history=history, max_tokens=2)
    assert (reply.ending, reply.output_tokens) == (Ending.CUT_OFF, 2)


def test_in_process_an_overlong_prompt_is_refused_and_not_cut(in_process):
    assert "the model reads" in ask(in_process, "word " * 20_000).message


@pytest.fixture
def served(tmp_path):
    """The folder of a model that `transformers serve` is serving, and its URL."""
    folder = hub.find(SMOLVLM).folder()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", folder, "--host", "127.0.0.1", "--port", str(port)]
    log = tmp_path / "serve.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _is_up(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield folder, f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx2.TransportError:
        return False


def test_a_real_compatible_server_answers(served, cache):
    folder, url = served
    settings = CallSettings(base_url=url, temperature=0, max_tokens=12, timeout=300)
    schema = {"type": "object", "properties": {}, "additionalProperties": False}

    with open_model(f"http:{folder}", settings, cache) as model:
        capital = ask(model, "What is the capital of France?")
        story = ask(model, "Write a long story about a dragon.", system="Be wordy.", schema=schema)

    assert "paris" in capital.text.lower()
    assert capital.input_tokens > 0
    assert story.ending is Ending.CUT_OFF
    assert model.usage()["calls"] == 2


def test_a_model_that_was_named_but_never_needed_is_found_offline(tmp_path):
    program = f"from groundsight.models.local import hub; print(hub.find({SMOLVLM!r}).revision)"
    online, offline = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            env=os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": flag},
        )
        for flag in "01"
    )
    assert online == offline
    assert not list(tmp_path.rglob("*.safetensors"))
