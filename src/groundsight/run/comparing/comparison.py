"""Whether runs really differ: each is set against the first, record by record."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.core.strict_json import Json
from groundsight.run.comparing.contrast import Contrast
from groundsight.run.comparing.drops import drop_gates
from groundsight.run.comparing.pairing import Table, why_unpaired
from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import Run
from groundsight.stats.intervals import FEW_CLUSTERS
from groundsight.stats.paired import NOISE, Significance, count_tests, judge_together

FORMAT = 1
_CHANGES_KEPT = 10
_UNPAIRED_NAMED = 10


@dataclass(frozen=True)
class Comparison:
    """`summary` is what `groundsight compare --format json` prints."""

    summary: Json

    def __repr__(self) -> str:
        found = (f"{it['metric']} {it['verdict']}" for it in self.differences)
        return f"<Comparison with {self.summary['baseline']}: {', '.join(found)}>"

    @property
    def differences(self) -> list[Json]:
        """For each later run and metric: `difference`, `low`, `high`, `verdict` and more."""
        return [
            {"run": run["name"], "metric": name, **found}
            for run in self.summary["runs"]
            for name, found in run["metrics"].items()
        ]

    @property
    def dropped(self) -> bool:
        """Whether any run is worse than the first on any metric, or cannot be held to it."""
        return not all(gate["passed"] for run in self.summary["runs"] for gate in run["gates"])


def compare_runs(
    runs: Sequence[Run], metrics: Sequence[str] | None = None, min_coverage: float | None = None
) -> Comparison:
    if len(runs) < 2:
        raise InputError("name at least two runs: the baseline, then those to set against it")
    for run in runs[1:]:
        check_comparable(runs[0], run.summary["kind"], list(run.summary["metrics"]), metrics)
    before = Table(runs[0])
    return summarise([Contrast(before, Table(run), metrics) for run in runs[1:]], min_coverage)


def check_comparable(
    baseline: Run, kind: str, metrics: Sequence[str], wanted: Sequence[str] | None
) -> None:
    if (theirs := baseline.summary["kind"]) != kind:
        raise InputError(f"{baseline.path} is an {theirs} run, and the other is an {kind} run")
    shared = [name for name in metrics if name in baseline.summary["metrics"]]
    if not shared:
        raise InputError(f"{baseline.path} has none of the metrics {shorten(', '.join(metrics))}")
    for name in wanted or ():
        if name not in shared:
            raise InputError(unknown_name("shared metric", name, shared))


def summarise(contrasts: Sequence[Contrast], min_coverage: float | None = None) -> Comparison:
    family = [found for contrast in contrasts for found in contrast.differences.values()]
    outcomes = iter(judge_together(family))
    baseline, *names = run_names([contrasts[0].before.run, *(it.after.run for it in contrasts)])
    runs: list[Json] = [
        {
            "name": name,
            "metrics": {m: _metric(contrast, m, next(outcomes)) for m in contrast.differences},
            **_pairing(contrast),
            "changed_most": _changed_most(contrast),
            "warnings": _warnings(contrast),
        }
        for name, contrast in zip(names, contrasts, strict=True)
    ]
    for run, contrast in zip(runs, contrasts, strict=True):
        run["gates"] = drop_gates(run["metrics"], contrast.coverage(), baseline, min_coverage)
    return Comparison(
        {"format": FORMAT, "baseline": baseline, "tests": count_tests(family), "runs": runs}
    )


def run_names(runs: Sequence[Run]) -> list[str]:
    """Their folders, less the part that all share."""
    shared = os.path.commonpath([run.path.parent for run in runs])
    return [os.path.relpath(run.path, shared) for run in runs]


def _metric(contrast: Contrast, name: str, outcome: Significance) -> Json:
    found, (before, after) = contrast.differences[name], contrast.values(name)
    scored = ~np.isnan(before - after)
    both = np.concatenate([before[scored], after[scored]])
    limit = found.span if found.span > 1 or (both.min() >= 0 and both.max() <= 1) else np.inf
    falling_is_good = name in contrast.after.run.summary.get("lower_is_better", ())
    gain = -found.mean if falling_is_good else found.mean
    moves = {move: int(pairs.sum()) for move, pairs in contrast.moves(name).items()}
    verdict = "too few" if outcome.detectable is None else "unclear"
    if not found.changed:
        verdict = "same"
    if outcome.significant:
        verdict = "better" if gain > 0 else "worse"
    return {
        "before": float(before[scored].mean()),
        "after": float(after[scored].mean()),
        "difference": found.mean,
        "span": found.span,
        "lower_is_better": falling_is_good,
        "low": outcome.low and max(outcome.low, -limit),
        "high": outcome.high and min(outcome.high, limit),
        "p_value": outcome.p_value,
        "adjusted_p_value": outcome.adjusted_p_value,
        "significant": outcome.significant,
        "verdict": verdict,
        "detectable": outcome.detectable,
        "pairs": int(scored.sum()),
        "records": moves if name in contrast.of_records else None,
        "scored_in_one_run": int(np.count_nonzero(np.isnan(before) != np.isnan(after))),
        "clusters": found.clusters,
    }


def _pairing(contrast: Contrast) -> Json:
    pairs = contrast.pairs
    sides = {"baseline": (contrast.before, pairs.first), "run": (contrast.after, pairs.second)}
    unpaired = {}
    for side, (table, paired) in sides.items():
        rows = np.setdiff1d(np.arange(len(table)), paired)
        unpaired[side] = {
            "records": len(rows),
            "reasons": why_unpaired(table, rows),
            "first": [line.result["id"] for line in table.lines(rows[:_UNPAIRED_NAMED])],
        }
    return {"pairs": len(pairs.first), "paired_by_id": pairs.by_id, "unpaired": unpaired}


def _changed_most(contrast: Contrast) -> list[Json]:
    chosen = contrast.by_change()[:_CHANGES_KEPT]
    changes = []
    for before, after in contrast.lines(chosen[contrast.change_sizes[chosen] > NOISE]):
        scores = [
            (name, before.result["scores"].get(name), after.result["scores"].get(name))
            for name in contrast.of_records
        ]
        scored = [(it, old, new) for it, old, new in scores if old is not None and new is not None]
        name, old, new = max(scored, key=lambda row: abs(row[2] - row[1]))
        content = content_of(after)
        changes.append(
            {
                "id": after.result["id"],
                "question": shorten(content.question or content.answer, 200),
                "metric": name,
                "before": old,
                "after": new,
            }
        )
    return changes


def _warnings(contrast: Contrast) -> list[str]:
    before, after = contrast.before.run.summary, contrast.after.run.summary
    warnings = []
    if changed := signature_changes(before["signature"], after["signature"]):
        warnings.append(
            f"The signatures differ ({shorten('; '.join(changed), 400)}), so a difference may "
            "come from the way of measuring and not from the answers."
        )
    if count := contrast.pairs.reworded:
        warnings.append(f"Pairs that share an id but ask different questions: {count:,}.")
    if alone := sorted(before["metrics"].keys() ^ after["metrics"].keys()):
        warnings.append(f"In one run only, and not compared: {', '.join(alone)}.")
    untested = [name for name in contrast.shared if name not in contrast.differences]
    if untested and len(contrast.pairs.first):
        warnings.append(f"No pair has a score in both runs for: {', '.join(untested)}.")
    fewest = min((it.clusters for it in contrast.differences.values()), default=FEW_CLUSTERS)
    if fewest < FEW_CLUSTERS:
        warnings.append(
            f"Some differences rest on only {fewest} independent cluster{'s' * (fewest > 1)} "
            f"(pictures or questions). Below {FEW_CLUSTERS} their intervals are rough."
        )
    return warnings


def signature_changes(before: Any, after: Any, name: str = "") -> list[str]:
    """A part with another `name` is another thing, whose settings are not worth listing."""
    are_parts = isinstance(before, dict) and isinstance(after, dict)
    if are_parts and before.get("name") == after.get("name"):
        return [
            change
            for key in before | after
            for change in signature_changes(
                before.get(key), after.get(key), f"{name}.{key}" if name else key
            )
        ]
    if before == after:
        return []
    return [f"{name}: {_setting(before)} → {_setting(after)}"]


def _setting(value: Any) -> str:
    if isinstance(value, dict):
        return _setting(value.get("name") or list(value))
    if isinstance(value, list):
        return shorten(", ".join(map(_setting, value)), 80) or "none"
    return "none" if value is None else shorten(str(value), 80)
