"""What a check found, in words that fit what it asked, and the evidence that decided it."""

from dataclasses import dataclass
from typing import cast

from groundsight.core.results import CheckResult, ClaimResult, GroundResult
from groundsight.report.wording import in_words

_REFUTED = ("unsupported", "contradicted")
_FINDINGS = {
    "citation_precision": ("citation holds", "citation partly holds", "wrong citation"),
    "citation_recall": ("citations hold", "citations partly hold", "wrong citations"),
    "relevance": ("on topic", "partly on topic", "off topic"),
    "context_relevance": ("on topic", "partly on topic", "off topic"),
    "context_recall": ("in the evidence", "partly in the evidence", "not in the evidence"),
    "answerable": ("in the evidence", "partly in the evidence", "not in the evidence"),
    "completeness": ("stated", "partly stated", "not stated"),
    "correctness": ("matches the reference", "partly matches", "differs from the reference"),
    "chain_consistency": ("consistent", "partly consistent", "inconsistent"),
    "criterion": ("met", "partly met", "not met"),
}
"""For a check that holds, holds in part and fails."""


@dataclass(frozen=True)
class Source:
    """One piece of evidence, and what it did for a claim."""

    id: str
    role: str
    """`decided`; or, where a claim cites wrongly, `cited` and `right`."""
    grounds: list[GroundResult]


def finding(check: CheckResult) -> str:
    words = _FINDINGS.get(check["purpose"].partition(" ")[0])
    at = {"supported": 0, "partial": 1, **dict.fromkeys(_REFUTED, 2)}.get(check["verdict"])
    return check["verdict"] if words is None or at is None else words[at]


def tone(check: CheckResult) -> str:
    """Whether a claim is on topic says nothing of its truth, so it takes no verdict's colour."""
    is_topic = check["purpose"].endswith("relevance") and check["verdict"] != "error"
    return "unchecked" if is_topic else check["verdict"]


def subject(check: CheckResult, evidence: str) -> str:
    """What stands after the finding. `evidence` names what the check was given."""
    purpose = check["purpose"]
    if is_criterion(check):
        return f"{purpose.partition(' ')[2]}: {check['claim']}"
    if purpose == "relevance":
        return "relevance to the question, which is not truth"
    if purpose in ("citation_precision", "citation_recall", "context_relevance"):
        return evidence
    if purpose == "chain_consistency":
        return f"with {evidence}"
    return check["claim"] if purpose in _FINDINGS else f"{check['claim']} ({in_words(purpose)})"


def is_criterion(check: CheckResult) -> bool:
    return check["purpose"].startswith("criterion ")


def own_check(claim: ClaimResult) -> CheckResult | None:
    """The check that gave the claim its verdict."""
    return next((check for check in claim["checks"] if check["purpose"] == "faithfulness"), None)


def other_checks(claim: ClaimResult) -> list[CheckResult]:
    """Less those that say nothing new: a step that agrees with another, a citation named twice."""
    alone = [it["evidence"] for it in claim["checks"] if it["purpose"] == "citation_precision"]
    own, told = own_check(claim), [[it.id] for it in sources_of(claim) if it.role == "cited"]
    return [
        it
        for it in claim["checks"]
        if it is not own
        and (it["purpose"], it["verdict"]) != ("chain_consistency", "supported")
        and not (it["purpose"] == "citation_recall" and it["evidence"] in alone)
        and not (it["purpose"] == "citation_precision" and it["evidence"] in told)
    ]


def claim_grounds(claim: ClaimResult) -> list[GroundResult]:
    """The parts of the evidence that decided a claim."""
    check = own_check(claim) or next(iter(claim["checks"]), None)
    if not check or check.get("decided_by") is None:
        return []
    return [cast(GroundResult, check), *check.get("together_with", ())]


def wrongly_cited(claim: ClaimResult) -> list[str]:
    """The ids of the cited items that give the claim no support."""
    alone = [check for check in claim["checks"] if check["purpose"] == "citation_precision"]
    asked = alone or [check for check in claim["checks"] if check["purpose"] == "citation_recall"]
    return [name for check in asked if check["verdict"] in _REFUTED for name in check["evidence"]]


def miscites(claim: ClaimResult) -> bool:
    """Whether a claim cites what does not exist or gives it no support."""
    return bool(claim["dangling"] or wrongly_cited(claim))


def sources_of(claim: ClaimResult) -> list[Source]:
    by_item: dict[str, list[GroundResult]] = {}
    for ground in claim_grounds(claim):
        by_item.setdefault(ground["decided_by"], []).append(ground)
    wrong = wrongly_cited(claim)
    is_true = claim["verdict"] == "supported" and miscites(claim)
    return [
        *(Source(name, "cited", []) for name in dict.fromkeys(wrong) if name not in by_item),
        *(
            Source(name, "right" if is_true and name not in wrong else "decided", grounds)
            for name, grounds in by_item.items()
        ),
    ]
