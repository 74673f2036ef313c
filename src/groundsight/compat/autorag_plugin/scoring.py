"""Scores AutoRAG-Research's rows, with side files for what those rows do not carry."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from groundsight.api import evaluate
from groundsight.core.errors import InputError, shorten
from groundsight.core.strict_json import digest
from groundsight.metrics import diversity
from groundsight.metrics.catalogue import Metric, find_metrics
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Row, Source
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.files import read_settings_file
from groundsight.settings.loading import load_settings

_NO_FILE = Source("AutoRAG-Research", lambda: iter(()))
log = logging.getLogger(__name__)


@dataclass
class _Scorer(ABC):
    metric: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    """Any flag of `groundsight eval`, by its Python name."""

    def __post_init__(self) -> None:
        # The host logs an error in a batch and reports success, so all that can fail does so now.
        self.settings = dict(self.settings)
        _ = self._metric, self._source

    def get_metric_func(self) -> Callable[[Sequence[Any]], list[float | None]]:
        return self.score

    def get_metric_name(self) -> str:
        """The host reuses stored scores by name, so other parameters must give another name."""
        deciding = {name: it for name, it in self._parameters().items() if it}
        suffix = f"_{digest(repr(sorted(deciding.items())))[:8]}" if deciding else ""
        return f"groundsight_{self._metric.name}{suffix}"

    def get_compute_granularity(self) -> Literal["query", "dataset"]:
        return "dataset" if self._metric.traits.aggregate else "query"

    def score(self, metric_inputs: Sequence[Any]) -> list[float | None]:
        """None for a row that has no score. A metric of the data set repeats its value."""
        rows = [self._row(item) for item in metric_inputs]
        if all(row.error for row in rows):
            _warn([f"{row.place}: {row.error}" for row in rows])
            return [None] * len(rows)
        source = replace(self._source, rows=rows.__iter__)
        run, name = evaluate(source, [self._metric], **self._settings()), self._metric.name
        _warn(run.summary["errors"]["first"])
        if self._metric.traits.aggregate:
            return [run.metrics[name]["mean"]] * len(rows)
        return [result["scores"][name] for result in run.iter_results()]

    @cached_property
    def _metric(self) -> Metric:
        settings = load_settings(EvalSettings, self._settings())
        # The files in the working directory's configs/ are the host's.
        [metric] = find_metrics([self.metric], settings.k, Path(__file__).parent).values()
        return metric

    @property
    @abstractmethod
    def _source(self) -> Source:
        """The side file, from whose folder relative paths start."""

    def _settings(self) -> dict[str, Any]:
        return self.settings

    def _parameters(self) -> dict[str, Any]:
        """All that decides the scores."""
        return {name: it for name, it in self._settings().items() if not name.endswith("key")}

    @abstractmethod
    def _row(self, item: Any) -> Row: ...


@dataclass
class RankingScorer(_Scorer):
    pictures: str | None = None
    """A JSON or YAML file that maps ids, such as `image_chunk_7`, to files."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._sees_pictures and not self._files:
            raise InputError(f"{self.metric} needs `pictures`: a file that maps ids to pictures")

    @property
    def _sees_pictures(self) -> bool:
        compares = self._metric.function.__module__ == diversity.__name__
        return compares or self._metric.traits.sees_pictures

    @cached_property
    def _files(self) -> dict[str, Any]:
        return read_settings_file(Path(self.pictures)) if self.pictures else {}

    @cached_property
    def _source(self) -> Source:
        return (
            replace(_NO_FILE, base=Path(self.pictures or "").absolute().parent)
            if self._files
            else _NO_FILE
        )

    def _parameters(self) -> dict[str, Any]:
        return super()._parameters() | {"pictures": self.pictures}

    def _row(self, item: Any) -> Row:
        ids = list(item.retrieved_ids or ())
        groups = [list(group) for group in item.retrieval_gt or () if group]
        relevant: Any = groups
        if all(len(group) == 1 for group in groups):
            relevant = {name: (item.relevance_scores or {}).get(name, 1) for [name] in groups}
        evidence = [{"id": name, "image": self._files.get(name)} for name in ids]
        row = Row(
            f"ranking {shorten(', '.join(ids), 40)}", {"evidence": evidence, "relevant": relevant}
        )
        unmapped = [name for name in ids if name.startswith("image_") and name not in self._files]
        if unmapped and self._sees_pictures:
            return replace(row, error=f"{self.pictures} has no picture for {unmapped[0]}")
        return row


@dataclass
class AnswerScorer(_Scorer):
    judge: str | None = None
    records: str | None = None
    """A file of records that adds `images`, `evidence` or `facts` to the row of each `question`."""

    @cached_property
    def _source(self) -> Source:
        if not self.records:
            return _NO_FILE
        source = open_source(self.records, load_settings(EvalSettings, self._settings()))
        self._by_question = _by_question(source)
        return source

    def _settings(self) -> dict[str, Any]:
        return {"judge": self.judge} | self.settings if self.judge else self.settings

    def _parameters(self) -> dict[str, Any]:
        return super()._parameters() | {"records": self.records}

    def _row(self, item: Any) -> Row:
        place, truth = f"query {shorten(item.query or '', 40)!r}", list(item.generation_gt or ())
        added = self._by_question.get((item.query or "").strip()) if self.records else {}
        if added is None:
            return Row(place, None, f"{self.records} has no record with this question")
        # Trust-Align reads the gold answers as claims that all count, not as alternatives.
        facts = truth if self._metric.traits.source == "Trust-Align" else []
        evidence = [{"text": text} for text in item.retrieved_contents or ()]
        given = {"references": truth, "facts": facts, "evidence": evidence}
        return Row(
            place, given | added | {"question": item.query, "answer": item.generated_texts or ""}
        )


def _by_question(source: Source) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for entry in source.entries():
        if entry.record is None:
            raise InputError(str(entry.error))
        question = (entry.record.question or "").strip()
        if not question or question in found:
            raise InputError(f"{entry.row.place}: each record needs a `question` of its own")
        found[question] = entry.row.data
    return found


def _warn(errors: Sequence[str]) -> None:
    for error in errors[:20]:
        log.warning("groundsight could not score %s", error)
