"""A finished run, read from its folder."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, describe

FORMAT = 1
MANIFEST = "run.json"
SUMMARY = "summary.json"
RESULTS = "results.jsonl"
RECORDS = "records.jsonl"
REPORT = "report.html"


class Run:
    """`summary` is `summary.json`; `results` and `records` are the lines of their files."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        try:
            self.summary: dict[str, Any] = json.loads((self.path / SUMMARY).read_bytes())
            version = int(self.summary["format"])
        except (FileNotFoundError, NotADirectoryError):
            unfinished = (self.path / MANIFEST).exists()
            state = "is unfinished; repeat its command" if unfinished else "is not a run folder"
            raise InputError(f"{path} {state}") from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"cannot read {Path(path) / SUMMARY}: {describe(error)}") from error
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, from a newer groundsight; upgrade")

    def __repr__(self) -> str:
        means = {name: metric["mean"] for name, metric in self.metrics.items()}
        scores = (
            f"{name}={mean if mean is None else round(mean, 3)}" for name, mean in means.items()
        )
        return f"<Run of {self.summary['records']} records: {', '.join(scores)}>"

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """Name → `mean`, `low`, `high`, `scored`, `unscored`."""
        return dict(self.summary["metrics"])

    @cached_property
    def results(self) -> list[dict[str, Any]]:
        """Every record's result, in input order. `iter_results` holds one at a time."""
        return list(self.iter_results())

    @property
    def passed(self) -> bool:
        """Whether every gate passed."""
        return all(gate["passed"] for gate in self.summary["gates"])

    def iter_results(self) -> Iterator[dict[str, Any]]:
        return self._lines(RESULTS)

    def iter_records(self) -> Iterator[dict[str, Any]]:
        """The records as they were read, one for one with the results."""
        return self._lines(RECORDS)

    def _lines(self, name: str) -> Iterator[dict[str, Any]]:
        number = 0
        try:
            with (self.path / name).open("rb") as file:
                for line in file:
                    number += 1
                    yield json.loads(line)
        except (OSError, ValueError) as error:
            raise InputError(f"{self.path / name}, line {number}: {describe(error)}") from error
