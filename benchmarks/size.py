"""How time and memory grow with the number of records, beside ir-measures for retrieval.

    pip install ir-measures
    python benchmarks/size.py --sizes 20000 200000 1000000

Each figure is of a whole process, in CPU seconds, since other work disturbs those least.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

RETRIEVAL = "ndcg@10,recall@10,map,mrr"
IR_MEASURES = """
import ir_measures
from ir_measures import AP, R, RR, nDCG
qrels, run = ir_measures.read_trec_qrels("qrels.txt"), ir_measures.read_trec_run("run.txt")
print(ir_measures.calc_aggregate([nDCG@10, R@10, AP, RR], qrels, run)[nDCG@10])
"""


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    variables = os.environ | {"GROUNDSIGHT_CACHE_DIR": str(folder / "cache")}
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=variables, stdout=output, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def evaluation(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "groundsight", "eval", *arguments, "--out", "run", "--overwrite"]


def write_rankings(folder: Path, count: int) -> None:
    """Ten documents a query, three of fifty relevant; as records, and as TREC files."""
    draw = random.Random(0)
    with (
        (folder / "rankings.jsonl").open("w") as records,
        (folder / "qrels.txt").open("w") as qrels,
        (folder / "run.txt").open("w") as run,
    ):
        for query in range(count):
            found, relevant = (
                [f"d{query + n}" for n in draw.sample(range(50), k)] for k in (10, 3)
            )
            evidence = [{"id": name} for name in found]
            print(
                json.dumps({"id": f"q{query}", "evidence": evidence, "relevant": relevant}),
                file=records,
            )
            qrels.writelines(f"q{query} 0 {name} 1\n" for name in relevant)
            run.writelines(f"q{query} Q0 {it} {n} {10 - n} a\n" for n, it in enumerate(found))


def write_answers(folder: Path, count: int) -> None:
    """Two claims a record, one of them its own, on 100 pictures."""
    (folder / "by_length.py").write_text("def score(path, text):\n    return len(text) % 10 / 10\n")
    for shade in range(100):
        Image.new("RGB", (64, 64), (shade, 0, 0)).save(folder / f"{shade}.png")
    with (folder / "answers.jsonl").open("w") as records:
        for number in range(count):
            answer = f"The shelf holds {number} red boxes. A lamp stands beside the shelf."
            print(json.dumps({"image": f"{number % 100}.png", "answer": answer}), file=records)


def show(name: str, count: int, seconds: float, megabytes: float) -> None:
    print(
        f"| {name} | {count:,} | {seconds:.1f} | {count / seconds:,.0f} | {megabytes:.0f} |",
        flush=True,
    )


def retrieval(folder: Path, count: int) -> None:
    write_rankings(folder, count)
    show("retrieval", count, *measure(evaluation("rankings.jsonl", "--metrics", RETRIEVAL), folder))
    show("ir-measures", count, *measure([sys.executable, "-c", IR_MEASURES], folder))
    ours = json.loads((folder / "run/summary.json").read_text())["metrics"]["ndcg@10"]["mean"]
    if abs(ours - float((folder / "output.txt").read_text())) > 1e-9:
        raise SystemExit("the two disagree on nDCG@10")


def verdicts(folder: Path, count: int) -> None:
    write_answers(folder, count)
    command = evaluation("answers.jsonl", "--judge", "python:by_length:score")
    show("new verdicts, free judge", count, *measure(command, folder))
    show("cached verdicts", count, *measure(command, folder))


def main() -> None:
    parts = {"retrieval": retrieval, "verdicts": verdicts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--parts", choices=parts, nargs="+", default=list(parts))
    args = parser.parse_args()
    print("| Run | Records | CPU seconds | Records a second | Peak MB |\n|---|--:|--:|--:|--:|")
    for part in args.parts:
        for count in args.sizes:
            with tempfile.TemporaryDirectory() as folder:
                parts[part](Path(folder), count)


if __name__ == "__main__":
    main()
