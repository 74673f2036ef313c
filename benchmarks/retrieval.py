"""Compares the ranking metrics with pytrec_eval on generated runs, in value and in speed.

pip install pytrec_eval-terrier
python benchmarks/retrieval.py
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import pytrec_eval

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


def compare(qrels, run, names, level):
    started = time.process_time()
    with qrels.open() as judged, run.open() as ranked:
        evaluator = pytrec_eval.RelevanceEvaluator(
            pytrec_eval.parse_qrel(judged), {MEASURES[name] for name in names}, level
        )
        theirs = evaluator.evaluate(pytrec_eval.parse_run(ranked))
    between = time.process_time()
    ours = groundsight.evaluate(qrels=qrels, run=run, metrics=names, relevance_level=level)
    seconds = time.process_time() - between
    gaps = [
        abs(value - theirs[result["id"]][MEASURES[name]])
        for result in ours.iter_results()
        for name, value in result["scores"].items()
    ]
    print(
        f"{len(theirs):,} queries, level {level}: {len(gaps):,} values, gap {max(gaps):.1e};"
        f" CPU {seconds:.1f} s, pytrec_eval {between - started:.1f} s"
    )
    return max(gaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=2000)
    parser.add_argument("--deep-queries", type=int, default=500, help="of 1,000 documents each")
    args, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        files = generate(Path(scratch), args.queries, (1, 120), rng)
        gaps = [compare(*files, list(MEASURES), level) for level in (1, 2)]
        files = generate(Path(scratch), args.deep_queries, (1000, 1000), rng)
        gaps.append(compare(*files, ["ndcg@10", "recall@100", "map", "mrr"], 1))
    raise SystemExit(max(gaps) > 1e-9)


if __name__ == "__main__":
    main()
