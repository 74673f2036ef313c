"""What a chat model caches, estimates, and makes of its spec and credentials."""

import base64
import logging
import sys

import pytest

from groundsight.core.errors import InputError, RunStopped
from groundsight.core.picture import Picture
from groundsight.models import Ending, Request, Turn, open_model
from groundsight.settings.calls import CallSettings
from tests.support.asking import ask, ask_all, questions, square
from tests.support.servers import KEY, Fail, Say, in_turn


def test_a_cached_reply_is_the_same_and_costs_no_call(server, connect):
    first = ask(connect(), square("red"), "What is this?")
    again = connect(api_key="another-key-0123")

    assert ask(again, square("red"), "What is this?") == first
    assert len(server.requests) == 1
    assert (again.usage()["calls"], again.usage()["cached"]) == (0, 1)


def test_equal_requests_share_a_call_unless_they_are_separate_samples(server, connect):
    server.script = lambda asked: f"reply {asked.number}"
    requests = [Request(["Hello?"]), Request(["Hello?"]), Request(["Hello?"], sample=1)]
    assert [reply.text for reply in ask_all(connect(), requests)] == [
        "reply 0",
        "reply 0",
        "reply 1",
    ]


@pytest.mark.parametrize("change", [{"temperature": 0.5}, {"max_tokens": 9}, {"picture_size": 64}])
def test_a_setting_that_decides_the_reply_is_in_the_key(server, connect, change):
    ask(connect())
    ask(connect(**change))
    assert len(server.requests) == 2


@pytest.mark.parametrize("content", ["", None, " \n", "<think>only thought"])
def test_an_empty_reply_is_not_cached(server, connect, content):
    server.script = in_turn(Say(content, reasoning="hmm"), "Yes.")
    assert ask(connect()).ending is Ending.EMPTY
    assert ask(connect()).text == "Yes."


def test_a_reply_that_the_caller_cannot_use_is_not_replayed(server, connect):
    server.script = in_turn("junk", "junk", "Yes.")
    ask(connect())

    def texts():
        replies = connect().ask([Request(["Hello?"])], lambda _, reply: reply.text != "junk")
        return [reply.text for _, reply in replies]

    assert [texts(), texts(), texts()] == [["junk"], ["Yes."], ["Yes."]]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("said", "text", "reasoning"),
    [
        ("<think>{x}</think>\nRed.", "Red.", "{x}"),
        ("Let me look.</think>Red.", "Red.", "Let me look."),
        ('{"quote": "</think>"}', '{"quote": "</think>"}', ""),
    ],
)
def test_thinking_is_kept_apart_from_the_text(server, connect, said, text, reasoning):
    server.script = in_turn(said)
    reply = ask(connect())
    assert (reply.text, reply.reasoning) == (text, reasoning)


def test_an_estimate_counts_distinct_uncached_requests_and_sends_none(server, connect):
    model = connect("openai:gpt-4o")
    ask_all(model, questions(2))
    page = Request([square("red", (1024, 1024))], expected_tokens=10)

    estimate = model.estimate([*questions(2), page, page])

    assert len(server.requests) == 2
    assert (estimate.calls, estimate.input_tokens, estimate.output_tokens) == (1, 765, 10)
    assert estimate.cost == pytest.approx(765 * 2.5e-6 + 10 * 10e-6)


def test_an_unreadable_picture_fails_its_own_request(connect):
    failure, reply = ask_all(connect(), [Request([Picture("gone.png")]), Request(["Hello?"])])
    assert "gone.png" in failure.message
    assert reply.text == "Yes."


def test_more_pictures_than_the_provider_takes_are_refused_unsent(server, connect):
    failure = ask(connect("anthropic:claude-opus-4-7"), *[square("red")] * 101)
    assert "101 pictures" in failure.message
    assert not server.requests


