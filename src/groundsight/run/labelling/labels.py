"""People's verdicts on claims, in a run folder's `labels.jsonl`.

A label is tied to what the person saw, not to an id or a row. The file only grows, and no run
writes to it, so a label counts again in any run that holds the same content.

There are two kinds, and neither ever replaces the other. A *drawn* label is given blind, in the
random sample. A *picked* one corrects a verdict that someone chose to look at.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from groundsight.core import strict_json
from groundsight.core.errors import InputError
from groundsight.core.results import (
    ClaimResult,
    RecordResult,
)
from groundsight.core.strict_json import Json
from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import LABELS, Line, Run

FORMAT = 1
VERDICTS = ("supported", "partial", "unsupported", "contradicted", "unchecked")


@dataclass(frozen=True, slots=True)
class Label:
    verdict: str
    drawn: bool
    """Whether it was given in the random draw, and not on a record that someone picked."""


@dataclass(frozen=True, slots=True)
class LabelledClaim:
    result: RecordResult
    claim: ClaimResult
    """As in `results.jsonl`, with the judge's `verdict` and `probability`."""
    label: Label


def content_key(line: Line) -> str:
    content = content_of(line)
    items = [
        (it.text, it.title, it.digest or it.source) for it in content.images + content.evidence
    ]
    annotations = [line.record.get(name) for name in ("detected_objects", "image_regions")]
    return strict_json.digest(content.question, content.answer, items, annotations)


def claim_keys(line: Line) -> dict[int, str]:
    """By position, for each claim that was put to the judge."""
    content = content_key(line)
    return {
        position: strict_json.digest(content, claim["start"], claim["end"], claim["text"])
        for position, claim in enumerate(line.result["claims"])
        if claim["verdict"] != "unchecked"
    }


class Labels:
    def __init__(self, run_folder: Path) -> None:
        self._path = run_folder / LABELS
        self._verdicts: dict[bool, dict[str, str]] = {True: {}, False: {}}
        self.drawn, self.picked = self._verdicts[True], self._verdicts[False]
        """Verdicts by their claim's key."""
        self.unreadable = 0
        """Lines that are damaged or from a newer version. They stay in the file."""
        try:
            lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        except OSError as error:
            raise InputError(f"cannot read {self._path}: {error.strerror}") from error
        for text in filter(bytes.strip, lines):
            try:
                self._apply(json.loads(text))
            except (ValueError, KeyError, TypeError):
                self.unreadable += 1

    def save(self, line: Line, position: int, verdict: str | None, *, drawn: bool) -> None:
        """On disk when this returns. A verdict of None takes back the label of that kind."""
        entry = {
            "key": claim_keys(line)[position],
            "id": line.result["id"],
            "claim": line.result["claims"][position]["text"],
            "verdict": verdict,
            "drawn": drawn,
        }
        self._write([entry])

    def adopt(self, source: Path) -> int:
        """Takes the labels of another run folder for claims that have none here; says how many."""
        if not (source / LABELS).is_file():
            raise InputError(f"{source} has no {LABELS}")
        new = [
            {"key": key, "verdict": verdict, "drawn": drawn}
            for drawn, verdicts in Labels(source)._verdicts.items()
            for key, verdict in verdicts.items()
            if key not in self._verdicts[drawn]
        ]
        self._write(new)
        return len(new)

    def _write(self, entries: list[Json]) -> None:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        entries = [{"format": FORMAT, **it, "apart": True, "created": created} for it in entries]
        for entry in entries:
            self._apply(entry)
        try:
            self._append("".join(f"{strict_json.dumps(entry)}\n" for entry in entries).encode())
        except OSError as error:
            raise InputError(f"cannot write to {self._path}: {error.strerror}") from error

    def _append(self, text: bytes) -> None:
        if self._path.is_symlink():
            raise InputError(f"{self._path} is a link; labels are only written to a plain file")
        with self._path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + text)
            file.flush()
            os.fsync(file.fileno())

    def _apply(self, entry: Json) -> None:
        if entry["format"] > FORMAT or entry["verdict"] not in (*VERDICTS, None):
            raise ValueError("not a label of this format")
        key, own_kind = entry["key"], self._verdicts[entry["drawn"] is True]
        # A line without `apart` is from a release in which a claim had one label of either kind.
        for replaced in [own_kind] if entry.get("apart") else self._verdicts.values():
            replaced.pop(key, None)
        if entry["verdict"] is not None:
            own_kind[key] = entry["verdict"]


def labelled_claims(run: Run) -> Iterator[LabelledClaim]:
    """Each claim that has a verdict from both a person and the judge, on unchanged content.

    Of a claim with both kinds of label, the picked one is the person's second thought.
    """
    labels = Labels(run.path)
    for line in run.lines() if labels.drawn or labels.picked else ():
        for position, key in claim_keys(line).items():
            claim = line.result["claims"][position]
            verdict = labels.picked.get(key) or labels.drawn.get(key)
            if verdict and verdict != "unchecked" and claim["verdict"] != "error":
                yield LabelledClaim(line.result, claim, Label(verdict, key not in labels.picked))
