"""Pairs of answers, one right and one with a single error, as labelled records."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Part = Literal["documents", "photos", "documents-held-out", "photos-held-out"]
Record = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    right: str
    wrong: str
    after: str = ""
    """The text just before `right`, where `right` alone occurs more than once."""

    def start(self, answer: str) -> int:
        sought = self.after + self.right
        found = answer.find(sought)
        assert found >= 0, f"{sought!r} is not in the answer"
        assert found == answer.rfind(sought), f"{sought!r} is in the answer more than once"
        assert self.wrong not in ("", self.right), f"{sought!r} is not replaced by other words"
        return found + len(self.after)


def load(part: Part, data: Path) -> list[Record]:
    """Two records for each pair of `part`, the right one first, with pictures under `data`."""
    lines = Path(__file__).with_name(f"{part}.jsonl").read_text(encoding="utf-8").splitlines()
    return [record for line in lines for record in _records(json.loads(line), data)]


def _records(pair: Record, data: Path) -> Iterator[Record]:
    paths = [data / picture for picture in pair["pictures"]]
    shared: Record = {
        "question": pair["question"],
        "tags": {"pair": pair["id"], **{key: pair[key] for key in ("group", "evidence", "error")}},
    }
    if pair["evidence"] == "photo":
        shared["images"] = [str(path) for path in paths]
    else:
        shared["evidence"] = [{"id": path.stem, "image": str(path)} for path in paths]
    right = pair["answer"]
    wrong, spans = _edited(right, [Edit(**edit) for edit in pair["edits"]])
    yield {"id": f"{pair['id']}-right", **shared, "answer": right, "label": True, "spans": []}
    yield {
        "id": f"{pair['id']}-wrong",
        **shared,
        "answer": wrong,
        "label": False,
        "spans": spans,
        "truth": pair["truth"],
    }


def _edited(answer: str, edits: list[Edit]) -> tuple[str, list[list[int]]]:
    """The wrong answer, and where its wrong characters are."""
    assert edits, "a pair needs an edit"
    wrong, spans, copied = "", [], 0
    for edit in edits:
        start = edit.start(answer)
        assert start >= copied, f"{edit.right!r} overlaps or precedes the edit before it"
        wrong += answer[copied:start] + edit.wrong
        spans.append([len(wrong) - len(edit.wrong), len(wrong)])
        copied = start + len(edit.right)
    return wrong + answer[copied:], spans
