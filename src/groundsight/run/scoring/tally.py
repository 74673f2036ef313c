"""Sums results up as they pass, keeping a few bytes of each."""

import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from groundsight.core.errors import InputError, RunStopped, describe
from groundsight.core.results import FORMAT, MetricSummary, RecordResult, Summary, Trust
from groundsight.core.score import Reason
from groundsight.core.strict_json import Json
from groundsight.judges.base import Judge
from groundsight.metrics.base import Aggregate
from groundsight.run.scoring.task import as_score
from groundsight.stats.intervals import (
    FEW_CLUSTERS,
    Indices,
    Interval,
    cluster_bootstrap,
    clustered_mean,
)

_ERRORS_SHOWN = 20
_BOOTSTRAP_ROWS = 4_000_000
"""Draws times records: bounds the time that one data-set metric's interval takes."""


@dataclass
class _Column:
    values: "array[float]" = field(default_factory=lambda: array("d"))
    statistics: list[Any] = field(default_factory=list)
    clusters: "array[int]" = field(default_factory=lambda: array("q"))
    reasons: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self, aggregates: Mapping[str, Aggregate] | None = None) -> None:
        self._started = time.monotonic()
        self._aggregates = aggregates or {}
        self._columns: dict[str, _Column] = defaultdict(_Column)
        self._counts: Counter[str] = Counter()
        self._verdicts: Counter[str] = Counter()
        self._decisions: Counter[str | None] = Counter()
        self._causes: Counter[str | None] = Counter()
        self._errors: list[str] = []
        self._notices: Counter[str] = Counter()
        self.domains: Counter[tuple[str | None, str | None]] = Counter()
        """How many checks each judge decided on each kind of evidence."""

    def add(self, result: RecordResult, statistics: Mapping[str, Any] | None = None) -> None:
        cluster = int(result["cluster"], 16)
        for name, value in result["scores"].items():
            column = self._columns[name]
            if statistics and name in statistics:
                column.statistics.append(statistics[name])
            elif value is None:
                column.reasons[result["unscored"][name]] += 1
                continue
            else:
                column.values.append(value)
            column.clusters.append(cluster)
        self._counts["records"] += 1
        self._decisions[result.get("verdict")] += 1
        self._causes[result.get("cause")] += 1
        self._note_errors(result["errors"])
        if details := result.get("details"):
            self._notices.update(set(filter(None, map(_notice, details.values()))))
        for claim in result["claims"]:
            self._verdicts[claim["verdict"]] += 1
            self._counts["close_calls"] += claim["close_call"]
            self._counts["dangling_citations"] += len(claim["dangling"])
        for checks in (result["checks"], *(claim["checks"] for claim in result["claims"])):
            self.domains.update(
                (check.get("judge"), check.get("domain"))
                for check in checks
                if check["verdict"] not in ("error", "unchecked")
            )

    def summary(self, kind: str, source: str, signature: Json, judge: Judge) -> Summary:
        """What every kind of run has. It has no gates yet."""
        metrics = {name: self._metric(name, column) for name, column in self._columns.items()}
        return {
            "format": FORMAT,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "kind": kind,
            "source": source,
            "sample": None,
            "cluster_by": None,
            "signature": signature,
            "records": self._counts["records"],
            "metrics": metrics,
            "verdicts": {name: self._decisions[name] for name in ("pass", "fail", "review")},
            "causes": {name: count for name, count in self._causes.most_common() if name},
            "claims": {
                "verdicts": dict(self._verdicts),
                "close_calls": self._counts["close_calls"],
                "dangling_citations": self._counts["dangling_citations"],
            },
            "errors": {"records": self._counts["errors"], "first": self._errors},
            "notices": [
                *(f"{text} (Records: {count:,}.)" for text, count in self._notices.most_common(10)),
                *(
                    f"{name}: {text}"
                    for name, it in metrics.items()
                    if (text := _notice(it.get("details")))
                ),
                *_few_clusters(metrics),
            ],
            "left_out": {},
            "gates": [],
            "trust": self._trust(judge),
            "usage": judge.usage(),
            "seconds": round(time.monotonic() - self._started, 2),
        }

    def _trust(self, judge: Judge) -> list[Trust]:
        """The judge's measured accuracy on each kind of evidence that the run met, where known."""
        known = judge.accuracy() if self.domains else {}
        return [
            {
                "judge": name,
                "domain": domain,
                "checks": count,
                "accuracy": asdict(known[domain]) if domain and domain in known else None,
            }
            for (name, domain), count in self.domains.most_common()
        ]

    def _note_errors(self, errors: list[str]) -> None:
        self._counts["errors"] += bool(errors)
        self._errors += errors[: _ERRORS_SHOWN - len(self._errors)]

    def _metric(self, name: str, column: _Column) -> MetricSummary:
        details = None
        if column.statistics:
            interval, details = self._aggregate(name, column)
        else:
            interval = clustered_mean(column.values, column.clusters)
        summary: MetricSummary = {
            "mean": interval.value,
            "low": interval.low,
            "high": interval.high,
            "scored": len(column.clusters),
            "unscored": column.reasons.total(),
            "reasons": dict(column.reasons.most_common()),
            "clusters": interval.clusters,
        }
        if details is not None:
            summary["details"] = details
        return summary

    def _aggregate(self, name: str, column: _Column) -> tuple[Interval, Any]:
        aggregate, statistics = self._aggregates[name], column.statistics

        def resampled(rows: Indices) -> float | None:
            return as_score(aggregate.combine([statistics[row] for row in rows])).value

        try:
            score = as_score(aggregate.combine(statistics))
            interval = Interval(score.value, clusters=len(set(column.clusters)))
            if aggregate.resample and score.value is not None:
                draws = min(max(_BOOTSTRAP_ROWS // len(statistics), 200), 2000)
                interval = cluster_bootstrap(resampled, column.clusters, draws)
        except (RunStopped, InputError):
            raise
        except Exception as error:
            self._note_errors([f"metric {name}: {describe(error)}"])
            column.reasons[str(Reason.METRIC_ERROR)] += len(statistics)
            del column.clusters[:]
            return Interval(None), None
        if score.value is None:
            column.reasons[str(score.reason)] += len(statistics)
            del column.clusters[:]
        return interval, score.details


def _notice(details: Any) -> str | None:
    return str(details["notice"]) if isinstance(details, dict) and "notice" in details else None


def _few_clusters(metrics: Mapping[str, MetricSummary]) -> list[str]:
    counts = [metric["clusters"] for metric in metrics.values() if metric["mean"] is not None]
    if not counts or min(counts) >= FEW_CLUSTERS:
        return []
    return [
        f"Some intervals rest on only {min(counts)} independent cluster{'s' * (min(counts) > 1)} "
        f"(pictures or questions). Below {FEW_CLUSTERS} they are rough."
    ]
