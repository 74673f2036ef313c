"""The judge's rate, the rate corrected by 100 labels, and the true rate, on vlm-facts.

python benchmarks/judge/correction.py ../shared/data CACHE

The file's labels stand in for a person at the viewer: they are given to the first records of the
run's own random draw.
"""

from pathlib import Path

import numpy as np
import sets
import training

import groundsight
from groundsight.judges.local.findings import PHOTOGRAPHS
from groundsight.judges.local.fitted import probability
from groundsight.judges.local.recipes import FAST, recipe_for
from groundsight.run.labelling.correction import corrections
from groundsight.run.labelling.draw import Draw
from groundsight.run.labelling.labels import Labels, claim_keys
from groundsight.stats.corrected import corrected_mean
from groundsight.stats.intervals import clustered_mean

DRAWS = 2000


def held_out_judge(options):
    """The local judge's first look, with weights fitted without each claim's photograph."""
    models = sets.Models(recipe_for(None), options.cache)
    rows = sets.labelled(options.data, "vlm-facts")
    _, by_fold = training.fit_all(
        training.looks(models, options.data, training.LOOK), training.LOOK
    )
    odds = models.held_out(rows, [recipe_for(FAST).heads | {PHOTOGRAPHS: it} for it in by_fold])
    known = {(Path(r.group).name, *r.claims): each for r, each in zip(rows, odds, strict=True)}
    return lambda path, text: probability(known[Path(path).name, text])


def show(name, mean, low, high):
    print(f"| {name} | {mean:.3f} | {low:.3f} to {high:.3f} |")


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--labels", type=int, default=100)
    args = parser.parse_args()

    file = args.data / "labelled" / "vlm-facts.jsonl"
    run = groundsight.evaluate(file, metrics="faithfulness", judge=held_out_judge(args))
    draw, labels = Draw(run), Labels(run.path)
    lines = [draw.line(at) for at in range(len(draw))]
    truth = np.array([line.record["label"] for line in lines], dtype=float)
    for line in lines[: args.labels]:
        for position in claim_keys(line):
            verdict = "supported" if line.record["label"] else "unsupported"
            labels.save(line, position, verdict, drawn=True)
    corrected = corrections(run)["corrected"]["faithfulness"]

    raw, true = run.metrics["faithfulness"], clustered_mean(truth, draw.clusters)
    print(f"{len(draw)} of {run.summary['records']} records scored, in {true.clusters} clusters")
    print("\n| Faithfulness | Rate | 95% interval |\n|---|--:|---|")
    show("Raw", raw["mean"], raw["low"], raw["high"])
    name = f"Corrected ({corrected['labelled']} labels)"
    show(name, corrected["mean"], corrected["low"], corrected["high"])
    show("Those labels alone", **corrected["labels_alone"])
    show("True (all labels)", true.value, true.low, true.high)

    random, rows = np.random.default_rng(0), []
    for _ in range(DRAWS):
        drawn = random.permutation(len(truth)) < args.labels
        found = corrected_mean(draw.scores, np.where(drawn, truth, np.nan), draw.clusters).interval
        errors = abs(found.value - true.value), abs(truth[drawn].mean() - true.value)
        rows.append((found.low <= true.value <= found.high, *errors))
    covered, error, error_alone = np.mean(rows, axis=0)
    print(f"\nOver {DRAWS} other draws the interval holds the true rate in {covered:.1%}.")
    print(f"Mean error {error:.3f}; of the labels alone {error_alone:.3f}.")


if __name__ == "__main__":
    main()
