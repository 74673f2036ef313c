"""What every back end that calls an endpoint must do, through its real SDK."""

import base64
import logging
import random
import traceback

import pytest
from PIL import Image

from groundsight.core.errors import Failure, RunStopped
from groundsight.core.picture import Picture
from groundsight.models import Ending, Turn
from tests.support.asking import ask, ask_all, questions, square
from tests.support.servers import KEY, MODELS, Fail, Fault, ModelServer, Say, in_turn

SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string"}},
    "required": ["colour"],
    "additionalProperties": False,
}


@pytest.fixture(params=MODELS)
def provider(request):
    return request.param


def test_text_and_pictures_arrive_in_order_and_unchanged(server, connect):
    server.script = in_turn(Say("Größe: 三", tokens=(120, 7)))
    history = [Turn("user", ["Ready?"]), Turn("assistant", ["Yes."])]
    parts = ["First", square("red"), "then", square("blue", (40, 20))]

    reply = ask(connect(), *parts, system="Be brief.", history=history)

    (asked,) = server.requests
    assert asked.key == KEY
    assert asked.turns[:3] == [
        ("system", ["Be brief."]),
        ("user", ["Ready?"]),
        ("assistant", ["Yes."]),
    ]
    assert asked.turns[3][1][::2] == ["First", "then"]
    assert [image.getcolors() for image in asked.images] == [
        [(1024, (255, 0, 0))],
        [(800, (0, 0, 255))],
    ]
    assert (reply.text, reply.problem) == ("Größe: 三", None)
    assert (reply.input_tokens, reply.output_tokens) == (120, 7)
    assert reply.picture_sizes == ((32, 32), (40, 20))


def test_optional_parameters_are_sent_only_when_asked_for(server, connect):
    ask(connect())
    ask(connect(temperature=0.5, top_p=0.9, max_tokens=77), schema=SCHEMA)

    plain, tuned = server.requests
    assert plain.schema is None
    assert not {"temperature", "top_p"} & set(plain.options)
    assert tuned.schema == SCHEMA
    assert tuned.options == {"temperature": 0.5, "top_p": 0.9, "max_tokens": 77}


def test_reasoning_effort_reaches_the_provider(server, connect):
    ask(connect(reasoning_effort="low"))
    assert "'low'" in str(server.requests[0].body).lower()


@pytest.mark.parametrize(
    ("said", "ending", "problem"),
    [
        (Say("The first", "length"), Ending.CUT_OFF, "truncated"),
        (Say(None, "refusal"), Ending.REFUSED, "refused"),
        (Say("", reasoning="hmm"), Ending.EMPTY, "larger token budget"),
        (Say(None), Ending.EMPTY, "empty"),
    ],
)
def test_an_incomplete_reply_says_why(server, connect, said, ending, problem):
    server.script = in_turn(said)
    reply = ask(connect())
    assert reply.ending is ending
    assert problem in reply.problem
    assert "hmm" not in reply.text


@pytest.mark.parametrize("reason", ["abort", "error"])
def test_a_reply_that_is_broken_off_is_paid_for_and_never_served(server, connect, reason):
    server.script = in_turn(Say("The colour is", reason, tokens=(9, 3)), "Red.")
    model = connect(retries=0)
    assert "broke the reply off" in ask(model).message
    assert model.usage()["output_tokens"] == 3
    assert ask(connect()).text == "Red."


def test_a_rejected_parameter_is_dropped_once_and_reported(server, connect):
    rejection = Fail(400, "Unsupported value: 'temperature'", param="temperature")
    server.script = lambda asked: rejection if "temperature" in asked.options else "Yes."
    model = connect(temperature=0)

    replies = ask_all(model, questions(3))

    assert [reply.text for reply in replies] == ["Yes."] * 3
    assert len(server.requests) == 4
    assert "temperature" in model.notices()[0]


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (Fail(401, "Incorrect API key"), "key was not accepted"),
        (Fail(400, "API key not valid.", "API_KEY_INVALID"), "key was not accepted"),
        (Fail(429, "You exceeded your quota", "insufficient_quota"), "quota is exhausted"),
        (Fail(400, "Your credit balance is too low"), "quota is exhausted"),
        (Fail(400, "You have reached your specified API usage limits."), "spending limit"),
        (Fail(400, "You have reached your specified workspace API usage limits."), "spending"),
        (Fail(404, "no such model"), "model's name"),
    ],
)
def test_a_hopeless_first_request_stops_the_run_alone(server, connect, refusal, remedy):
    server.script = in_turn(refusal)
    with pytest.raises(RunStopped, match=remedy):
        ask_all(connect(), questions(20))
    assert len(server.requests) == 1


def test_there_is_one_layer_of_retries(server, connect):
    server.script = in_turn(Fail(500, "overloaded", headers={"Retry-After": "0"}))
    failure = ask(connect(retries=1))
    assert "HTTP 500: overloaded" in failure.message
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Fault.DROP, "dropped"),
        (Fault.WEB_PAGE, "not in the provider's format"),
        (Fault.HANG, "timed out"),
        (Fault.TRICKLE, "timed out"),
    ],
)
def test_a_broken_exchange_fails_its_own_request(server, connect, fault, message):
    server.script = lambda asked: fault if asked.text == "Hello?" else "Yes."
    impatient = {"timeout": 0.1} if message == "timed out" else {}
    failure = ask(connect(retries=0, **impatient))
    assert isinstance(failure, Failure)
    assert message in failure.message
    assert ask(connect(), "Again?").text == "Yes."


def test_a_picture_is_shrunk_to_fit_after_base64(server, connect):
    noise = Image.frombytes("RGB", (1700, 900), random.Random(0).randbytes(1700 * 900 * 3))

    reply = ask(connect(), Picture(noise), "What is this?")

    (asked,) = server.requests
    assert len(base64.b64encode(asked.files[0])) <= 5 * 2**20
    assert reply.picture_sizes == (asked.images[0].size,)
    assert max(asked.images[0].size) <= 1568


def test_an_echoed_key_is_hidden_everywhere(server, connect, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    server.script = in_turn(f"I got {KEY}", Fail(400, f"bad {KEY}"), Fail(401, f"wrong {KEY}"))
    model = connect()

    reply, failure = ask(model, "one"), ask(model, "two")
    with pytest.raises(RunStopped) as stopped:
        ask(model, "three")

    assert reply.text == "I got [hidden]"
    shown = [failure.message, *traceback.format_exception(stopped.value), caplog.text]
    assert KEY not in "".join(shown) + str(model.signature())
    assert all(KEY.encode() not in file.read_bytes() for file in (tmp_path / "cache").iterdir())


def test_a_redirect_does_not_take_the_key_elsewhere(server, connect):
    with ModelServer() as elsewhere:
        moved = {"Location": f"{elsewhere.url}/chat/completions"}
        server.script = in_turn(Fail(307, headers=moved))
        with pytest.raises(RunStopped, match="redirect"):
            ask(connect())
        assert not elsewhere.requests
