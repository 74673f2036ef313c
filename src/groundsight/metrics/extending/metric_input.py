"""A record as AutoRAG-Research hands it to a metric."""

import sys
from dataclasses import dataclass, fields
from typing import Any

from groundsight.core.record import Record


@dataclass
class MetricInput:
    query: str | None = None
    queries: list[str] | None = None
    retrieval_gt_contents: list[list[str]] | None = None
    retrieved_contents: list[str] | None = None
    retrieval_gt: list[list[str]] | None = None
    retrieved_ids: list[str] | None = None
    relevance_scores: dict[str, int] | None = None
    prompt: str | None = None
    generated_texts: str | None = None
    generation_gt: list[str] | None = None
    generated_log_probs: list[float] | None = None

    def is_fields_notnone(self, fields_to_check: list[str]) -> bool:
        """Whether each of these fields holds something, with no blank among its items."""
        return all(_is_filled(getattr(self, name)) for name in fields_to_check)

    @classmethod
    def from_dataframe(cls, qa_data: Any) -> list["MetricInput"]:
        return [
            cls(**{name: _cell(row[name]) for name in FIELDS if name in row})
            for row in qa_data.to_dict("records")
        ]


FIELDS = tuple(field.name for field in fields(MetricInput))


def input_class() -> type:
    """The host's own class where a plugin has imported it."""
    return getattr(sys.modules.get("autorag_research.schema"), "MetricInput", MetricInput)


def fields_of(record: Record, relevance_level: float) -> dict[str, Any]:
    labels = record.relevant or {}
    if isinstance(labels, dict):
        groups = [[name] for name, grade in labels.items() if grade >= relevance_level]
        grades = {name: int(it) if it == int(it) else it for name, it in labels.items()}
    else:
        groups, grades = labels, {name: 1 for group in labels for name in group}
    texts = {item.id: item.text for item in record.evidence if item.text}
    known = [[texts[name] for name in group if name in texts] for group in groups]
    return {
        "query": record.question,
        "generated_texts": record.answer,
        "generation_gt": record.references or record.facts or None,
        "retrieved_ids": [item.id for item in record.evidence],
        "retrieved_contents": [item.text for item in record.evidence if item.text],
        "retrieval_gt": groups,
        "relevance_scores": grades,
        "retrieval_gt_contents": (record.model_extra or {}).get(
            "retrieval_gt_contents", known if known and all(known) else None
        ),
    }


def _is_filled(value: Any) -> bool:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | dict):
        return bool(value) and all(map(_is_filled, value))
    return bool(value.strip()) if isinstance(value, str) else isinstance(value, int | float)


def _cell(value: Any) -> Any:
    if isinstance(value, str | list):
        return (value.strip() if isinstance(value, str) else value) or None
    return value
