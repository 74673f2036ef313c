"""nDCG and recall of one ranked list. Without labels they are None."""

from collections.abc import Sequence
from typing import Any

from groundsight.compat.mmrag_eval._running import scoring
from groundsight.core.record import Record
from groundsight.metrics.case import Case
from groundsight.metrics.retrieval import ndcg, recall


def ndcg_at_k(retrieved: Sequence[str], relevant: Sequence[str], k: int) -> float | None:
    return ndcg(_case(retrieved, relevant, k), k=k).value


def recall_at_k(retrieved: Sequence[str], relevant: Sequence[str], k: int) -> float | None:
    return recall(_case(retrieved, relevant, k), k=k).value


def score(
    retrieved_images: Sequence[str], relevant_images: Sequence[str], k: int = 5
) -> dict[str, Any]:
    case = _case(retrieved_images, relevant_images, k)
    return {"ndcg_at_k": ndcg(case, k=k).value, "recall_at_k": recall(case, k=k).value, "k": k}


def _case(retrieved: Sequence[str], relevant: Sequence[str], k: int) -> Case:
    fields = {"evidence": [{"id": name} for name in retrieved], "relevant": list(relevant)}
    return Case(Record.parse(fields), scoring(k))
