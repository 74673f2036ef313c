"""The ways of particular servers, each imitated from its source or its bug reports."""

import socket

import pytest

from groundsight.core.errors import Failure, InputError, RunStopped
from groundsight.models.calling.caller import backoff
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.settings.calls import CallSettings
from tests.support.asking import ask, ask_all, questions, square
from tests.support.servers import Fail, Say, in_turn


@pytest.mark.parametrize("told", [None, 0, 1])
def test_retries_outlast_a_limit_by_the_minute(told):
    throttled = CallError(Trouble.THROTTLED, "slow down", wait=told)
    assert 60 < sum(backoff(throttled, n) for n in range(CallSettings().retries)) < 90


@pytest.mark.parametrize(("status", "bad"), [(403, 1), (403, 4), (500, 35)])
def test_a_resume_that_meets_only_earlier_failures_finishes(server, connect, status, bad):
    def script(asked):
        number = int(asked.text.split()[1])
        return Fail(status) if number % 2 and number < 2 * bad else "Yes."

    server.script = script
    ask_all(connect(retries=0, concurrency=1), questions(2 * bad))
    for count in (2 * bad, 2 * bad + 3):
        replies = ask_all(connect(retries=0), questions(count))
        assert sum(isinstance(reply, Failure) for reply in replies) == bad


def test_one_forbidden_request_does_not_stop_a_run_and_three_do(server, connect):
    server.script = lambda asked: Fail(403) if asked.text == "question 0" else "Yes."
    assert ask_all(connect(), questions(5))[1].text == "Yes."
    server.script, server.requests = in_turn(Fail(403)), []
    with pytest.raises(RunStopped, match="HTTP 403"):
        ask_all(connect("http:barred"), questions(50))
    assert len(server.requests) == 3


def test_reasoning_that_is_counted_in_the_total_alone_is_paid_for(server, connect):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 1100}
    server.script = in_turn(Say("Yes.", extra={"usage": usage}))
    model = connect(input_price=0, output_price=10, max_cost=0.035)
    with pytest.raises(RunStopped, match="cost limit"):
        ask_all(model, questions(9))
    assert model.usage()["cost"] == pytest.approx(0.03)


def test_impossible_token_counts_neither_crash_nor_refund(server, connect):
    server.script = in_turn(Say("Yes.", tokens=(10**400, 5)), Say("Yes.", tokens=(900, -5000)))
    model = connect(retries=0, input_price=1, output_price=1)
    assert "no possible count" in ask(model).message
    assert ask(model).output_tokens == 0


@pytest.mark.parametrize(
    ("pictures", "read", "fingerprint", "warns"),
    [
        (6, 3900, "fp_ollama", True),
        (6, 4700, "fp_ollama", False),
        (3, 900, "fp_ollama", False),
        (6, 3900, "another", False),
    ],
)
def test_pictures_past_ollamas_window_get_a_warning(
    server, connect, pictures, read, fingerprint, warns
):
    server.script = in_turn(
        Say("Yes.", tokens=(read, 2), extra={"system_fingerprint": fingerprint})
    )
    for model in (connect(), connect()):
        ask(model, *[square("red")] * pictures, "Alike?")
        assert any("OLLAMA_CONTEXT_LENGTH" in notice for notice in model.notices()) is warns


def test_json_that_lands_in_the_reasoning_is_asked_for_without_the_schema(server, connect):
    trapped, free = Say("", reasoning='{"a": 1}', tokens=(5, 5)), Say('{"a": 2}', tokens=(5, 5))
    server.script = lambda asked: trapped if asked.schema else free
    model = connect()
    assert [ask(model, text, schema={"type": "object"}).text for text in "ab"] == [free.text] * 2
    assert (len(server.requests), model.usage()["output_tokens"]) == (3, 15)


def test_a_server_that_wants_max_completion_tokens_keeps_the_cap(server, connect):
    wanted = Fail(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    server.script = lambda asked: wanted if "max_tokens" in asked.body else "Yes."
    model = connect(max_tokens=50)
    ask_all(model, questions(2))
    assert [it.body.get("max_completion_tokens") for it in server.requests] == [None, 50, 50]
    assert not model.notices()


@pytest.mark.parametrize(
    ("size", "sent"),
    [
        ((4000, 60), [(1568, 28)]),
        ((2, 300), [(2, 300), (28, 1568)]),
        ((14, 20), [(14, 20), (28, 40)]),
    ],
)
def test_a_thin_picture_is_made_acceptable(server, connect, size, sent):
    server.script = lambda asked: Fail(400) if min(asked.images[0].size) < 28 else "Yes."
    assert ask(connect(), square("red", size), "What?").picture_sizes == (sent[-1],)
    assert [asked.images[0].size for asked in server.requests] == sent


@pytest.mark.parametrize(("scheme", "error"), [("socks5", RunStopped), ("socks4", InputError)])
def test_a_socks_proxy_is_used_or_explained(connect, monkeypatch, scheme, error):
    for name in ("http_proxy", "no_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{reserved.getsockname()[1]}")
        with pytest.raises(error, match=r"cannot be (reached|used)"):
            ask(connect(retries=0))
