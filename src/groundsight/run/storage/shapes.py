"""Finds the damage in a stored result or summary that would otherwise crash its reader."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from groundsight.core.check import Status
from groundsight.core.results import RecordResult, Summary

_VERDICTS = frozenset(Status)
_adapter = cache(TypeAdapter[Any])


def summary_problem(summary: Any) -> str | None:
    return _problem(Summary, summary)


def result_problem(result: Any) -> str | None:
    if problem := _problem(RecordResult, result):
        return problem
    for name, score in result["scores"].items():
        if score is None and name not in result["unscored"]:
            return f"it has no `unscored.{name}`"
    if any(claim["verdict"] not in _VERDICTS for claim in result["claims"]):
        return "a claim has an unknown verdict"
    return None if _is_hexadecimal(result["cluster"]) else "its `cluster` is no hash"


def _problem(shape: type, value: Any) -> str | None:
    try:
        _adapter(shape).validate_python(value, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        return f"it has no `{place}`" if first["type"] == "missing" else f"`{place}` is damaged"
    return None


def _is_hexadecimal(text: str) -> bool:
    return bool(text) and not text.strip("0123456789abcdef")
