"""Fits the probability of a whole answer, and where it passes and fails, for one kind of evidence.

python benchmarks/judge/thresholds.py photographs CACHE/answers/assistant-photos.dev.jsonl

It reads what `answers.py` saved of a development part, or for passages `CACHE/prose-odds.json`.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import sets
from scipy.optimize import minimize
from scipy.special import expit

from groundsight.judges.local.answers import AnswerHead, answer_features
from groundsight.judges.local.fitted import shipped
from groundsight.stats.agreement import Ratings, auc
from groundsight.stats.calibration import fit_thresholds, logit

# The shares of right answers failed and of wrong ones passed to fit to. They are below the 10% and
# 20% that are promised, since new answers are harder, most of all for rules written on these.
RATES = {"passages": (0.06, 0.15), "documents": (0.03, 0.10), "photographs": (0.06, 0.15)}


def answers_in(path):
    if path.suffix == ".json":
        return [(each["odds"], each["label"]) for each in json.loads(path.read_text())]
    assert ".dev." in path.name, "nothing is fitted to a held-out part"
    answers = []
    for line in sets.read_lines(path):
        chances = [it["probability"] for it in line["result"]["claims"]]
        if odds := [float(logit(it)) for it in chances if it is not None]:
            answers.append((odds, line["record"]["label"]))
    return answers


def fit(answers, right_failed, wrong_passed):
    rows = np.array([[1, *answer_features(odds)] for odds, _ in answers])
    labels = np.array([label for _, label in answers])

    def loss(weights):
        return (np.logaddexp(0, rows @ weights) - labels * (rows @ weights)).sum()

    # Doubt always counts against an answer, and one more claim like the others never counts for it.
    weights = minimize(
        loss,
        [0, -1, 0],
        bounds=[(None, None), (None, -0.1), (None, None)],
        constraints={"type": "ineq", "fun": lambda weights: -weights[1] - weights[2]},
    ).x
    chances = expit(rows @ weights)
    rated = Ratings(labels, chances >= 0.5, chances)
    thresholds = fit_thresholds(rated, right_failed, wrong_passed)
    print(f"{len(labels)} answers, AUC {auc(rated):.3f}")
    return AnswerHead(*(round(float(it), 4) for it in (*weights, *asdict(thresholds).values())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=RATES)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    answers = [each for path in options.files for each in answers_in(path)]
    head = fit(answers, *RATES[options.kind])
    print(head)
    sets.write("answers", shipped("answers") | {options.kind: asdict(head)})


if __name__ == "__main__":
    main()
