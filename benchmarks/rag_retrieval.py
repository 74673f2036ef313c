"""Retrieval by text, by picture and fused, on questions whose relevant pages people marked.

    python benchmarks/rag_retrieval.py FOLDER [INDEX]

FOLDER holds corpus.jsonl and questions.jsonl. Only the questions with a relevant page count.
"""

import json
import sys
import tempfile
from pathlib import Path

import groundsight
from groundsight.cli import main as command

WAYS = {
    "text": ["--seek", "text"],
    "picture": ["--seek", "picture"],
    "fused (the default)": [],
}
METRICS = ("ndcg@10", "recall@10", "mrr")


def main(folder: Path, index: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        index, out = index or Path(scratch, "index"), Path(scratch, "retrieved.jsonl")
        run("index", folder / "corpus.jsonl", "--index", index)
        rows = []
        for way, flags in WAYS.items():
            questions = folder / "questions.jsonl"
            run("retrieve", questions, "--index", index, "--k", 10, "--out", out, *flags)
            records = [json.loads(line) for line in out.read_bytes().splitlines()]
            answerable = [record for record in records if record["relevant"]]
            scores = groundsight.evaluate(answerable, metrics=METRICS).metrics.values()
            cells = (f"{it['mean']:.3f} ({it['low']:.2f}–{it['high']:.2f})" for it in scores)
            rows.append(f"| {way} | {len(answerable)} | {' | '.join(cells)} |")
    print(f"| search | questions | {' | '.join(METRICS)} |", *rows, sep="\n")


def run(*arguments: object) -> None:
    if status := command(["rag", *map(str, arguments)]):
        sys.exit(status)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
