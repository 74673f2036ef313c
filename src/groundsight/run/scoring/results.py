"""A finished record as a line of `results.jsonl`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Final

from groundsight.core.check import Check, Ground, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.record import Record
from groundsight.core.results import (
    CheckResult,
    ClaimResult,
    GroundResult,
    PictureResult,
    RecordResult,
    SpanResult,
)
from groundsight.core.strict_json import digest
from groundsight.judges.base import assess_answer
from groundsight.metrics.case import Case
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.run.scoring.plan import Plan
from groundsight.run.scoring.task import Task

_ORIGINS: Final = ("trace_id", "span_id", "conversation_id")


def result_of(task: Task) -> RecordResult:
    plan = task.plan
    scores = {name: task.scores[name] for name in plan.metrics}
    checks: dict[int | None, list[CheckResult]] = defaultdict(list)
    for check, verdict in task.judged.values():
        checks[check.about].append(check_line(check, verdict))
    judged = [it for it in task.judged.values() if it[0].purpose == PURPOSE]
    own = {check.about: (check, verdict) for check, verdict in reversed(judged)}
    whole = assess_answer(plan.judge, judged)
    case, record = task.case, task.entry.record
    claims = enumerate(case.claims) if case and plan.reads_answers else ()
    has_pictures = case is not None and plan.needs_pictures
    result: RecordResult = {
        "id": task.entry.id,
        "row": task.entry.number,
        "verdict": whole.decision if whole else None,
        "probability": whole.probability if whole else None,
        "cause": task.cause,
        "scores": {name: score.value for name, score in scores.items()},
        "unscored": {name: str(it.reason) for name, it in scores.items() if it.value is None},
        "errors": task.errors,
        "claims": [_claim(claim, own.get(at), checks[at], case) for at, claim in claims if case],
        "checks": checks[None],
        "details": {name: s.details for name, s in scores.items() if s.details is not None},
        "tags": record.tags if record else {},
        "cluster": digest(_cluster(task, plan, has_pictures))[:15],
        "pictures": _pictures(case) if case and has_pictures else [],
    }
    # Read from the row, so that a record's error can be sent back to its trace too.
    fields = task.entry.row.data if isinstance(task.entry.row.data, dict) else {}
    for name in _ORIGINS:
        if isinstance(value := fields.get(name), str | int) and value != "":
            result[name] = str(value)
    return result


def _claim(
    claim: Claim, own: tuple[Check, Verdict] | None, checks: list[CheckResult], case: Case
) -> ClaimResult:
    verdict = own[1] if own else Verdict(Status.UNCHECKED, reason=claim.unchecked or "not_asked")
    result: ClaimResult = {
        "text": claim.text,
        "start": claim.start,
        "end": claim.end,
        "citations": list(dict.fromkeys(case.record.evidence[at].id for at in claim.cited)),
        "dangling": list(claim.dangling),
        "verdict": verdict.status,
        "probability": verdict.probability,
        "close_call": verdict.close_call,
        "reason": verdict.reason,
        "checks": checks,
    }
    is_at_fault = own and own[0].claim == claim.statement and verdict.credit not in (None, 1)
    if is_at_fault and (spans := _spans(claim, verdict, case.record.answer or "")):
        result["spans"] = spans
    return result


def _spans(claim: Claim, verdict: Verdict, answer: str) -> list[SpanResult]:
    """The words at fault as the answer has them, joined across spaces and emphasis."""
    spans: list[SpanResult] = []
    for start, end in sorted(place for span in verdict.spans for place in claim.locate(*span)):
        if spans and not answer[spans[-1]["end"] : start].strip(" *_`"):
            spans[-1]["end"] = max(end, spans[-1]["end"])
        else:
            spans.append({"start": start, "end": end})
    return spans


def check_line(check: Check, verdict: Verdict) -> CheckResult:
    grounds = [_ground(ground, check) for ground in verdict.grounds]
    line: CheckResult = {
        "purpose": check.purpose or check.kind,
        "claim": check.claim,
        "evidence": [name for name, _ in groupby(piece.id for piece in check.evidence)],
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
        for picture in filter(None, (piece.picture, *piece.more_pictures))
    ]


def _cluster(task: Task, plan: Plan, pictures_read: bool) -> list[Any]:
    record = task.entry.record or Record()
    if (tag := plan.settings.cluster_by) in record.tags:
        return ["tag", record.tags[tag]]
    if record.conversation_id:
        return ["conversation", record.conversation_id]
    if record.images and (
        name := record.images[0].digest if pictures_read else record.images[0].name
    ):
        return ["picture", name]
    return ["question", record.question] if record.question else ["row", task.entry.number]
