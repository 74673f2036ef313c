"""Benchmark harnesses and retrieval sets: VLMEvalKit, lmms-eval, BEIR and ViDoRe."""

from collections.abc import Callable
from functools import cache, partial
from string import ascii_uppercase
from typing import Any

from groundsight.core.picture_sources import SUFFIXES
from groundsight.readers.cells import as_list
from groundsight.readers.layouts.base import (
    Adapter,
    Fields,
    Layout,
    Surroundings,
    take,
    take_list,
    take_tags,
)

_LONGEST_INDEX = 64
_OPTIONS = ascii_uppercase[:10]


def _points_at_a_row(cell: Any) -> bool:
    text = str(cell)
    is_short = isinstance(cell, str | int) and 0 < len(text) <= _LONGEST_INDEX
    return is_short and not text.startswith("[") and not text.lower().endswith(SUFFIXES)


def _references(row: Fields, column: str) -> list[Any] | None:
    """Quoted texts in brackets are alternatives, as in DocVQA. ChartQA's "[2031, 2034]" is one
    answer of two parts, and so is any whose `answer_format` says so, as in MMLongBench-Doc."""
    cell = take(row, column)
    items = as_list(cell)
    is_one_list = isinstance(cell, str) and (
        str(row.get("answer_format")).lower() == "list"
        or (len(items) > 1 and not any(isinstance(item, str | list | dict) for item in items))
    )
    return [cell] if is_one_list and items else items or None


def _vlmevalkit_adapter(around: Surroundings) -> Adapter:
    @cache
    def shared_pictures() -> Fields:
        """To save space, a row may give the `index` of another row in place of its picture."""
        wanted = {str(row["image"]) for row in around.rows() if _points_at_a_row(row.get("image"))}
        rows = (row for row in around.rows() if str(row.get("index")) in wanted)
        return {str(row["index"]): row.get("image") for row in rows}

    return partial(_vlmevalkit, shared_pictures=shared_pictures)


def _vlmevalkit(row: Fields, shared_pictures: Callable[[], Fields]) -> Fields:
    picture = take(row, "image", "image_path")
    if _points_at_a_row(picture):
        picture = shared_pictures().get(str(picture), picture)
    options = [(letter, take(row, letter, letter.lower())) for letter in _OPTIONS]
    lines = [take(row, "hint"), take(row, "question")]
    lines += [f"{letter}. {text}" for letter, text in options if text not in (None, "")]
    return {
        "id": take(row, "index"),
        "question": "\n".join(str(line) for line in lines if line),
        "images": as_list(picture) or None,
        "answer": take(row, "prediction"),
        "references": _references(row, "answer"),
        "tags": take_tags(row, "category", "l2_category", "split"),
    }


def _lmms_eval(row: Fields, is_table: bool) -> Fields:
    answer = (take_list if is_table else take)(row, "filtered_resps", "resps")
    while isinstance(answer, list):
        answer = answer[0] if answer else None
    return {
        "id": take(row, "doc_id"),
        "question": take(row, "input"),
        "images": take_list(row, "input_media") or None,
        "answer": answer,
        "references": _references(row, "target"),
    }


def _beir(row: Fields) -> Fields:
    return {"id": take(row, "_id"), "question": take(row, "text")}


def _vidore(row: Fields) -> Fields:
    page = take(row, "image_filename")
    # Where a query has an id, its `answer` is the data set's own, not a model's.
    references = take_list(row, "answer") if "query_id" in row and "response" not in row else None
    return {
        "id": take(row, "query_id"),
        "question": take(row, "query"),
        "answer": take(row, "response", "prediction"),
        "references": references or None,
        "relevant": [page] if page else None,
        "tags": take_tags(row, "language"),
    }


VLMEVALKIT = Layout(
    "VLMEvalKit",
    ("index question prediction", "index question image", "index question image_path"),
    "hint category l2_category split",
    _vlmevalkit_adapter,
)
LMMS_EVAL = Layout(
    "lmms-eval",
    ("filtered_resps", "doc_id resps"),
    "input target input_media",
    lambda around: partial(_lmms_eval, is_table=around.is_table),
)
BEIR = Layout("BEIR queries", ("_id text",), "", lambda _: _beir)
VIDORE = Layout(
    "ViDoRe", ("query image_filename",), "query_id language prediction", lambda _: _vidore
)
