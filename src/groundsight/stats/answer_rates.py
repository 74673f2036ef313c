"""How a judge's verdicts on whole answers compare with people's labels."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from groundsight.core.claim import Span
from groundsight.core.results import ClaimResult, RecordResult, SpanResult
from groundsight.stats.intervals import Indices, Interval, cluster_bootstrap

Shares = dict[str, tuple[int, int]]
"""What one answer adds to the numerator and the denominator of each rate."""
FLAGGED = ("partial", "unsupported", "contradicted")


def verdict_shares(verdict: str | None, is_right: bool) -> Shares:
    is_decided = verdict in ("pass", "fail")
    return {
        "right_failed": (is_right and verdict == "fail", is_right),
        "wrong_passed": (not is_right and verdict == "pass", not is_right),
        "decided": (is_decided, 1),
        "right_among_decided": (is_decided and is_right == (verdict == "pass"), is_decided),
    }


def answer_shares(
    result: RecordResult, answer: str, is_right: bool, spans: Sequence[Span] | None
) -> Shares:
    """`spans` are the answer's wrong characters, or None if nobody marked them."""
    checked = [it for it in result["claims"] if it["verdict"] in ("supported", *FLAGGED)]
    flagged = [it for it in checked if it["verdict"] in FLAGGED]
    wrong = {at for start, end in spans or () for at in range(start, end)}
    marked = set[int]().union(*(_characters(it.get("spans") or [it]) for it in flagged))
    return verdict_shares(result.get("verdict"), is_right) | {
        "true_claims_flagged": (is_right * len(flagged), is_right * len(checked)),
        "errors_caught": (bool(wrong & _characters(flagged)), bool(wrong)),
        "span_f1": (2 * len(wrong & marked), (spans is not None) * (len(wrong) + len(marked))),
        "judged_share": (len(_characters(checked)), len(answer)),
    }


def rates(
    shares: Sequence[Mapping[str, tuple[int, int]]], clusters: Sequence[str], draws: int = 1000
) -> dict[str, Interval]:
    """Each rate over all the answers, with its 95% interval."""
    return {
        name: cluster_bootstrap(
            partial(_ratio, np.array([it[name] for it in shares], float)), clusters, draws
        )
        for name in (shares[0] if shares else ())
    }


def _ratio(counts: NDArray[np.float64], rows: Indices) -> float | None:
    part, whole = counts[rows].sum(axis=0)
    return float(part / whole) if whole else None


def _characters(spans: Iterable[SpanResult | ClaimResult]) -> set[int]:
    return {at for span in spans for at in range(span["start"], span["end"])}
