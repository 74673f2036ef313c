"""Measures a judge on whole answers, through `groundsight.evaluate`.

python benchmarks/judge/answers.py DATA CACHE ragtruth assistant-photos+twins-photos [--part held]
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import records as labelled
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import groundsight
from groundsight.stats import agreement
from groundsight.stats.answer_rates import FLAGGED, answer_shares, rates
from groundsight.stats.intervals import Interval, cluster_bootstrap


def judged(records, options):
    return groundsight.evaluate(
        [labelled.unlabelled(record) for record in records],
        ["faithfulness"],
        options.judge,
        cache_dir=options.cache,
    )


def chance(result):
    found = result.get("probability")
    odds = [claim["probability"] for claim in result["claims"] if claim["probability"] is not None]
    return min(odds, default=0.5) if found is None else found


def auc(records, scores):
    labels, scores = np.array([record["label"] for record in records]), np.array(scores)

    def of(rows):
        return (
            float(roc_auc_score(labels[rows], scores[rows])) if len(set(labels[rows])) > 1 else None
        )

    return cluster_bootstrap(of, [labelled.group_of(record) for record in records], draws=300)


def measures(records, results):
    """Each measure with its 95% interval, clustered by source."""
    shares = [
        answer_shares(result, record["answer"], record["label"], record.get("spans"))
        for record, result in zip(records, results, strict=True)
    ]
    groups = [labelled.group_of(record) for record in records]
    return {
        "auc": auc(records, [chance(result) for result in results]),
        "balanced_accuracy": Interval(balanced_accuracy(records, results)),
        **rates(shares, groups),
    }


def balanced_accuracy(records, results):
    """With an answer taken for right if none of its claims is flagged."""
    labels = np.array([record["label"] for record in records])
    clean = np.array([all(c["verdict"] not in FLAGGED for c in it["claims"]) for it in results])
    return agreement.balanced_accuracy(agreement.Ratings(labels, clean, clean))


def wording_alone(records, dev):
    """The AUC of a classifier that sees no evidence, and was fitted on other groups of the set."""
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    ids = {record["id"] for record in records}
    known = records + [record for record in dev if record["id"] not in ids]
    odds = cross_val_predict(
        model,
        [record["answer"] for record in known],
        [record["label"] for record in known],
        groups=[labelled.group_of(record) for record in known],
        cv=GroupKFold(5),
        method="decision_function",
    )
    return auc(records, odds[: len(records)])


def load(options, names, part, limit=None):
    return [r for name in names.split("+") for r in labelled.load(options.data, name, part, limit)]


def measure(names, options):
    records, started = load(options, names, options.part, options.limit), time.process_time()
    run = judged(records, options)
    results = run.results
    seconds = (time.process_time() - started) / len(records)
    saved = options.cache / "answers" / f"{names}.{options.part}.jsonl"
    saved.parent.mkdir(parents=True, exist_ok=True)
    pairs = zip(records, results, strict=True)
    saved.write_text("".join(json.dumps({"record": a, "result": b}) + "\n" for a, b in pairs))
    saved.with_suffix(".signature.json").write_text(json.dumps(run.summary["signature"]))
    found = measures(records, results)
    if options.controls:
        found["auc_without_evidence"] = wording_alone(records, load(options, names, labelled.DEV))
    if options.controls and (misled := labelled.with_wrong_evidence(records)[: options.controls]):
        passed = measures(misled, judged(misled, options).results)["wrong_passed"]
        found["passed_on_wrong_evidence"] = passed
    print(f"\n{names}, {options.part}: {len(records)} answers, {seconds:.1f} processor s each")
    for name, each in found.items():
        if each.value is not None:
            interval = "" if each.low is None else f" ({each.low:.2f}–{each.high:.2f})"
            print(f"  {name:34}{each.value:.3f}{interval}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("cache", type=Path, help="for the models' answers, and each set's results")
    parser.add_argument("sets", nargs="+", help="NAME, NAME:TAG for a part, or NAME+NAME together")
    parser.add_argument("--part", choices=(labelled.DEV, labelled.HELD), default=labelled.DEV)
    parser.add_argument("--limit", type=int, help="about this many answers of each set")
    parser.add_argument("--judge", default="local")
    parser.add_argument(
        "--controls",
        type=int,
        metavar="N",
        help="also score the wording alone, and judge N right answers on another's evidence",
    )
    options = parser.parse_args()
    for names in options.sets:
        measure(names, options)


if __name__ == "__main__":
    main()
