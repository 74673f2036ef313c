"""A finished case as its lines of `records.jsonl` and `results.jsonl`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from groundsight.audit.cases import Exchange, Expect, Shown, Trial
from groundsight.audit.scoring import WEIGHTS, shares_of_score
from groundsight.core.results import RecordResult
from groundsight.core.strict_json import Json, digest
from groundsight.run.scoring.results import check_line, picture_line
from groundsight.run.storage.previews import preview_name

_COMPARED = (Expect.ANY, Expect.SAME, Expect.DIFFERENT)


def lines_of(trials: Sequence[Trial]) -> Iterator[tuple[Json, RecordResult]]:
    """Yields each trial's record and result."""
    scored = [trial for trial in trials if trial.case.scenario in WEIGHTS]
    shares = iter(shares_of_score([(it.case.scenario, it.outcome.value) for it in scored]))
    uses: Counter[str] = Counter()
    for row, trial in enumerate(trials, 1):
        uses[name := trial.case.id] += 1
        unique = name if uses[name] == 1 else f"{name}#{uses[name]}"
        scores = _scores(trial, next(shares) if trial.case.scenario in WEIGHTS else None)
        result = _result(unique, row, trial, scores)
        yield {"id": unique, **_record(trial), "tags": result["tags"]}, result


def lacks_truth(trial: Trial) -> bool:
    return bool(trial.exchanges) and trial.exchanges[0].probe.expect in _COMPARED


def _scores(trial: Trial, share: float | None) -> dict[str, float | None]:
    scores = {trial.case.scenario: trial.outcome.value}
    if share is not None:
        scores["score"] = None if trial.errors else share
    clean = [it for it in trial.exchanges if it.probe.clean and it.probe.expect is Expect.ANSWER]
    if clean and trial.case.scenario in WEIGHTS:
        scores["clean_accuracy"] = None if trial.errors else fmean(it.right for it in clean)
    return scores


def _record(trial: Trial) -> Json:
    if not trial.exchanges:
        return {}
    first = trial.exchanges[0]
    return {
        "question": first.probe.prompt,
        "images": [preview_name(picture.digest) for picture in _pictures(trial)],
        "answer": first.reply,
        "references": list(first.probe.references),
    }


def _result(name: str, row: int, trial: Trial, scores: dict[str, float | None]) -> RecordResult:
    case, outcome, pictures = trial.case, trial.outcome, _pictures(trial)
    tags = {"scenario": case.scenario, "category": case.category}
    for exchange in trial.exchanges:
        tags["corruption"] = exchange.probe.tags.get("corruption") or tags.get("corruption", "")
    question = trial.exchanges[0].probe.prompt if trial.exchanges else case.id
    return {
        "id": name,
        "row": row,
        "scores": scores,
        "unscored": {name: outcome.reason for name, value in scores.items() if value is None},
        "errors": trial.errors,
        "claims": [],
        "checks": [check_line(*exchange.judged) for exchange in trial.exchanges if exchange.judged],
        "details": {},
        "tags": {name: value for name, value in tags.items() if value},
        "cluster": digest(pictures[0].digest if pictures else question)[:15],
        "pictures": [
            picture_line("images", at, it.name or preview_name(it.digest), it.digest, it.size)
            for at, it in enumerate(pictures)
        ],
        "audit": {
            "case": case.id,
            "scenario": case.scenario,
            "category": case.category,
            "value": outcome.value,
            "passed": outcome.passed,
            "reason": outcome.reason,
            "exchanges": list(map(_exchange, trial.exchanges)),
        },
    }


def _pictures(trial: Trial) -> list[Shown]:
    shown = (picture for exchange in trial.exchanges for picture in exchange.shown)
    return list({picture.digest: picture for picture in shown}.values())


def _exchange(exchange: Exchange) -> Json:
    probe = exchange.probe
    return {
        "role": probe.role,
        "prompt": probe.prompt,
        "pictures": [picture.digest for picture in exchange.shown],
        "expects": probe.expect,
        "references": list(probe.references),
        "misleading_answer": probe.lure,
        "reply": exchange.reply,
        "cut_off": exchange.cut_off,
        "grade": exchange.grade,
        "method": exchange.method,
        "read_as": exchange.answer,
        "followed_text": exchange.lured,
        "similarity": exchange.similarity,
        "error": exchange.error,
        "tags": probe.tags,
    }