def test_a_compatible_server_never_gets_the_openai_key(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setitem(sys.modules, "openai", None)
    assert ask(connect(api_key=None, base_url=server.root)).text == "Yes."
    assert "authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    ("provider", "key_variable", "url_variable"),
    [
        ("openai", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
        ("anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
        ("gemini", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    ],
)
def test_the_providers_own_variables_are_read(
    server, connect, monkeypatch, provider, key_variable, url_variable
):
    monkeypatch.setenv(key_variable, f"{KEY}\n")
    monkeypatch.setenv(url_variable, server.url)
    model = connect(api_key=None, base_url=None)
    assert model.signature()["endpoint"] == server.url
    assert ask(model).text == "Yes."
    assert server.requests[0].key == KEY


@pytest.mark.parametrize(
    ("provider", "module"),
    [("openai", "openai"), ("anthropic", "anthropic"), ("gemini", "google.genai")],
)
def test_a_missing_sdk_names_its_extra(connect, monkeypatch, provider, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"\[{provider}\]"):
        ask(connect())


def test_a_missing_key_names_its_variable(server, connect, monkeypatch):
    monkeypatch.setattr("groundsight.models.backends.openai.OpenAI.default_url", server.url)
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        ask(connect("openai:gpt-4o", api_key=None, base_url=None))
    assert not server.requests


def test_credentials_in_the_url_are_used_and_never_shown(server, connect, caplog):
    caplog.set_level(logging.INFO)
    url = f"{server.url.replace('//', '//me:p4ss%40word@')}?api-version=7&key={KEY}"
    server.script = lambda asked: Fail(401, f"{asked.path} {asked.headers} p4ss@word")
    model = connect(base_url=url, api_key=None)

    with pytest.raises(RunStopped) as stopped:
        ask(model)

    (asked,) = server.requests
    login = base64.b64encode(b"me:p4ss@word").decode()
    assert asked.headers["authorization"] == f"Basic {login}"
    assert asked.path == f"/v1/chat/completions?api-version=7&key={KEY}"
    assert model.signature()["endpoint"] == f"{server.url}?api-version=7"
    shown = f"{stopped.value} {caplog.text} {CallSettings(base_url=url)!r}"
    assert not [secret for secret in (KEY, "p4ss", login) if secret in shown]


def test_a_placeholder_key_does_not_mangle_replies(server, connect):
    server.script = in_turn("The box is EMPTY.")
    assert ask(connect(api_key="EMPTY")).text == "The box is EMPTY."


@pytest.mark.parametrize(
    ("spec", "settings", "message"),
    [
        ("opnai:gpt-4o", {}, "did you mean 'openai'"),
        ("openai", {}, "openai:MODEL"),
        ("http:m", {"base_url": None}, "--base-url"),
        ("http:m", {"base_url": "localhost:8000"}, "must look like"),
        ("http:m", {"api_key": "sk-ünïcode"}, "API key holds"),
        ("python:no_such_module:answer", {}, "could not load"),
    ],
)
def test_a_bad_spec_or_setting_is_explained(connect, spec, settings, message):
    with pytest.raises(InputError, match=message):
        connect(spec, **settings)


def test_a_function_gets_the_pictures_and_the_conversation(cache):
    def answer(images, prompt):
        return f"{[image.getpixel((0, 0)) for image in images]} {prompt}"

    with open_model(answer, CallSettings(max_cost=0), cache) as model:
        alone = ask(model, square("red"), "Colour?")
        later = ask(model, "Sure?", history=[Turn("user", ["Hi"]), Turn("assistant", ["Yes"])])

    assert alone.text == "[(255, 0, 0)] Colour?"
    assert later.text == "[] User: Hi\nAssistant: Yes\nUser: Sure?"
    assert model.usage()["cost"] == 0


def test_a_function_that_raises_or_returns_no_text_fails_that_request(cache):
    def answer(images, prompt):
        return {"question 0": 7, "question 2": "Yes."}[prompt]

    number, raised, fine = ask_all(open_model(answer, CallSettings(), cache), questions(3))

    assert "not text" in number.message
    assert "KeyError" in raised.message
    assert fine.text == "Yes."


def test_editing_a_named_function_makes_its_replies_stale(cache, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    replies = []
    for word in ("old", "old", "newer"):
        (tmp_path / "own_model.py").write_text(f"def answer(images, prompt): return {word!r}")
        sys.modules.pop("own_model", None)
        model = open_model("python:own_model:answer", CallSettings(), cache)
        replies.append((ask(model).text, model.usage()["calls"]))
    assert replies == [("old", 1), ("old", 0), ("newer", 1)]
