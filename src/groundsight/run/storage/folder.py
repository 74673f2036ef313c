"""A finished run, read from its folder."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, takewhile, zip_longest
from pathlib import Path
from typing import Any, BinaryIO, cast

from groundsight.core.errors import InputError, describe
from groundsight.core.results import FORMAT, MetricSummary, RecordResult, Summary
from groundsight.run.storage.shapes import result_problem, summary_problem

MANIFEST = "run.json"
SUMMARY = "summary.json"
RESULTS = "results.jsonl"
RECORDS = "records.jsonl"
REPORT = "report.html"
LABELS = "labels.jsonl"
Place = tuple[int, int]
"""Where a record's lines start in `results.jsonl` and `records.jsonl`, in bytes."""


class Line:
    """A record and its result, each parsed on first use: a scan pays for what it reads."""

    def __init__(self, folder: Path, place: Place, raw_result: bytes, raw_record: bytes) -> None:
        self._folder = folder
        self.place = place
        self.raw_result = raw_result
        self.raw_record = raw_record

    @cached_property
    def result(self) -> RecordResult:
        result = self._parse(RESULTS, self.place[0], self.raw_result)
        if problem := result_problem(result):
            raise self._damaged(RESULTS, self.place[0], problem)
        return cast(RecordResult, result)

    @cached_property
    def record(self) -> dict[str, Any]:
        return self._parse(RECORDS, self.place[1], self.raw_record)

    def _parse(self, name: str, start: int, raw: bytes) -> dict[str, Any]:
        try:
            value = json.loads(raw.decode())
        except ValueError as error:
            raise self._damaged(name, start, describe(error)) from error
        if not isinstance(value, dict):
            raise self._damaged(name, start, "it is not an object")
        return value

    def _damaged(self, name: str, start: int, problem: str) -> InputError:
        with (self._folder / name).open("rb") as file:
            number = sum(1 for _ in takewhile(lambda end: end <= start, accumulate(map(len, file))))
        return InputError(f"{self._folder / name}, line {number + 1}: {problem}")


class Run:
    """`summary` is `summary.json`; `results` and `records` are the lines of their files."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        try:
            self.summary: Summary = json.loads((self.path / SUMMARY).read_bytes())
            version = int(self.summary["format"])
        except (FileNotFoundError, NotADirectoryError):
            unfinished = (self.path / MANIFEST).exists()
            state = "is unfinished; repeat its command" if unfinished else "is not a run folder"
            raise InputError(f"{path} {state}") from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"cannot read {Path(path) / SUMMARY}: {describe(error)}") from error
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, from a newer groundsight; upgrade")
        if problem := summary_problem(self.summary):
            raise InputError(f"cannot read {Path(path) / SUMMARY}: {problem}")

    def __repr__(self) -> str:
        means = {name: metric["mean"] for name, metric in self.metrics.items()}
        scores = (
            f"{name}={mean if mean is None else round(mean, 3)}" for name, mean in means.items()
        )
        return f"<Run of {self.summary['records']} records: {', '.join(scores)}>"

    @property
    def metrics(self) -> dict[str, MetricSummary]:
        """Name → `mean`, `low`, `high`, `scored`, `unscored`."""
        return dict(self.summary["metrics"])

    @cached_property
    def results(self) -> list[RecordResult]:
        """Every record's result, in input order. `iter_results` holds one at a time."""
        return list(self.iter_results())

    @property
    def passed(self) -> bool:
        """Whether every gate passed."""
        return all(gate["passed"] for gate in self.summary["gates"])

    def iter_results(self) -> Iterator[RecordResult]:
        return (line.result for line in self.lines())

    def iter_records(self) -> Iterator[dict[str, Any]]:
        """The records as they were read, one for one with the results."""
        return (line.record for line in self.lines())

    def lines(self) -> Iterator[Line]:
        """Every record with its result, in input order."""
        result_at = record_at = count = 0
        with self._opened() as files:
            for result, record in zip_longest(*files):
                is_whole = all(raw and raw.endswith(b"\n") for raw in (result, record))
                if not is_whole and count >= self.summary["records"]:
                    break  # a server that records its checks is ahead of its summary
                if result is None or record is None:
                    short = RESULTS if result is None else RECORDS
                    raise InputError(f"{self.path / short} is cut short; repeat the run's command")
                yield Line(self.path, (result_at, record_at), result, record)
                result_at, record_at = result_at + len(result), record_at + len(record)
                count += 1
        if count < self.summary["records"]:
            raise InputError(
                f"{self.path / RESULTS} has {count:,} lines for the run's "
                f"{self.summary['records']:,} records; repeat the run's command"
            )

    def lines_at(self, places: Iterable[Place]) -> Iterator[Line]:
        with self._opened() as (results, records):
            for place in places:
                results.seek(place[0])
                records.seek(place[1])
                yield Line(self.path, place, results.readline(), records.readline())

    @contextmanager
    def _opened(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        try:
            with (self.path / RESULTS).open("rb") as one, (self.path / RECORDS).open("rb") as other:
                yield one, other
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from error


def inputs_of(run: Run) -> list[Path]:
    """The files that it was made from, as far as it knows. Nothing may be written over them."""
    source = Path(run.summary["source"])
    try:
        listed = json.loads((run.path / MANIFEST).read_bytes())["inputs"]
        return [source, *(run.path / name for name in listed)]
    except (OSError, ValueError, KeyError, TypeError):  # the first release listed none
        return [source, run.path / source.name]


def verify(run: Run) -> None:
    """Reads it all, and raises `InputError` if any of it is damaged or gone."""
    for line in run.lines():
        _ = line.result, line.record


def mean_of(metric: str, summary: Summary) -> float | None:
    """None if the run lacks the metric, or scored no record on it."""
    found = summary["metrics"].get(metric)
    return found["mean"] if found else None


def span_of(metric: str, summary: Summary) -> int:
    """The top of a metric's usual range. Only an audit's score is in points."""
    return 100 if metric == "score" and summary["kind"] == "audit" else 1
