"""The call layer: concurrency, retries, limits and cost."""

import asyncio
import socket
import threading
from email.utils import formatdate
from time import time

import pytest

from groundsight.core.errors import Failure, InputError, RunStopped
from groundsight.models import shared_budget
from tests.support.asking import ask, ask_all, questions
from tests.support.servers import Fail, Fault, Say, in_turn

AT_ONCE = {"Retry-After": "0"}
A_CENT_A_CALL = {"input_price": 10, "output_price": 0}
THOUSAND_TOKENS = Say("Yes.", tokens=(1000, 1))


def echo(asked):
    return asked.text


def test_the_first_request_goes_alone_and_the_rest_together(server, connect):
    four_at_once, alone = threading.Barrier(4, timeout=20), []

    def script(asked):
        if asked.number == 0:
            server.closing.wait(0.1)
            alone.append(len(server.requests) == 1)
        else:
            four_at_once.wait()
        return asked.text

    server.script = script
    replies = ask_all(connect(concurrency=4), questions(13))

    assert [reply.text for reply in replies] == [f"question {number}" for number in range(13)]
    assert alone == [True]
    assert server.most_in_flight == 4


def test_throttled_requests_wait_as_long_as_they_are_told(server, connect):
    in_seconds = Fail(429, headers={"Retry-After": "0.4"})
    in_milliseconds = Fail(429, headers={"retry-after-ms": "600", "Retry-After": "9999"})
    server.script = in_turn(in_seconds, in_milliseconds, "Yes.")
    model = connect()

    assert ask(model).text == "Yes."

    first, second, third = (asked.time for asked in server.requests)
    assert second - first >= 0.4
    assert third - second >= 0.6
    assert (model.usage()["calls"], model.usage()["retries"]) == (1, 2)


def test_a_wait_until_tomorrow_stops_the_run(server, connect):
    tomorrow = formatdate(time() + 86_400, usegmt=True)
    server.script = in_turn(Fail(429, headers={"Retry-After": tomorrow}))
    with pytest.raises(RunStopped, match=r"wait of 86\d\d\d s"):
        ask(connect())


def test_a_fifth_of_replies_failing_changes_no_result(server, connect):
    faults = [Fail(429, headers=AT_ONCE), Fail(500), Fault.DROP]
    server.script = lambda asked: faults[asked.number % 3] if asked.number % 5 == 4 else asked.text

    replies = ask_all(connect(), questions(40))

    assert [reply.text for reply in replies] == [f"question {number}" for number in range(40)]
    assert len(server.requests) > 40


def test_concurrency_narrows_to_what_the_server_takes(server, connect):
    seats, refused = threading.Semaphore(2), []

    def script(asked):
        if not seats.acquire(blocking=False):
            refused.append(asked)
            return Fail(429, headers={"retry-after-ms": "0"})
        server.closing.wait(0.01)
        seats.release()
        return "Yes."

    server.script = script
    replies = ask_all(connect(concurrency=32, retries=100), questions(100))

    assert {reply.text for reply in replies} == {"Yes."}
    assert len(refused) <= 32 + 100 / 4


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 60_000}])
def test_a_rate_limit_spaces_requests_out(server, connect, limit):
    started = time()
    ask_all(connect(**limit), questions(4))
    assert time() - started >= 0.3


def test_exhausted_retries_are_counted_and_the_rest_go_on(server, connect):
    server.script = lambda asked: Fail(429, headers=AT_ONCE) if "1" in asked.text else "Yes."
    model = connect(retries=1)

    replies = ask_all(model, questions(3))

    assert [isinstance(reply, Failure) for reply in replies] == [False, True, False]
    assert model.usage()["failed"] == 1


def test_an_outage_stops_the_run(server, connect):
    server.script = in_turn("Yes.", Fail(500))
    with pytest.raises(RunStopped, match="in a row"):
        ask_all(connect(retries=0), questions(500))
    assert len(server.requests) < 60


def test_an_endpoint_that_is_not_listening_stops_the_run(connect):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        with pytest.raises(RunStopped, match=f"{url} cannot be reached"):
            ask_all(connect(base_url=url, retries=0), questions(3))


def test_a_hung_first_request_does_not_hold_up_the_rest(server, connect):
    server.script = in_turn(Fault.HANG, "Yes.")
    replies = ask_all(connect(timeout=0.5), questions(3))
    assert [reply.text for reply in replies] == ["Yes."] * 3


