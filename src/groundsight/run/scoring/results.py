"""A finished record as a line of `results.jsonl`."""

from collections import defaultdict
from typing import Any

from groundsight.core.check import Check, Ground, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.record import Record
from groundsight.core.strict_json import Json, digest
from groundsight.metrics.case import Case
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.run.scoring.plan import Plan
from groundsight.run.scoring.task import Task


def result_of(task: Task, plan: Plan) -> Json:
    scores = {name: task.scores[name] for name in plan.metrics}
    checks: dict[int | None, list[Json]] = defaultdict(list)
    for check, verdict in task.judged.values():
        checks[check.about].append(check_line(check, verdict))
    case, record = task.case, task.entry.record
    claims = enumerate(case.claims) if case and plan.reads_answers else ()
    has_pictures = case is not None and plan.needs_pictures
    return {
        "id": task.entry.id,
        "row": task.entry.number,
        "scores": {name: score.value for name, score in scores.items()},
        "unscored": {name: score.reason for name, score in scores.items() if score.value is None},
        "errors": task.errors,
        "claims": [_claim(claim, checks[at], case) for at, claim in claims if case],
        "checks": checks[None],
        "details": {name: s.details for name, s in scores.items() if s.details is not None},
        "tags": record.tags if record else {},
        "cluster": digest(_cluster(task, plan, has_pictures))[:15],
        "pictures": _pictures(case) if case and has_pictures else [],
    }


def _claim(claim: Claim, checks: list[Json], case: Case) -> Json:
    unjudged = {"verdict": Status.UNCHECKED, "reason": claim.unchecked or "not_asked"}
    own = next((check for check in checks if check["purpose"] == PURPOSE), unjudged)
    return {
        "text": claim.text,
        "start": claim.start,
        "end": claim.end,
        "citations": list(dict.fromkeys(case.record.evidence[at].id for at in claim.cited)),
        "dangling": list(claim.dangling),
        "verdict": own["verdict"],
        "probability": own.get("probability"),
        "close_call": own.get("close_call", False),
        "reason": own["reason"],
        "checks": checks,
    }


def check_line(check: Check, verdict: Verdict) -> Json:
    grounds = [_ground(ground, check) for ground in verdict.grounds]
    optional = {
        "together_with": grounds[1:],
        "domain": verdict.domain,
        "judge": verdict.judge,
        "details": verdict.details,
    }
    return {
        "purpose": check.purpose or check.kind,
        "claim": check.claim,
        "evidence": [piece.id for piece in check.evidence],
        "verdict": verdict.status,
        "probability": verdict.probability,
        "close_call": verdict.close_call,
        "reason": verdict.reason,
        **(grounds[0] if grounds else dict.fromkeys(("decided_by", "quote", "region", "picture"))),
        **{name: value for name, value in optional.items() if value},
    }


def _ground(ground: Ground, check: Check) -> Json:
    piece = check.evidence[ground.piece]
    return {
        "decided_by": piece.id,
        "quote": ground.quote,
        "region": ground.region and [round(side, 1) for side in ground.region],
        "picture": piece.picture and piece.picture.digest,
    }


def _pictures(case: Case) -> list[Json]:
    return [
        {
            "field": field,
            "position": at,
            "id": piece.id,
            "digest": picture.digest,
            "size": picture.size,
        }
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
