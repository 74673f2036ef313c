"""The few worst things in a run, a line each."""

import heapq
from collections import defaultdict
from itertools import chain, zip_longest

from groundsight.core.errors import shorten
from groundsight.core.results import (
    CheckResult,
    ClaimResult,
)
from groundsight.report.audits import failure_line
from groundsight.report.wording import FAILING
from groundsight.run.storage.folder import Run


def worst_lines(run: Run, count: int, width: int = 200) -> list[str]:
    if "audit" in run.summary:
        return _failed_cases(run, count, width)
    if not any(verdict in run.summary["claims"]["verdicts"] for verdict in FAILING):
        return []
    failing = (
        (result["id"], claim)
        for result in run.iter_results()
        for claim in result["claims"]
        if claim["verdict"] in FAILING
    )
    worst = heapq.nsmallest(count, failing, key=lambda it: _badness(it[1]))
    return [
        f"{verdict_of(claim)}  {shorten(record, 30)}: {shorten(claim['text'], width)}"
        for record, claim in worst
    ]


def _failed_cases(run: Run, count: int, width: int) -> list[str]:
    """Each scenario in turn."""
    by_scenario = defaultdict(list)
    for result in run.iter_results():
        if result["audit"]["passed"] is False:
            by_scenario[result["audit"]["scenario"]].append(failure_line(result, width))
    return list(filter(None, chain(*zip_longest(*by_scenario.values()))))[:count]


def verdict_of(claim: ClaimResult | CheckResult) -> str:
    probability = claim["probability"]
    return str(claim["verdict"]) + ("" if probability is None else f" {probability:.2f}")


def _badness(claim: ClaimResult) -> tuple[float, int]:
    return claim["probability"] or 0.0, FAILING.index(claim["verdict"])
