"""Ragas and LlamaIndex."""

from functools import partial
from pathlib import Path
from typing import Any

from groundsight.core.picture_sources import names_picture
from groundsight.readers.cells import as_list
from groundsight.readers.layouts.base import Fields, Layout, dig, take, take_list, with_ids
from groundsight.readers.logs.messages import are_messages, read_messages
from groundsight.readers.logs.passages import describing, named, passage
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import as_text, parsed


def _context(item: Any, base: Path | None) -> Fields:
    """A passage, a picture named by a plain string, or a LlamaIndex node."""
    if isinstance(item, str):
        return {"image" if names_picture(item, base) else "text": item}
    if not isinstance(item, dict):
        return {"text": item}
    return named([passage(item) or describing(dig(item, "node") or item)])[0]


def _ragas(row: Fields, base: Path | None) -> Fields | Transcript:
    question, answer = take(row, "user_input", "question"), take(row, "response", "answer")
    contexts = take_list(row, "retrieved_contexts", "contexts")
    reference = take(row, "reference", "ground_truth")
    as_item = partial(_context, base=base)
    evidence = with_ids(contexts, take_list(row, "retrieved_context_ids"), as_item)
    others = {
        "references": reference or take_list(row, "ground_truths") or None,
        "relevant": take_list(row, "reference_context_ids") or None,
    }
    if not are_messages(turns := parsed(question)):
        return {"question": question, "answer": answer, "evidence": evidence, **others}
    transcript = Transcript(fields=others)
    read_messages(transcript, turns)
    if answer:
        transcript.last.answer = as_text(answer)
    transcript.end_on_an_answer()
    if evidence is not None:
        transcript.last.retrieved([it if isinstance(it, dict) else as_item(it) for it in evidence])
    return transcript


def _llamaindex(row: Fields, base: Path | None) -> Fields:
    as_item = partial(_context, base=base)
    answer = take(row, "response")
    contexts = take_list(row, "contexts", "retrieved_texts", "source_nodes")
    if (
        nodes := dig(parsed(answer), "source_nodes")
    ) is not None:  # a query engine's whole response
        answer, contexts = dig(parsed(answer), "response"), contexts or as_list(nodes)
    items = contexts and [as_item(item) for item in contexts]
    items = with_ids(items, take_list(row, "retrieved_ids"), dict)
    pictures = [*(take_list(row, "image_paths") or ()), *(take_list(row, "image_urls") or ())]
    return {
        "question": take(row, "query"),
        "answer": dig(answer, "response") or answer,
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
