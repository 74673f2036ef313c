"""Fits the similarity judge's threshold on some photographs, and measures it on others.

python benchmarks/similarity.py ../shared/data
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.judges.similarity import RAW, build
from groundsight.settings.judging import JudgeSettings
from groundsight.stats.agreement import Ratings, auc, balanced_accuracy


def sample(folder, pictures):
    """Rows of the two sets by picture, in a seeded order, at most four of each."""
    by_picture, rng = defaultdict(list), random.Random(0)
    for name in ("sugarcrepe", "vlm-facts"):
        for row in map(json.loads, (folder / f"{name}.jsonl").read_text("utf-8").splitlines()):
            by_picture[row["images"][0]].append(row)
    chosen = rng.sample(sorted(by_picture), pictures)
    return [rng.sample(by_picture[name], min(4, len(by_picture[name]))) for name in chosen]


def judged(judge, groups, folder):
    """Verdicts on true claims, on false ones, and on true ones beside the wrong picture."""
    found = {"true": [], "false": [], "misplaced": []}
    kinds, checks = [], []
    for group, other in zip(groups, [*groups[1:], groups[0]], strict=True):
        for row in group:
            cases = {"true": row, "misplaced": other[0]} if row["label"] else {"false": row}
            for kind, shown in cases.items():
                piece = Piece("", picture=Picture(shown["images"][0], folder))
                kinds.append(kind)
                checks.append(Check(row["answer"], (piece,)))
    for at, verdict in judge.decide(checks):
        if verdict.probability is not None:
            found[kinds[at]].append(verdict)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--pictures", type=int, default=110)
    args, settings = parser.parse_args(), JudgeSettings()
    folder = args.data / "labelled"
    groups = sample(folder, args.pictures)
    with Cache(settings.cache_folder) as cache:
        judge = build(args.model, settings, cache)
        fitting, held_out = (judged(judge, groups[half::2], folder) for half in (0, 1))
    rows = [(it.details[RAW] * 2 - 1, kind == "true") for kind in fitting for it in fitting[kind]]
    curve = LogisticRegression(C=1e6, class_weight="balanced", tol=1e-8)
    curve.fit([[cosine] for cosine, _ in rows], [label for _, label in rows])
    print(f"{len(rows)} rows fit slope {curve.coef_[0, 0]:.1f} and {curve.intercept_[0]:.2f}")
    for kind in ("false", "misplaced"):
        chances = np.array([it.probability for it in (*held_out["true"], *held_out[kind])])
        labels = np.arange(len(chances)) < len(held_out["true"])
        ratings = Ratings(labels, chances >= 0.5, chances)
        print(
            f"as shipped, true against {kind} claims on other pictures ({len(chances)} rows): "
            f"AUC {auc(ratings):.2f}, balanced accuracy {balanced_accuracy(ratings):.2f}"
        )


if __name__ == "__main__":
    main()
