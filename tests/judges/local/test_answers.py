"""The verdict on a whole answer, from scripted verdicts on its claims."""

import pytest

from groundsight.cache import Cache
from groundsight.core.check import Check, Decision, Status, Verdict
from groundsight.judges.local import build
from groundsight.settings.judging import JudgeSettings

DOMAINS = ("passages", "pages", "charts", "photographs")


def assess(domain, *chances):
    verdicts = [
        Verdict(
            Status.SUPPORTED if it >= 0.5 else Status.UNSUPPORTED,
            it,
            abs(it - 0.5) < 0.15,
            domain=domain,
        )
        for it in chances
    ]
    return build(None, JudgeSettings(), Cache()).assess([(Check("", ()), it) for it in verdicts])


@pytest.mark.parametrize("domain", DOMAINS)
def test_sure_claims_decide_and_one_wrong_claim_is_enough_to_fail(domain):
    assert assess(domain, 0.98, 0.98, 0.98).decision is Decision.PASS
    assert assess(domain, 0.9, 0.9, 0.01).decision is Decision.FAIL
    assert assess(domain, 0.01).decision is Decision.FAIL


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_claim_counts_and_not_only_the_weakest(domain):
    assert assess(domain, 0.4, 0.45, 0.45).probability < assess(domain, 0.4, 0.9, 0.9).probability
    assert assess(domain, *[0.8] * 8).probability <= assess(domain, 0.8).probability + 1e-3


@pytest.mark.parametrize("domain", DOMAINS)
def test_an_answer_never_fails_without_a_flagged_claim_nor_passes_with_a_sure_one(domain):
    assert assess(domain, *[0.51] * 40).decision is not Decision.FAIL
    assert assess(domain, 0.3, *[0.9999] * 40).decision is not Decision.PASS


@pytest.mark.parametrize("chance", [0.0, 1.0])
def test_another_language_needs_review_however_sure_the_judge_is(chance):
    assert assess("claims not in English", chance).decision is Decision.REVIEW
