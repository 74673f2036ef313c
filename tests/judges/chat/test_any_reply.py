"""Whatever a model replies, the judge gives well-formed verdicts and facts."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece, Status
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.judges.chat import ChatJudge
from groundsight.models import open_model
from groundsight.settings.calls import CallSettings
from tests.support.asking import square

TEXT = "The bridge is 90 m long."
EVIDENCE = (Piece("p", TEXT), Piece("a", picture=square("red", (1000, 500))))

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=4,
)
words = st.sampled_from([TEXT, "90 m … long", "bridge", "…", f"{TEXT}\ud800"]) | anything
entry = st.fixed_dictionaries(
    {
        "id": st.integers(1, 3) | anything,
        "verdict": st.sampled_from(["supported", "No.", "partial"]) | anything,
        "fact": words,
    },
    optional={
        "reason": words,
        "quote": words,
        "source": st.integers(0, 3) | anything,
        "box": st.lists(st.integers(-1, 1100), min_size=4, max_size=4) | anything,
    },
)
whole = st.lists(entry, max_size=3).map(lambda both: json.dumps({"verdicts": both, "facts": both}))
replies = whole | st.builds(lambda text, end: text[:end], whole, st.integers(0, 200)) | st.text()


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(replies)
@example(json.dumps({"id": 1, "fact": f"{TEXT}\ud800"}))
@example('{"id": 1, "verdict": "yes", "box": ' + "[" * 800 + "NaN" + "]" * 800 + "}")
def test_any_reply_gives_well_formed_verdicts_and_facts(reply):
    with Cache() as cache:
        judge = ChatJudge(open_model(lambda images, prompt: reply, CallSettings(), cache), cache)
        decided = list(judge.decide([Check("one", EVIDENCE), Check("two", EVIDENCE)]))
        (facts,) = judge.split_claims([(TEXT, [Claim(TEXT, 0, len(TEXT), TEXT)])])

    assert sorted(position for position, _ in decided) == [0, 1]
    for _, verdict in decided:
        assert verdict.credit is not None or (verdict.status is Status.ERROR and verdict.reason)
        for ground in verdict.grounds:
            left, top, width, height = ground.region or (0, 0, 1, 1)
            assert 0 <= left < left + width <= 1000 and 0 <= top < top + height <= 500
            assert (ground.quote or "") in TEXT
    for fact in [] if isinstance(facts, Failure) else facts:
        assert 0 <= fact.start < fact.end <= len(TEXT)
        assert fact.statement.encode()
