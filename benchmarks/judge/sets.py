"""The labelled sets as the judge sees them, and what the scripts beside this one share."""

import argparse
import json
import random
import re
import zlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.judges.local import verifiers
from groundsight.judges.local.support import Support
from groundsight.models.embeddings import open_embedder
from groundsight.settings.calls import CallSettings
from groundsight.stats import agreement
from groundsight.stats.intervals import cluster_bootstrap
from groundsight.text import split_claims

PHOTO_SETS = ("sugarcrepe", "vlm-facts", "vlm-answers", "spatial-and-count")
TEXT_SETS = ("factcheck", "wice", "expertqa")
FOLDS = 5
# How many true and false rows are drawn from the two largest sets, to bound the running time.
_DRAWN = {"factcheck": (270, 330), "expertqa": (190, 190)}


@dataclass(frozen=True)
class Row:
    answer: str
    claims: tuple[str, ...]
    evidence: tuple[Piece, ...]
    label: bool
    group: str
    """Rows that share a picture, or a claim, stay in one fold."""
    kind: str = ""
    question: str | None = None

    @property
    def fold(self):
        return zlib.crc32(self.group.encode()) % FOLDS


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("cache", type=Path, help="a folder for the models' answers")
    return parser


class Models(verifiers.Models):
    """The judge's own machinery, to be run with any heads."""

    def __init__(self, recipe, folder):
        self.cache = Cache(folder)
        super().__init__(recipe, None, self.cache)
        self.embedder = open_embedder("local", CallSettings(), self.cache)

    def findings(self, rows, heads):
        """For each row, a finding a claim."""
        support = Support(verifiers.open_verifiers(self, heads).values())
        found = iter(support.find([Check(it, row.evidence) for row in rows for it in row.claims]))
        return [[next(found) for _ in row.claims] for row in rows]

    def held_out(self, rows, heads_by_fold):
        """Each row's lowest log-odds, from heads that were fitted without its fold."""
        odds = np.zeros(len(rows))
        for fold, heads in enumerate(heads_by_fold):
            members = [n for n, row in enumerate(rows) if row.fold == fold]
            found = self.findings([rows[n] for n in members], heads)
            odds[members] = [min(finding.odds for finding in each) for each in found]
        return odds


def read_lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@cache
def picture(path):
    return Piece(path.name, picture=Picture(path))


@cache
def labelled(data, name):
    """A set's rows, without the few in which the product finds nothing to check."""
    records = read_lines(data / "labelled" / f"{name}.jsonl")
    if name in _DRAWN:
        random.Random(0).shuffle(records)
        true, false = ([r for r in records if r["label"] is label] for label in (True, False))
        records = true[: _DRAWN[name][0]] + false[: _DRAWN[name][1]]
    rows = []
    for record in records:
        images = record.get("images", [])
        evidence = [picture((data / "labelled" / path).resolve()) for path in images] + [
            Piece(item["id"], item["text"], title=item.get("title"))
            for item in record.get("evidence", [])
        ]
        answer = record["answer"]
        claims = tuple(claim.statement for claim in split_claims(answer) if not claim.unchecked)
        group, kind = Path(images[0]).name if images else answer, record["tags"].get("kind", "")
        rows.append(Row(answer, claims, tuple(evidence), record["label"], group, kind))
    return [row for row in rows if row.claims]


def pages(data, *, text_layer=False, unseen=False):
    """True and altered claims about pages, given as pictures or with what text layer they have."""
    corpus = {page["id"]: page for page in read_lines(data / "pages" / "corpus.jsonl")}
    rows = []
    for page, kind, claim, label in _altered(f"{'unseen-' * unseen}page-claims.txt"):
        piece = picture(data / "pages" / corpus[page]["image"])
        piece = replace(piece, text=corpus[page]["text"] or None) if text_layer else piece
        rows.append(Row(claim, (claim,), (piece,), label, page, kind))
    return rows


def edits(name):
    """Claims that a short passage supports, and the same with one detail changed or added."""
    return [
        Row(claim, (claim,), (Piece("1", passage),), label, passage)
        for passage, claim, label in _altered(name)
    ]


def _altered(name):
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            *fields, template = line.split(" | ")
            for label, choice in ((True, r"\1"), (False, r"\2")):
                yield *fields, re.sub(r"\{([^/}]*)/([^}]*)\}", choice, template), label


def drawn(rows, count):
    """A seeded sample, half of it true."""
    shuffled = random.Random(0).sample(rows, len(rows))
    halves = ([row for row in shuffled if row.label is label] for label in (True, False))
    return [row for half in halves for row in half[: count // 2]]


def ratings(rows, odds):
    odds = np.asarray(odds, dtype=float)
    return agreement.Ratings(np.array([row.label for row in rows]), odds >= 0, odds)


def auc(rows, odds):
    return agreement.auc(ratings(rows, odds))


def balanced_accuracy(rows, odds):
    return agreement.balanced_accuracy(ratings(rows, odds))


def auc_with_interval(rows, odds):
    rated = ratings(rows, odds)
    groups = [row.group for row in rows]
    found = cluster_bootstrap(lambda some: agreement.auc(rated[some]), groups, draws=1000)
    return f"{agreement.auc(rated):.3f} ({found.low:.2f}–{found.high:.2f})"


def write(name, value):
    """Replaces one of the files of numbers that the package ships."""
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items())
    path = files("groundsight.judges.local") / f"{name}.json"
    path.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def table(header, lines):
    for cells in (header, ["---"] * len(header), *lines):
        shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(shown)} |")
    print()
