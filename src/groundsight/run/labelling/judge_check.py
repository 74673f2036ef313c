"""`check-judge` from end to end: an evaluation of the labelled records, then the agreement."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from groundsight.core.check import Status
from groundsight.core.claim import Span
from groundsight.core.errors import InputError, RecordError
from groundsight.core.files import write_json
from groundsight.core.labels import read_label, read_wrong_spans
from groundsight.core.results import (
    ClaimResult,
    RecordResult,
)
from groundsight.core.score import Reason
from groundsight.core.strict_json import Json
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Row, Source
from groundsight.run.evaluation import run_evaluation
from groundsight.run.labelling.agreement import (
    Labelled,
    agreement,
    as_figures,
    fit_answers,
    fit_calibration,
)
from groundsight.run.labelling.labels import labelled_claims
from groundsight.run.storage.folder import SUMMARY, Run
from groundsight.settings.checking import CheckJudgeSettings
from groundsight.stats.answer_rates import FLAGGED, Shares, answer_shares, rates

CALIBRATION = "calibration.json"
METRICS = ["faithfulness", "min_support"]


def labelled_source(settings: CheckJudgeSettings) -> Source:
    """Only labelled rows are judged, and a label that means nothing fails its row."""
    if settings.fit and (settings.calibration or settings.cascade):
        raise InputError("--fit calibrates one plain judge; leave out --calibration and --cascade")
    source = open_source(None, settings)
    if not any(not row.error and _is_labelled(row) for row in _checked_rows(source)):
        raise InputError(f"{source.name}: no record has a `label` of true or false")
    return replace(source, rows=lambda: _checked_rows(source), wanted=_is_labelled)


def check_judge(source: Source, settings: CheckJudgeSettings) -> Run:
    run = run_evaluation(source, settings)
    labelled = _LabelledAnswers()
    for line in run.lines():
        labelled.add(line.record, line.result)
    found = {
        "unit": "answers",
        "unjudged": dict(labelled.unjudged),
        "unread_spans": labelled.unread_spans,
        **agreement(labelled.answers),
        "rates": as_figures(rates(labelled.shares, labelled.clusters)),
    }
    if labelled.has_spans:
        found["claims"] = agreement(labelled.claims)
    if settings.fit:
        claims = labelled.claims if labelled.has_spans else labelled.weakest
        tolerance = settings.max_right_failed, settings.max_wrong_passed
        found |= _fit(run, labelled.answers, claims, tolerance)
    return _with_agreement(run, found)


def check_labelled_run(run: Run, *, fit: bool) -> Run:
    """Sets the run's own verdicts against the labels that people gave its claims in the viewer."""
    labelled = list(labelled_claims(run))
    if not labelled:
        raise InputError(f"{run.path} has no labelled claims; label some in `groundsight view`")
    items = [_claim(it.result, it.claim, it.label.verdict == "supported") for it in labelled]
    picked = sum(not it.label.drawn for it in labelled)
    found = {"unit": "claims", "unjudged": {}, "picked": picked, **agreement(items)}
    return _with_agreement(run, found | (_fit(run, items, items, None) if fit else {}))


class _LabelledAnswers:
    def __init__(self) -> None:
        self.answers: list[Labelled] = []
        self.weakest: list[Labelled] = []
        """Each answer's weakest claim, under the answer's label."""
        self.claims: list[Labelled] = []
        """The claims of right answers, and of wrong ones whose wrong characters are marked."""
        self.shares: list[Shares] = []
        self.clusters: list[str] = []
        self.unjudged: Counter[str] = Counter()
        self.unread_spans: Json = {"records": 0}

    @property
    def has_spans(self) -> bool:
        return not all(claim.label for claim in self.claims)

    def add(self, record: Json, result: RecordResult) -> None:
        if result["scores"]["min_support"] is None:
            self.unjudged[reason := result["unscored"]["min_support"]] += 1
            if reason == Reason.RECORD_ERROR:
                return
        is_right, spans = bool(_label(record)), self._spans(record, result)
        self.shares.append(answer_shares(result, str(record.get("answer", "")), is_right, spans))
        self.clusters.append(result["cluster"])
        checked = [it for it in result["claims"] if it["verdict"] in ("supported", *FLAGGED)]
        if not checked:
            return
        claims = [_claim(result, it, is_right or not _overlaps(it, spans)) for it in checked]
        self.claims += claims if is_right or spans else []
        weakest = min(claims, key=lambda it: (it.verdict, it.probability))
        domains = frozenset[str | None]().union(*(it.domains for it in claims))
        self.weakest.append(weakest := replace(weakest, label=is_right, domains=domains))
        whole = result.get("probability")
        self.answers.append(weakest if whole is None else replace(weakest, probability=whole))

    def _spans(self, record: Json, result: RecordResult) -> list[Span] | None:
        try:
            return read_wrong_spans(record)
        except RecordError as error:
            self.unread_spans["records"] += 1
            self.unread_spans.setdefault("first", f"record {result['id']}: {error}")
            return None


def _overlaps(claim: ClaimResult, spans: list[Span] | None) -> bool:
    return any(max(start, claim["start"]) < min(end, claim["end"]) for start, end in spans or ())


def _claim(result: RecordResult, claim: ClaimResult, label: bool) -> Labelled:
    chance = claim["probability"]
    return Labelled(
        result["id"],
        claim["text"],
        label,
        claim["verdict"] == "supported",
        float((Status(claim["verdict"]).credit or 0) if chance is None else chance),
        result["cluster"],
        result["tags"],
        frozenset(it.get("domain") for it in claim["checks"] if it["purpose"] == PURPOSE),
    )


def _fit(
    run: Run, items: list[Labelled], claims: list[Labelled], tolerance: tuple[float, float] | None
) -> Json:
    """Writes the calibration. `tolerance` is given where `items` are whole answers."""
    judge, name = run.summary["signature"]["judge"], Path(run.summary["source"]).name
    try:
        calibration, figures = fit_calibration(items, claims, judge, name)
    except InputError as error:
        return {"not_fitted": str(error)}
    if tolerance:
        calibration.answers, figures["rates"] = fit_answers(items, *tolerance)
    write_json(run.path / CALIBRATION, calibration.model_dump(mode="json"))
    return {"calibrated": figures}


def _with_agreement(run: Run, found: Json) -> Run:
    write_json(run.path / SUMMARY, run.summary | {"agreement": found})
    return Run(run.path)


def _checked_rows(source: Source) -> Iterator[Row]:
    for row in source.rows():
        try:
            _label(row.data)
        except RecordError as error:
            yield replace(row, error=str(error))
        else:
            yield row


def _label(record: object) -> bool | None:
    """Without a `label`, an answer is right if none of its claims or characters is marked wrong."""
    if not isinstance(record, Mapping):
        return None
    if (label := read_label(record.get("label"))) is not None:
        return label
    spans = read_wrong_spans(record)
    return None if spans is None else not spans


def _is_labelled(row: Row) -> bool:
    return bool(row.error) or _label(row.data) is not None
