"""The leading scores by tag and by the modality of the evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from groundsight.core.results import RecordResult
from groundsight.core.strict_json import Json
from groundsight.stats.intervals import Interval
from groundsight.stats.running import RunningMean

MOST_TAGS = 8
MOST_VALUES = 40


@dataclass(frozen=True)
class Group:
    name: str
    records: int
    intervals: list[Interval]
    """One for each metric of the breakdown."""


class _Sums:
    def __init__(self) -> None:
        self.records = 0
        self.means: dict[str, RunningMean] = defaultdict(RunningMean)


class Breakdown:
    def __init__(self, metrics: Sequence[str]) -> None:
        self.metrics = metrics
        self.uncharted: set[str] = set()
        """Some of the tags that have too many values, or came after too many others."""
        self._modalities: dict[str, _Sums] = defaultdict(_Sums)
        self._tags: dict[str, dict[str, _Sums]] = {}

    def add(self, result: RecordResult, scores: Json, modality: str | None) -> None:
        groups = [self._group(tag, value) for tag, value in result["tags"].items()]
        if modality:
            groups.append(self._modalities[modality])
        cluster = int(result["cluster"], 16)
        for group in filter(None, groups):
            group.records += 1
            for name in self.metrics:
                if (value := scores.get(name)) is not None:
                    group.means[name].add(value, cluster)

    @property
    def by_modality(self) -> list[Group]:
        return self._worst_first(self._modalities)

    @property
    def by_tag(self) -> dict[str, list[Group]]:
        return {tag: self._worst_first(sums) for tag, sums in self._tags.items() if len(sums) > 1}

    def _group(self, tag: str, value: str) -> _Sums | None:
        if tag in self.uncharted:
            return None
        values = self._tags.setdefault(tag, defaultdict(_Sums))
        group = values[value]
        if len(values) <= MOST_VALUES and len(self._tags) <= MOST_TAGS:
            return group
        del self._tags[tag]
        if len(self.uncharted) < 100:
            self.uncharted.add(tag)
        return None

    def _worst_first(self, groups: dict[str, _Sums]) -> list[Group]:
        rows = [
            Group(name, sums.records, [sums.means[metric].interval() for metric in self.metrics])
            for name, sums in groups.items()
        ]
        return sorted(
            rows, key=lambda row: ([(it.value is None, it.value) for it in row.intervals], row.name)
        )


def modality_of(result: RecordResult) -> str | None:
    """What the record's claims were checked against."""
    checks = (check for claim in result["claims"] for check in claim["checks"])
    evidence = next((c["evidence"] for c in checks if c["purpose"] == "faithfulness"), None)
    pictures = {picture["id"] for picture in result["pictures"]}
    if not evidence:
        return "pictures" if pictures and evidence is None else None
    others = set(evidence) - pictures
    present = {
        "pictures": pictures.intersection(evidence),
        "passages": others - {"annotations"},
        "object labels": "annotations" in others,
    }
    return " and ".join(name for name, there in present.items() if there)
