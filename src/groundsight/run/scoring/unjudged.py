"""The first thing that a run says when it could judge no claim at all."""

from collections import Counter

from groundsight.core.results import Summary
from groundsight.core.score import Reason

NOTHING_JUDGED = "No claim could be judged"
_OF_CLAIMS = ("faithfulness", "pass_rate", "citation_recall", "citation_precision", "groundedness")
_CAUSES: dict[str, str] = {
    Reason.NO_EVIDENCE: "have no evidence to judge against. `groundsight validate FILE` shows what "
    "was read, and --map evidence=COLUMN names the passages",
    Reason.EMPTY_ANSWER: "have an empty answer. --map answer=COLUMN names the answers",
    Reason.NOTHING_TO_CHECK: "state nothing that can be checked",
    Reason.REFUSAL: "decline to answer",
    Reason.UNREADABLE_EVIDENCE: "have evidence of a kind that this judge cannot read",
    Reason.JUDGE_ERROR: "met an error of the judge",
    Reason.RECORD_ERROR: "could not be read",
}


def nothing_judged(summary: Summary) -> str | None:
    why = why_unjudged(summary)
    return why and f"{NOTHING_JUDGED}: {why}"


def why_unjudged(summary: Summary) -> str | None:
    metrics = [summary["metrics"][name] for name in _OF_CLAIMS if name in summary["metrics"]]
    if not metrics or any(metric["scored"] for metric in metrics):
        return None
    for reason, count in Counter(metrics[0]["reasons"]).most_common(1):
        cause = _CAUSES.get(reason, f"are unscored as `{reason}`")
        return f"{count:,} of {summary['records']:,} records {cause}."
    return None
