"""A finished record as a line of `results.jsonl`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from groundsight.core.check import Check, Ground, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.record import Record
from groundsight.core.results import (
    CheckResult,
    ClaimResult,
    GroundResult,
    PictureResult,
    RecordResult,
)
from groundsight.core.strict_json import digest
from groundsight.metrics.case import Case
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.run.scoring.plan import Plan
from groundsight.run.scoring.task import Task


def result_of(task: Task) -> RecordResult:
    plan = task.plan
    scores = {name: task.scores[name] for name in plan.metrics}
    checks: dict[int | None, list[CheckResult]] = defaultdict(list)
    for check, verdict in task.judged.values():
        checks[check.about].append(check_line(check, verdict))
    case, record = task.case, task.entry.record
    claims = enumerate(case.claims) if case and plan.reads_answers else ()
    has_pictures = case is not None and plan.needs_pictures
    return {
        "id": task.entry.id,
        "row": task.entry.number,
        "scores": {name: score.value for name, score in scores.items()},
        "unscored": {name: str(it.reason) for name, it in scores.items() if it.value is None},
        "errors": task.errors,
        "claims": [_claim(claim, checks[at], case) for at, claim in claims if case],
        "checks": checks[None],
        "details": {name: s.details for name, s in scores.items() if s.details is not None},
        "tags": record.tags if record else {},
        "cluster": digest(_cluster(task, plan, has_pictures))[:15],
        "pictures": _pictures(case) if case and has_pictures else [],
    }


def _claim(claim: Claim, checks: list[CheckResult], case: Case) -> ClaimResult:
    own = next((check for check in checks if check["purpose"] == PURPOSE), None)
    return {
        "text": claim.text,
        "start": claim.start,
        "end": claim.end,
        "citations": list(dict.fromkeys(case.record.evidence[at].id for at in claim.cited)),
        "dangling": list(claim.dangling),
        "verdict": own["verdict"] if own else Status.UNCHECKED,
        "probability": own["probability"] if own else None,
        "close_call": own["close_call"] if own else False,
        "reason": own["reason"] if own else claim.unchecked or "not_asked",
        "checks": checks,
    }


def check_line(check: Check, verdict: Verdict) -> CheckResult:
    grounds = [_ground(ground, check) for ground in verdict.grounds]
    line: CheckResult = {
        "purpose": check.purpose or check.kind,
        "claim": check.claim,
        "evidence": [piece.id for piece in check.evidence],
        "verdict": verdict.status,
        "probability": verdict.probability,
        "close_call": verdict.close_call,
        "reason": verdict.reason,
        "decided_by": None,
        "quote": None,
        "region": None,
        "picture": None,
    }
    if grounds:
        line.update(grounds[0])  # type: ignore[typeddict-item]
    if grounds[1:]:
        line["together_with"] = grounds[1:]
    if verdict.domain:
        line["domain"] = verdict.domain
    if verdict.judge:
        line["judge"] = verdict.judge
    if verdict.details:
        line["details"] = verdict.details
    return line


def picture_line(
    field: str, position: int, name: str, digest: str, size: Sequence[int]
) -> PictureResult:
    return {"field": field, "position": position, "id": name, "digest": digest, "size": list(size)}


def _ground(ground: Ground, check: Check) -> GroundResult:
    piece = check.evidence[ground.piece]
    return {
        "decided_by": piece.id,
        "quote": ground.quote,
        "region": [round(side, 1) for side in ground.region] if ground.region else None,
        "picture": piece.picture.digest if piece.picture else None,
    }


def _pictures(case: Case) -> list[PictureResult]:
    return [
        picture_line(field, at, piece.id, picture.digest, picture.size)
        for field, pieces in (("images", case.images), ("evidence", case.evidence))
        for at, piece in enumerate(pieces)
        if (picture := piece.picture)
    ]


def _cluster(task: Task, plan: Plan, pictures_read: bool) -> list[Any]:
    record = task.entry.record or Record()
    if (tag := plan.settings.cluster_by) in record.tags:
        return ["tag", record.tags[tag]]
    if record.images and (
        name := record.images[0].digest if pictures_read else record.images[0].name
    ):
        return ["picture", name]
    return ["question", record.question] if record.question else ["row", task.entry.number]
