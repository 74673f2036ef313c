"""`check-judge` from end to end: an evaluation of the labelled records, then the agreement."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from groundsight.core.check import Status
from groundsight.core.errors import InputError, RecordError
from groundsight.core.files import write_json
from groundsight.core.labels import read_label
from groundsight.core.results import (
    ClaimResult,
)
from groundsight.core.strict_json import Json
from groundsight.metrics.faithfulness import PURPOSE
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Row, Source
from groundsight.run.evaluation import run_evaluation
from groundsight.run.labelling.agreement import Labelled, agreement, fit_calibration
from groundsight.run.labelling.labels import labelled_claims
from groundsight.run.storage.folder import SUMMARY, Run
from groundsight.settings.checking import CheckJudgeSettings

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
    unjudged: Counter[str] = Counter()
    items = list(_labelled_answers(run, unjudged))
    return _add_agreement(run, items, {"unit": "answers", "unjudged": dict(unjudged)}, settings.fit)


def check_labelled_run(run: Run, *, fit: bool) -> Run:
    """Sets the run's own verdicts against the labels that people gave its claims in the viewer."""
    labelled = list(labelled_claims(run))
    if not labelled:
        raise InputError(f"{run.path} has no labelled claims; label some in `groundsight view`")
    items = [
        Labelled(
            it.result["id"],
            it.claim["text"],
            it.label.verdict == "supported",
            it.claim["verdict"] == "supported",
            _support(it.claim),
            it.result["cluster"],
            it.result["tags"],
            _domains([it.claim]),
        )
        for it in labelled
    ]
    picked = sum(not it.label.drawn for it in labelled)
    return _add_agreement(run, items, {"unit": "claims", "unjudged": {}, "picked": picked}, fit)


def _support(claim: ClaimResult) -> float:
    probability = claim["probability"]
    return float((Status(claim["verdict"]).credit or 0) if probability is None else probability)


def _add_agreement(run: Run, items: list[Labelled], about: Json, fit: bool) -> Run:
    found = about | agreement(items)
    if fit:
        judge, name = run.summary["signature"]["judge"], Path(run.summary["source"]).name
        try:
            calibration, found["calibrated"] = fit_calibration(items, judge, name)
        except InputError as error:
            found["not_fitted"] = str(error)
        else:
            write_json(run.path / CALIBRATION, calibration.model_dump(mode="json"))
    write_json(run.path / SUMMARY, run.summary | {"agreement": found})
    return Run(run.path)


def _checked_rows(source: Source) -> Iterator[Row]:
    for row in source.rows():
        try:
            _label(row)
        except RecordError as error:
            yield replace(row, error=str(error))
        else:
            yield row


def _label(row: Row) -> bool | None:
    return read_label(row.data.get("label")) if isinstance(row.data, Mapping) else None


def _is_labelled(row: Row) -> bool:
    return bool(row.error) or _label(row) is not None


def _labelled_answers(run: Run, unjudged: Counter[str]) -> Iterator[Labelled]:
    for record, result in zip(run.iter_records(), run.iter_results(), strict=True):
        if result["scores"]["min_support"] is None:
            unjudged[result["unscored"]["min_support"]] += 1
            continue
        claims = [
            claim for claim in result["claims"] if claim["verdict"] not in ("unchecked", "error")
        ]
        weakest = min(claims, key=lambda it: (it["verdict"] == "supported", it["probability"] or 0))
        yield Labelled(
            result["id"],
            weakest["text"],
            bool(read_label(record["label"])),
            weakest["verdict"] == "supported",
            result["scores"]["min_support"],
            result["cluster"],
            result["tags"],
            _domains(claims),
        )


def _domains(claims: list[ClaimResult]) -> frozenset[str | None]:
    checks = (check for claim in claims for check in claim["checks"])
    return frozenset(check.get("domain") for check in checks if check["purpose"] == PURPOSE)
