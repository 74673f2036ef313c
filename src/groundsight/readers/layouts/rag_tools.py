"""Ragas and LlamaIndex."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from groundsight.core.picture_sources import names_picture
from groundsight.readers.layouts.base import Fields, Layout, dig, take, take_list, with_ids


def _context(item: Any, base: Path | None) -> Fields:
    """A passage, a picture named by a plain string, or a LlamaIndex node."""
    if isinstance(item, str):
        return {"image" if names_picture(item, base) else "text": item}
    node = dig(item, "node") or item
    if not isinstance(node, Mapping):
        return {"text": node}
    picture = node.get("image") or node.get("image_path") or node.get("image_url")
    return {"id": node.get("id_") or node.get("id"), "text": node.get("text"), "image": picture}


def _ragas(row: Fields, base: Path | None) -> Fields:
    question, answer = take(row, "user_input", "question"), take(row, "response", "answer")
    if isinstance(question, list):  # a conversation, of which the last exchange is judged
        last = {str(dig(turn, "type")): dig(turn, "content") for turn in question}
        question, answer = last.get("human"), answer or last.get("ai")
    contexts = take_list(row, "retrieved_contexts", "contexts")
    reference = take(row, "reference", "ground_truth")
    return {
        "question": question,
        "answer": answer,
        "evidence": with_ids(
            contexts, take_list(row, "retrieved_context_ids"), partial(_context, base=base)
        ),
        "references": reference or take_list(row, "ground_truths") or None,
        "relevant": take_list(row, "reference_context_ids") or None,
    }


def _llamaindex(row: Fields, base: Path | None) -> Fields:
    as_item = partial(_context, base=base)
    contexts = take_list(row, "contexts", "retrieved_texts", "source_nodes")
    items = contexts and [as_item(item) for item in contexts]
    items = with_ids(items, take_list(row, "retrieved_ids"), dict)
    pictures = [*(take_list(row, "image_paths") or ()), *(take_list(row, "image_urls") or ())]
    answer = take(row, "response")
    return {
        "question": take(row, "query"),
        "answer": dig(answer, "response") if isinstance(answer, Mapping) else answer,
        "evidence": [*(items or ()), *({"image": it} for it in pictures)] if pictures else items,
        "references": take(row, "reference_answer", "reference") or None,
        "relevant": take_list(row, "expected_ids") or None,
    }


RAGAS = Layout(
    "Ragas",
    (
        "user_input",
        "retrieved_contexts",
        "retrieved_context_ids",
        "question contexts",
        "answer contexts",
        "answer ground_truth",
    ),
    "response reference ground_truths reference_context_ids",
    lambda around: partial(_ragas, base=around.base),
)
LLAMAINDEX = Layout(
    "LlamaIndex",
    (
        "query response",
        "expected_ids",
        "query reference_answer reference_contexts",
        "response contexts",
    ),
    "retrieved_ids retrieved_texts source_nodes image_paths image_urls reference",
    lambda around: partial(_llamaindex, base=around.base),
)
