from contextlib import closing

import pytest

from groundsight.cache import Cache
from groundsight.core.check import Check, Kind, Modality, Piece, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.judges import chat
from groundsight.judges.base import ReadingJudge
from groundsight.judges.cascade import Cascade
from groundsight.settings.judging import JudgeSettings
from tests.support.asking import square
from tests.support.servers import Fail, ModelServer, in_turn, judging


class Hesitant(ReadingJudge):
    """Reads passages only, and gives the verdict that a claim names."""

    modalities = frozenset({Modality.TEXT})

    def signature(self):
        return {"name": "local"}

    def identity(self, check):
        return check.key

    def read(self, checks):
        return enumerate(check.claim for check in checks)

    def verdict(self, check, reading):
        return Verdict(Status(reading.split()[0]), close_call="maybe" in reading)


def checks_of(*claims):
    return [Check(claim, (Piece("p", f"Passage {at}."),)) for at, claim in enumerate(claims)]


@pytest.fixture
def server():
    with ModelServer(judging(lambda claim, asked: "contradicted")) as running:
        yield running


@pytest.fixture
def cascade(server):
    settings = JudgeSettings(judge="http:paid", input_price=1, output_price=1, **server.settings())
    with Cache() as cache:
        paid = chat.build("paid", settings, cache)
        with closing(Cascade(Hesitant(cache), paid)) as judge:
            yield judge


def test_only_what_the_first_judge_cannot_settle_is_paid_for(server, cascade):
    checks = checks_of("supported", "supported maybe", "unsupported", "error", "unchecked")
    checks.append(Check("supported", (Piece("a", picture=square("red")),)))
    checks.append(Check("supported", (), "Why?", Kind.RELEVANCE))

    decided = {at: (verdict.judge, verdict.status) for at, verdict in cascade.decide(checks)}

    assert decided.pop(0) == ("local", "supported")
    assert decided.pop(2) == ("local", "unsupported")
    assert list(decided.values()) == [("http:paid", "contradicted")] * 5
    usage = cascade.usage()
    assert (usage["settled"], usage["passed_on"], usage["saved_calls"]) == (2, 5, 2)
    assert usage["calls"] == len(server.requests) == 5
    assert 0 < usage["saved_cost"] < usage["cost"]
    assert "settled 2 of 7 checks" in cascade.notices()[-1]


def test_a_close_call_that_the_second_judge_fails_on_is_an_error(server, cascade):
    server.script = in_turn(Fail(400))
    ((_, verdict),) = cascade.decide(checks_of("supported maybe"))
    assert verdict.status is Status.ERROR


def test_the_estimate_is_an_upper_bound_until_the_first_judge_has_read(server, cascade):
    checks = checks_of("supported", "supported maybe")
    before = cascade.estimate(checks)
    assert not server.requests
    server.script = in_turn(Fail(400))
    list(cascade.decide(checks))

    after = cascade.estimate(checks)

    assert (before.calls, after.calls) == (2, 1)
    assert "upper bound" in before.caveats[0]
    assert not after.caveats


def test_splitting_into_facts_is_the_second_judges_to_estimate(cascade):
    answer = "It is long and red."
    assert cascade.estimate_split([(answer, [Claim(answer, 0, len(answer), answer)])]).calls == 1
