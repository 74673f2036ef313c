"""Results in the shape that mmrag-eval gives them."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from groundsight.core.strict_json import Json
from groundsight.run.storage.folder import Run

PHASH_THRESHOLD = 10
_REFERENCE_KEYS = ("reference_fidelity", "relative_fidelity")


def _metrics_by_key(k: int) -> dict[str, str]:
    return {
        **{name: name for name in ("grounding_fidelity", *_REFERENCE_KEYS)},
        "ndcg_at_k": f"ndcg@{k}",
        "recall_at_k": f"recall@{k}",
        "diversity_score": "diversity",
    }


def result_of_run(run: Run, k: int, threshold: int | None) -> Json:
    judge = run.summary["signature"]["judge"] or {}
    method = "clip" if str(judge.get("name")).startswith("similarity") else "custom"
    pairs = zip(run.iter_results(), run.iter_records(), strict=True)
    return mmrag_result(pairs, method, k, threshold)


def mmrag_result(
    results_and_records: Iterable[tuple[Mapping[str, Any], Json]],
    method: str,
    k: int,
    threshold: int | None,
) -> Json:
    """On clean input the keys are exactly mmrag-eval's; others appear when they have news."""
    keys = _metrics_by_key(k)
    threshold = PHASH_THRESHOLD if threshold is None else int(threshold)
    samples: list[Json] = [
        _sample(result, record, keys)
        | {"method": method, "k": k, "duplicate_threshold": threshold}
        | {"num_images": len(record.get("evidence", ())[:k])}
        for result, record in results_and_records
    ]
    aggregated: Json = {}
    for key in keys:
        values = [sample[key] for sample in samples if key in sample]
        if values:
            scored = [value for value in values if value is not None]
            aggregated[key] = fmean(scored) if scored else None
            if len(scored) < len(values):
                aggregated[f"{key}_unscored"] = len(values) - len(scored)
    if any("distinct_share" in sample for sample in samples):
        aggregated["distinct_share"] = fmean(
            it.get("distinct_share", 1.0) for it in samples if it["diversity_score"] is not None
        )
    return {"aggregated": aggregated | {"num_samples": len(samples)}, "per_sample": samples}


def _sample(result: Mapping[str, Any], record: Json, keys: Mapping[str, str]) -> Json:
    scores, details = result["scores"], result["details"]
    has_reference = record.get("references") is not None
    shown = {
        key: name
        for key, name in keys.items()
        if name in scores and (has_reference or key not in _REFERENCE_KEYS)
    }
    groups = details.get("diversity", {}).get("duplicate_groups")
    news = {
        "distinct_share": groups and scores.get("distinct_share"),
        "duplicate_groups": groups,
        "duplicate_ids": details.get(keys["ndcg_at_k"], {}).get("duplicate_ids"),
        "unscored": {
            key: result["unscored"][it] for key, it in shown.items() if scores[it] is None
        },
        "errors": result["errors"],
    }
    return {key: scores[name] for key, name in shown.items()} | {
        key: value for key, value in news.items() if value
    }
