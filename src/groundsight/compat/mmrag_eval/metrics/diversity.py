"""The diversity of one list of pictures. Of an empty list it is None.

A `threshold` asks for mmrag-eval's pHash rule; without one, pictures are aligned and compared.
"""

from collections.abc import Sequence
from typing import Any

from groundsight.compat.mmrag_eval._running import DEFAULT_THRESHOLD, scoring, settle, shared_cache
from groundsight.core.record import Record
from groundsight.metrics.case import Case
from groundsight.metrics.diversity import distinct_share, diversity


def diversity_score(image_paths: Sequence[str], threshold: int = DEFAULT_THRESHOLD) -> float | None:
    value: float | None = score(image_paths, threshold)["diversity_score"]
    return value


def score(image_paths: Sequence[str], threshold: int = DEFAULT_THRESHOLD) -> dict[str, Any]:
    record = Record.parse({"evidence": [{"image": path} for path in image_paths]})
    case, cache = Case(record, scoring(len(record.evidence) or 1, threshold)), shared_cache()
    found = settle(diversity(case), cache)
    result = {
        "diversity_score": found.value,
        "num_images": len(record.evidence),
        "duplicate_threshold": int(threshold),
    }
    if not found.details:
        return result
    return {**result, "distinct_share": settle(distinct_share(case), cache).value, **found.details}