def test_a_403_about_a_parameter_is_not_called_a_bad_key(server, connect):
    server.script = in_turn(Fail(403, "You are not allowed to request logprobs from this model"))
    with pytest.raises(RunStopped, match="logprobs") as stopped:
        ask(connect())
    assert "key" not in str(stopped.value)
    assert "logprobs" not in server.requests[0].body


def test_a_403_later_on_fails_only_its_request(server, connect):
    server.script = in_turn("Yes.", Fail(403, "flagged by moderation"), "Yes.")
    replies = ask_all(connect(concurrency=1), questions(3))
    assert [isinstance(reply, Failure) for reply in replies] == [False, True, False]


def test_an_error_that_quotes_the_request_does_not_stop_the_run(server, connect):
    server.script = lambda asked: Fail(422, f"invalid input: {asked.text}")
    assert "HTTP 422" in ask(connect(), "My credit balance is too low.").message


def test_a_parameter_wrongly_blamed_is_still_sent_for_other_requests(server, connect):
    too_long = Fail(400, "the prompt is too long for the context; reduce it or max_tokens")
    server.script = lambda asked: too_long if "0" in asked.text else "Yes."

    failure, reply = ask_all(connect(max_tokens=50), questions(2))

    assert "too long" in failure.message
    assert not reply.dropped
    assert server.requests[-1].options == {"max_tokens": 50}


def test_replies_in_flight_when_the_run_stops_are_kept(server, connect):
    all_sent = threading.Barrier(4, timeout=20)

    def script(asked):
        if asked.number:
            all_sent.wait()
        if asked.text == "question 1":
            return Fail(429, code="insufficient_quota")
        server.closing.wait(0.1)
        return "Yes."

    server.script = script
    received = []
    with pytest.raises(RunStopped, match="quota"):
        for position, _ in connect(concurrency=4).ask(questions(5)):
            received.append(position)

    assert sorted(received) == [0, 2, 3, 4]
    assert connect().estimate(questions(5)).calls == 1


def test_leaving_early_sends_no_more(server, connect):
    server.latency = 0.02
    replies = connect(concurrency=2).ask(questions(200))
    next(replies)
    replies.close()
    assert len(server.requests) < 100
    assert connect().estimate(questions(200)).calls == 200 - len(server.requests)


def test_it_works_inside_running_event_loops(server, connect):
    server.script = echo
    model = connect()

    async def inside(text):
        return ask(model, text).text

    assert [asyncio.run(inside(text)) for text in ("one", "two")] == ["one", "two"]


def test_the_cost_limit_is_kept_and_the_run_resumes(server, connect):
    server.script = in_turn(THOUSAND_TOKENS)
    model = connect(max_cost=0.055, **A_CENT_A_CALL)

    with pytest.raises(RunStopped, match="cost limit"):
        ask_all(model, questions(8))

    assert model.usage()["cost"] == pytest.approx(0.05)
    assert len(ask_all(connect(max_cost=0.055, **A_CENT_A_CALL), questions(8))) == 8
    assert len(server.requests) == 8


def test_two_models_share_one_budget(server, connect):
    server.script = in_turn(THOUSAND_TOKENS)
    with shared_budget(0.045) as budget:
        audited, judge = (connect(f"http:{name}", **A_CENT_A_CALL) for name in ("audited", "judge"))

    ask_all(audited, questions(3))
    with pytest.raises(RunStopped, match="cost limit"):
        ask_all(judge, questions(3))

    assert budget.spent == pytest.approx(0.04)


def test_a_cost_limit_needs_a_price(server, connect):
    with pytest.raises(InputError, match="--input-price"):
        ask(connect(max_cost=1))
    assert not server.requests


@pytest.mark.parametrize(
    ("spec", "prices", "cost"),
    [
        ("openai:gpt-4o", {}, 0.0035),
        ("openai:gpt-4o", {"output_price": 0}, 0.0025),
        ("http:served-model", {"input_price": 1, "output_price": 20}, 0.003),
        ("http:served-model", {}, None),
    ],
)
def test_cost_comes_from_the_price_list_or_the_user(server, connect, spec, prices, cost):
    server.script = in_turn(Say("Yes.", tokens=(1000, 100)))
    model = connect(spec, **prices)
    ask(model)
    usage = model.usage()
    assert (usage["input_tokens"], usage["output_tokens"]) == (1000, 100)
    assert usage["cost"] == pytest.approx(cost)


def test_tokens_that_the_server_does_not_count_are_estimated(server, connect):
    server.script = in_turn(Say("Yes.", tokens=(0, 0)))
    model = connect()
    ask(model, "word " * 400)
    assert 400 <= model.usage()["input_tokens"] <= 600
    assert "estimated" in model.notices()[0]
