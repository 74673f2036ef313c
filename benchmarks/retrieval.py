"""Compares the ranking metrics with pytrec_eval on generated runs, in value and in speed.

Each side is a whole process, from its start to its end, timed in processor time. Not for Windows.

pip install pytrec_eval-terrier
python benchmarks/retrieval.py
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import groundsight

CUTOFFS = (1, 3, 10, 100)
FAMILIES = {
    "ndcg": "ndcg_cut",
    "recall": "recall",
    "precision": "P",
    "map": "map_cut",
    "hit_rate": "success",
}
MEASURES = {"map": "map", "mrr": "recip_rank"} | {
    f"{ours}@{k}": f"{theirs}_{k}" for ours, theirs in FAMILIES.items() for k in CUTOFFS
}
DEEP_MEASURES = ["ndcg@10", "recall@100", "map", "mrr"]
THEIRS = """
import json, sys, pytrec_eval
qrels, run, level, *measures = sys.argv[1:]
judged = pytrec_eval.parse_qrel(open(qrels))
evaluator = pytrec_eval.RelevanceEvaluator(judged, set(measures), int(level))
json.dump(evaluator.evaluate(pytrec_eval.parse_run(open(run))), sys.stdout)
"""


def generate(folder, queries, depths, rng):
    """Graded, negative and missing judgements, and scores with many ties."""
    qrels, run = folder / "qrels.txt", folder / "run.txt"
    with qrels.open("w") as judged, run.open("w") as ranked:
        for query in range(queries):
            depth = rng.randint(*depths)
            pool = range(2 * depth + 20)
            for at, document in enumerate(rng.sample(pool, rng.randint(1, 20))):
                grade = rng.choice([0, 0, 1, 1, 2, 3, -1 if at else 0])
                judged.write(f"q{query} 0 d{document} {grade}\n")
            for rank, document in enumerate(rng.sample(pool, depth), 1):
                ranked.write(f"q{query} Q0 d{document} {rank} {rng.randint(0, depth) / 4} tag\n")
    return qrels, run


def timed(*arguments):
    """The processor time of a Python process, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def compare(qrels, run, names, level, repeats=1):
    """Prints the median times, and returns the widest gap between two values."""
    out = run.with_name("out")
    ours = ["-m", "groundsight", "eval", "--qrels", qrels, "--run", run, "--out", out]
    ours += ["--overwrite", "--metrics", ",".join(names), "--relevance-level", level]
    theirs = ["-c", THEIRS, qrels, run, level, *(MEASURES[name] for name in names)]
    rounds = [(timed(*ours)[0], *timed(*theirs)) for _ in range(repeats)]
    our_seconds, their_seconds = (median(it[side] for it in rounds) for side in (0, 1))
    expected = json.loads(rounds[0][2])
    gaps = [
        abs(value - expected[result["id"]][MEASURES[name]])
        for result in groundsight.Run(out).iter_results()
        for name, value in result["scores"].items()
    ]
    assert len(gaps) == len(expected) * len(names)
    print(
        f"{len(expected):,} queries, level {level}: {len(gaps):,} values, gap {max(gaps):.1e};"
        f" {our_seconds:.1f} s, pytrec_eval {their_seconds:.1f} s,"
        f" {our_seconds / their_seconds:.1f} times as long"
    )
    return max(gaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=2000)
    parser.add_argument(
        "--deep-queries", type=int, nargs="+", default=[500, 2000], help="of 1,000 documents each"
    )
    parser.add_argument("--repeats", type=int, default=3, help="of each deep run")
    args, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        print("Rankings of 1 to 120 documents")
        files = generate(Path(scratch), args.queries, (1, 120), rng)
        gaps = [compare(*files, list(MEASURES), level) for level in (1, 2)]
        print("Rankings of 1,000 documents")
        for queries in args.deep_queries:
            files = generate(Path(scratch), queries, (1000, 1000), rng)
            gaps.append(compare(*files, DEEP_MEASURES, 1, args.repeats))
    raise SystemExit(max(gaps) > 1e-9)


if __name__ == "__main__":
    main()
