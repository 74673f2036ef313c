"""Holds a run to its baseline, for `--baseline` and `compare --fail-on-drop` alike."""

from dataclasses import dataclass

from groundsight.core.results import GateResult
from groundsight.core.strict_json import Json
from groundsight.run.comparing.gates import LEAST_COVERAGE, gate, reaches

_LARGE_FALL = 0.2
"""Of a metric's range. Records that cannot tell such a fall from chance are too few to pass it."""


@dataclass(frozen=True)
class Coverage:
    """What became of the baseline's scores on one metric."""

    due: int
    """How many of them the run should have a score to set against."""
    kept: int
    lost: float
    """Among the records that pair, the share that lost their score less those that gained one."""
    is_significant: bool


def drop_gates(
    changes: Json, coverage: dict[str, Coverage], baseline: str, min_coverage: float | None
) -> list[GateResult]:
    """A gate for each metric in `coverage`. `changes` are the metrics of a comparison."""
    least = LEAST_COVERAGE if min_coverage is None else min_coverage
    gates = []
    for metric, found in coverage.items():
        if metric not in changes:
            message = f"{metric} has no record scored both here and in {baseline}"
            gates.append(gate("baseline", metric, False, message))
            continue
        holds, told = _change(changes[metric])
        is_covered, missing = _coverage(found, least)
        message = f"{metric} must not be significantly worse than in {baseline}; {told}{missing}"
        gates.append(gate("baseline", metric, holds and is_covered, message))
    none = f"no record is scored both here and in {baseline}"
    return gates or [gate("baseline", "", False, none)]


def _change(change: Json) -> tuple[bool, str]:
    before, after, span, verdict = (change[it] for it in ("before", "after", "span", "verdict"))
    loss = change["difference"] if change["lower_is_better"] else -change["difference"]
    told = f"it went from {before:.3f} to {after:.3f}"
    is_bounded = 0 <= before <= span and 0 <= after <= span
    is_large = is_bounded and reaches(loss, _LARGE_FALL * span)
    if loss > 0 and (verdict == "too few" or (verdict == "unclear" and is_large)):
        clusters = f"{change['clusters']} cluster{'s are' if change['clusters'] > 1 else ' is'}"
        return False, f"{told}, and {clusters} too few to call that chance"
    if change["difference"]:
        told += f" (p = {change['adjusted_p_value']:.2g})"
    if loss > 0 and verdict == "unclear":
        told += ", a fall that these records cannot tell from chance"
    return verdict != "worse", told


def _coverage(found: Coverage, least: float) -> tuple[bool, str]:
    if found.kept >= found.due:
        return True, ""
    told = f"; only {found.kept:,} of the baseline's {found.due:,} scores could be compared"
    if not reaches(found.kept / found.due, least):
        return False, f"{told}, and {least:.0%} must be"
    if found.lost > 0 and (found.is_significant or reaches(found.lost, _LARGE_FALL)):
        return False, f"{told}, as too many of the same records now have no score"
    return True, told
