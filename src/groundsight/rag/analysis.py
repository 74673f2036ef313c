"""A run's scores by tag and by modality, each with its interval."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from groundsight.core.errors import InputError, RecordError, unknown_name
from groundsight.core.record import Record
from groundsight.run.storage.folder import Line, Run
from groundsight.stats.running import RunningMean

_LEADING = ("groundedness", "informativeness", "correctness", "faithfulness", "answer_rate")
_OF_A_MODALITY = ("utilisation", "citation_precision", "citation_recall", "groundedness")
_COUNTS = ("supplied", "cited")
_MOST_VALUES = 30
_UNTAGGED = "(none)"


@dataclass(frozen=True)
class TableRow:
    labels: Mapping[str, str]
    metrics: Mapping[str, Mapping[str, Any]]
    """Name → `mean`, `low`, `high`, `scored`."""


@dataclass(frozen=True)
class Table:
    title: str
    shown: Sequence[str]
    """The metrics to print. The rows may hold more."""
    rows: Sequence[TableRow]


class _Group:
    def __init__(self) -> None:
        self.records = 0
        self._means: dict[str, RunningMean] = defaultdict(RunningMean)
        self._scored: dict[str, int] = defaultdict(int)

    def add(self, scores: Mapping[str, float | None], cluster: str) -> None:
        self.records += 1
        for name, value in scores.items():
            if value is not None:
                self._means[name].add(value, int(cluster, 16))
                self._scored[name] += 1

    def row(self, label: str, value: str) -> TableRow:
        intervals = {name: mean.interval() for name, mean in self._means.items()}
        metrics = {
            name: {"mean": it.value, "low": it.low, "high": it.high, "scored": self._scored[name]}
            for name, it in intervals.items()
        }
        for name in metrics.keys() & _COUNTS:  # the intervals are made for shares
            metrics[name] |= {"low": None, "high": None}
        return TableRow({label: value, "records": f"{self.records:,}"}, metrics)


def analyse(run: Run, by: Sequence[str] | None, metrics: Sequence[str] | None) -> list[Table]:
    for name in metrics or ():
        if name not in run.metrics:
            raise InputError(f"--metrics: {unknown_name('metric', name, run.metrics)}")
    tags = _tags(run, by)
    groups: dict[str, dict[str, _Group]] = {tag: defaultdict(_Group) for tag in tags}
    modalities: dict[str, _Group] = defaultdict(_Group)
    for line in run.lines():
        result = line.result
        for tag in tags:
            value = result["tags"].get(tag) or _UNTAGGED
            groups[tag][value].add(result["scores"], result["cluster"])
        for modality, scores in _by_modality(line):
            modalities[modality].add(scores, result["cluster"])
    shown = metrics or leading(run.metrics)
    tables = [
        Table(f"By {tag}", shown, [it.row(tag, value) for value, it in sorted(groups[tag].items())])
        for tag in tags
    ]
    if rows := [group.row("modality", name) for name, group in sorted(modalities.items())]:
        columns = [name for name in _OF_A_MODALITY if any(name in row.metrics for row in rows)]
        tables.append(Table("By modality", [*_COUNTS, *columns[:2]], rows))
    return tables


def leading(names: Collection[str]) -> list[str]:
    return [name for name in _LEADING if name in names] or list(names)[: len(_LEADING)]


def _tags(run: Run, wanted: Sequence[str] | None) -> Sequence[str]:
    values: dict[str, set[str]] = defaultdict(set)
    for result in run.iter_results():
        for tag, value in result["tags"].items():
            values[tag].add(value)
    for tag in wanted or ():
        if tag not in values:
            hint = unknown_name("tag", tag, values) if values else "no record has tags"
            raise InputError(f"--by: {hint}")
    if wanted or "domain" in values:
        return wanted or ["domain"]
    return [tag for tag, seen in values.items() if 1 < len(seen) <= _MOST_VALUES]


def _by_modality(line: Line) -> Iterator[tuple[str, dict[str, float | None]]]:
    """For each modality that the answer was given: how much of it, and how it was used."""
    try:
        record = Record.parse(line.record)
    except RecordError:
        return
    scores, claims = line.result["scores"], line.result["claims"]
    cited = {name for claim in claims for name in claim["citations"]}
    supplied = {
        ("text", "text"): [it.id for it in record.evidence if it.text and not it.image],
        ("picture", "image"): [it.id for it in record.evidence if it.image],
    }
    for (modality, suffix), ids in supplied.items():
        if not ids or record.answer is None:
            continue
        used = len(cited.intersection(ids))
        own = {name: scores.get(f"{name}_{suffix}") for name in _OF_A_MODALITY}
        if not all(supplied.values()):
            # With one modality, `eval` gives these two under their plain names alone.
            own["utilisation"] = scores.get("utilisation")
            if used and own["citation_precision"] is None:
                own["citation_precision"] = scores.get("citation_precision")
        yield modality, {"supplied": len(ids), "cited": used, **own}
