"""The labelled sets as records, each divided into a part to develop on and a part held out."""

import hashlib
import json
import random
from collections import defaultdict
from functools import cache
from pathlib import Path

DEV, HELD = "dev", "held"
TWINS = ("twins-documents", "twins-photos")
MEASURED_ONLY = ("faithbench", "memerag")
"""Their licences forbid commercial use, so nothing is fitted to them and they are not divided."""
_SHOWN = ("id", "question", "images", "evidence", "answer")


def load(data, name, part, limit=None):
    """A set's records, in a seeded order of groups. `limit` keeps whole groups.

    `ragtruth:qa` is the records of `ragtruth` that have a tag of the value `qa`.
    """
    name, _, tag = name.partition(":")
    groups = defaultdict(list)
    for record in _read(data, name, part):
        if not tag or tag in record["tags"].values():
            groups[group_of(record)].append(record)
    records = []
    for group in random.Random(0).sample(sorted(groups), len(groups)):
        if limit is None or len(records) < limit:
            records += groups[group]
    return records


def group_of(record):
    """Records about one source stay on one side of every split."""
    pictures = record.get("images") or [record["id"]]
    return record["tags"].get("group") or Path(pictures[0]).name


def unlabelled(record):
    """All that the judge is given."""
    return {key: record[key] for key in _SHOWN if key in record}


def with_wrong_evidence(records):
    """One right answer of each group, beside the evidence of another group, and so now wrong."""
    right = list({group_of(each): each for each in records if each["label"]}.values())
    return [
        {key: value for key, value in record.items() if key not in ("images", "evidence")}
        | {key: other[key] for key in ("images", "evidence") if key in other}
        | {"label": False, "spans": [[0, len(record["answer"])]]}
        for record, other in zip(right, right[1:] + right[:1], strict=True)
        if other is not record
    ]


def _read(data, name, part):
    if name in TWINS:
        import twins

        return twins.load(name.removeprefix("twins-") + "-held-out" * (part == HELD), data)
    folder = (data / "labelled").resolve()
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        records = [_located(json.loads(line), folder) for line in file]
    return [each for each in records if name in MEASURED_ONLY or _part(each) == part]


def _part(record):
    hashed = int(hashlib.sha256(group_of(record).encode()).hexdigest(), 16)
    return HELD if hashed % 3 == 0 and group_of(record) not in _developed_on() else DEV


@cache
def _developed_on():
    """A source is no longer held out once rules were written from twins about it."""
    lines = (Path(__file__).parent / "twins" / "documents.jsonl").read_text("utf-8").splitlines()
    return {json.loads(line)["group"] for line in lines}


def _located(record, folder):
    if "images" in record:
        record["images"] = [str((folder / path).resolve()) for path in record["images"]]
    for item in record.get("evidence", []):
        if "image" in item:
            item["image"] = str((folder / item["image"]).resolve())
    return record
