"""What a query found and missed, counted as its scores count it."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from groundsight.core.record import Record
from groundsight.core.results import Summary
from groundsight.metrics.ranking import Ranking
from groundsight.run.storage.folder import Line

FINDING_METRICS = ("recall", "hit_rate", "ndcg", "precision", "map", "mrr")


@dataclass(frozen=True)
class Retrieval:
    cut_off: int | None
    """The k of the run's scores; None if they count the whole ranking."""
    found: list[tuple[str, int]]
    """The relevant ids, or groups of alternatives, within the cut-off, each with its rank."""
    missed: list[tuple[str, int | None]]
    """The others. The rank is None for one that was never retrieved."""
    relevant_ranks: list[int]

    @property
    def sentence(self) -> str:
        where = f"in the top {self.cut_off:,}" if self.cut_off else "retrieved"
        return f"{len(self.found):,} of {len(self.found) + len(self.missed):,} relevant {where}"


def retrieval_of(line: Line, summary: Summary) -> Retrieval | None:
    """None unless the record has a ranking, and marks something as relevant."""
    fields = {name: line.record.get(name) for name in ("relevant", "evidence")}
    if not has_relevant(line, summary) or fields["evidence"] is None:
        return None
    try:
        record = Record.model_validate(fields, context={"base": Path(summary["source"]).parent})
    except ValidationError:
        return None
    ranking = Ranking.of_record(record, _level(summary))
    names = defaultdict(list)
    for name, targets in ranking.targets.items():
        for target in targets:
            if ranking.grades[target] >= ranking.level:
                names[target].append(name)
    ranks = {target: met[0] for target, met in ranking.ranks_by_target(None).items()}
    label = {target: " or ".join(sorted(group)) for target, group in names.items()}
    ranked = sorted(((label[it], rank) for it, rank in ranks.items()), key=lambda it: it[1])
    cut_off = _cut_off(summary)
    found = [it for it in ranked if cut_off is None or it[1] <= cut_off]
    never = [(name, None) for target, name in label.items() if target not in ranks]
    return Retrieval(cut_off, found, [*ranked[len(found) :], *never], ranking.relevant_ranks(None))


def has_relevant(line: Line, summary: Summary) -> bool:
    """Without the cost of reading the ranking."""
    given = line.record.get("relevant")
    if isinstance(given, dict):
        level, grades = _level(summary), given.values()
        return any(not isinstance(it, int | float) or it >= level for it in grades)
    return given not in (None, "", [])


def _level(summary: Summary) -> float:
    return float(summary["signature"].get("settings", {}).get("relevance_level", 1))


def _cut_off(summary: Summary) -> int | None:
    """The largest of the first kind of metric that the run has."""
    parts = [name.partition("@") for name in summary["metrics"]]
    for wanted in FINDING_METRICS:
        if cuts := [k for name, _, k in parts if name == wanted]:
            return max(map(int, cuts)) if all(map(str.isdecimal, cuts)) else None
    return None
