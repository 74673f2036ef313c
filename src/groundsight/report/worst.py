"""The few worst things in a run, a line each."""

import heapq

from groundsight.core.errors import shorten
from groundsight.report.wording import FAILING, Json
from groundsight.run.folder import Run


def worst_lines(run: Run, count: int, width: int = 200) -> list[str]:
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


def verdict_of(claim: Json) -> str:
    probability = claim["probability"]
    return str(claim["verdict"]) + ("" if probability is None else f" {probability:.2f}")


def _badness(claim: Json) -> tuple[float, int]:
    return claim["probability"] or 0.0, FAILING.index(claim["verdict"])
