"""A ranked list beside its labels, and the measures of it as plain arithmetic."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush
from typing import Self

from groundsight.core.record import Evidence, Record
from groundsight.metrics.spellings import respellings

Labels = Mapping[str, float] | Sequence[Sequence[str]]


@dataclass(frozen=True)
class Ranking:
    """Labels name *targets*: one graded id, or a group of ids of which any one will do."""

    ids: Sequence[str | None]
    """Best first. None holds the rank of an item that earns nothing, such as a repeat."""
    targets: Mapping[str, Sequence[int]]
    """The targets that each labelled id meets."""
    grades: Sequence[float]
    """Each target's grade."""
    level: float = 1
    """The lowest grade that is relevant."""
    repeated: Sequence[str] = ()

    @classmethod
    def of(cls, ids: Iterable[str], labels: Labels, level: float = 1) -> Self:
        if isinstance(labels, Mapping):
            targets = {name: [at] for at, name in enumerate(labels)}
            grades = list(labels.values())
        else:
            groups = dict.fromkeys(frozenset(group) for group in labels if group)
            targets, grades = defaultdict(list), [1.0] * len(groups)
            for at, group in enumerate(groups):
                for name in group:
                    targets[name].append(at)
        ranked: list[str | None] = list(ids)
        repeated = _blank_repeats(ranked) if len(set(ranked)) < len(ranked) else []
        return cls(ranked, dict(targets), grades, level, repeated)

    @classmethod
    def of_record(cls, record: Record, level: float = 1) -> Self:
        """Two spellings of a path are one id, and a label may name an item by its picture."""
        labels = record.relevant or {}
        labelled = list(labels) if isinstance(labels, dict) else [n for g in labels for n in g]
        wanted = set(labelled)
        bare = record.bare_ids()
        items = [] if bare else record.evidence
        ids = list(bare or (_id(item, rank, wanted) for rank, item in enumerate(items, 1)))
        pictures = [item.image for item in items]
        paths = [picture and picture.name for picture in pictures]
        known = [path for path in paths if path]
        base = next((picture.base for picture in pictures if picture), None)
        if same := respellings([*labelled, *ids, *known], known, base):
            labels = _respelled(labels, same)
            ids = [same.get(name, name) for name in ids]
        for at, path in enumerate(paths if known else ()):
            if path and ids[at] not in wanted and same.get(path, path) in wanted:
                ids[at] = same.get(path, path)
        return cls.of(ids, labels, level)

    def crediting_once(self, groups: Iterable[Sequence[int]]) -> Self:
        """Of each group of positions, only the first item with a positive grade still earns."""
        ids = list(self.ids)
        for group in groups:
            earning = [
                at
                for at in sorted(group)
                if any(self.grades[target] > 0 for target in self.targets.get(ids[at] or "", ()))
            ]
            for at in earning[1:]:
                ids[at] = None
        return replace(self, ids=ids)

    @cached_property
    def relevant_count(self) -> int:
        return sum(grade >= self.level for grade in self.grades)

    def relevant_ranks(self, k: int | None) -> list[int]:
        """The ranks, from 1, that hold a relevant id."""
        return [
            rank
            for rank, met in self._labelled(k)
            if any(self.grades[target] >= self.level for target in met)
        ]

    def ranks_by_target(self, k: int | None) -> dict[int, list[int]]:
        """For each relevant target that is met, the ranks that meet it."""
        ranks = defaultdict(list)
        for rank, met in self._labelled(k):
            for target in met:
                if self.grades[target] >= self.level:
                    ranks[target].append(rank)
        return ranks

    def recall(self, k: int | None) -> float:
        return self.mean_over_targets(1 for _ in self.ranks_by_target(k))

    def average_precision(self, k: int | None) -> float:
        newly_met = Counter(ranks[0] for ranks in self.ranks_by_target(k).values())
        return self.mean_over_targets(
            newly_met[rank] * hits / rank for hits, rank in enumerate(sorted(newly_met), 1)
        )

    def ndcg(self, k: int | None, gain: Callable[[float], float] = float) -> float:
        """An item gains the grades of the targets that it is the first to meet."""
        gains = [gain(grade) if grade > 0 else 0.0 for grade in self.grades]
        found, met_before = 0.0, set[int]()
        for rank, met in self._labelled(k):
            found += sum(gains[at] for at in met if at not in met_before) / math.log2(rank + 1)
            met_before.update(met)
        best = self._best_gains(gains, k)
        ideal = sum(value / math.log2(rank + 1) for rank, value in enumerate(best, 1))
        # Where groups overlap the ideal is greedy, and a ranking can beat it.
        return min(found / ideal, 1.0) if ideal else 0.0

    def mean_over_targets(self, values: Iterable[float]) -> float:
        """Relevant targets without a value count as 0."""
        return sum(values) / self.relevant_count if self.relevant_count else 0.0

    def _labelled(self, k: int | None) -> list[tuple[int, Sequence[int]]]:
        return [hit for hit in self._hits if hit[0] <= k] if k else self._hits

    @cached_property
    def _hits(self) -> list[tuple[int, Sequence[int]]]:
        targets = self.targets
        return [
            (rank, targets[name])
            for rank, name in enumerate(self.ids, 1)
            if name is not None and name in targets
        ]

    def _best_gains(self, gains: list[float], k: int | None) -> list[float]:
        shared = [set(met) for _, met in sorted(self.targets.items()) if len(met) > 1]
        best, unmet = [], set(range(len(gains)))
        # An id only ever meets fewer new targets, so it need be recounted only when it is on top.
        widest = sorted((-len(met), at) for at, met in enumerate(shared))
        while widest:
            width, at = heappop(widest)
            shared[at] &= unmet
            if len(shared[at]) == -width:
                best.append(sum(gains[target] for target in shared[at]))
                unmet -= shared[at]
            elif len(shared[at]) > 1:
                heappush(widest, (-len(shared[at]), at))
        return sorted([*best, *(gains[at] for at in unmet)], reverse=True)[:k]


def _id(item: Evidence, rank: int, labelled: Container[str]) -> str:
    """A bare string among the evidence is read as a passage, but may well have meant an id."""
    text = item.text
    if text and (text in labelled or text.isdigit()) and item.id == str(rank):
        return text
    return item.id


def _blank_repeats(ids: list[str | None]) -> list[str]:
    seen, repeated = set[str | None](), []
    for at, name in enumerate(ids):
        if name is not None and name in seen:
            repeated.append(name)
            ids[at] = None
        seen.add(name)
    return list(dict.fromkeys(repeated))


def _respelled(
    labels: dict[str, float] | list[list[str]], same: Mapping[str, str]
) -> dict[str, float] | list[list[str]]:
    if not isinstance(labels, dict):
        return [[same.get(name, name) for name in group] for group in labels]
    grades: dict[str, float] = {}
    for name, grade in labels.items():
        name = same.get(name, name)
        grades[name] = max(grade, grades.get(name, grade))
    return grades
