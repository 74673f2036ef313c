"""MAVIS's test set and answers, and visual-cot-eval's records."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.picture_sources import names_picture
from groundsight.readers.layouts.base import Fields, Layout, take, take_list, take_tags

_FAILED_ANSWER = "Error"


def _mavis(row: Fields, base: Path | None) -> Fields:
    """`qid` repeats in MAVIS, so it stays a field of its own and rows go by number."""
    ids, documents = take_list(row, "documents_id"), take_list(row, "documents")
    if ids and documents and len(ids) != len(documents):
        raise RecordError(f"has {len(documents)} `documents` but {len(ids)} `documents_id`")
    if ids:
        contents = documents or [None] * len(ids)
        documents = [_document(str(it), text, base) for it, text in zip(ids, contents, strict=True)]
    answer, picture = take(row, "answer"), take(row, "image")
    if isinstance(picture, str) and picture:
        picture = _in_first_folder(
            picture, ("", "images/", "mavis/images/", "../mavis/images/"), base
        )
    relevant = take_list(row, "pos_documents", "pos_document_ids")
    return {
        "question": take(row, "q"),
        "images": picture or None,
        "answer": None if answer == _FAILED_ANSWER else answer,
        "evidence": documents,
        "references": take_list(row, "a") or None,
        "facts": take_list(row, "sub_answers", "verifiable_facts") or None,
        "relevant": _ids(relevant) if relevant else None,
        "tags": take_tags(row, "subreddit", "domain"),
    }


def _document(name: str, content: Any, base: Path | None) -> Fields:
    if "-" in name or "_" in name:
        return {
            "id": name,
            "text": content.get("text") if isinstance(content, Mapping) else content,
        }
    if isinstance(content, Mapping):
        content = content.get("image")
    if not (isinstance(content, str) and names_picture(content, base)):
        folders = ("corpus/images/", "../corpus/images/", "../../corpus/images/", "images/")
        content = _in_first_folder(f"{name}.jpg", folders, base)
    return {"id": name, "image": content}


def _in_first_folder(name: str, folders: tuple[str, ...], base: Path | None) -> str:
    paths = [folder + name for folder in folders]
    return next((path for path in paths if os.path.isfile((base or Path()) / path)), paths[0])  # noqa: PTH113


def _ids(documents: list[Any]) -> list[Any]:
    """The annotated documents, whether or not they are grouped by fact."""
    flat = (it for group in documents for it in (group if isinstance(group, list) else [group]))
    return [it.get("did", it.get("id")) if isinstance(it, Mapping) else it for it in flat]


def _visual_cot_eval(row: Fields) -> Fields:
    return {
        "id": take(row, "id", "image_id"),
        "answer": take(row, "model_output"),
        "references": None if (truth := take(row, "ground_truth")) == "" else truth,
    }


MAVIS = Layout(
    "MAVIS",
    ("qid q", "q documents_id"),
    "a documents sub_answers verifiable_facts pos_documents pos_document_ids subreddit domain",
    lambda around: partial(_mavis, base=around.base),
)
VISUAL_COT_EVAL = Layout(
    "visual-cot-eval", ("model_output",), "image_id ground_truth", lambda _: _visual_cot_eval
)
