"""Chooses the attention heads that boxes are drawn from, and measures them on people's boxes.

python benchmarks/judge/regions.py ../shared/data CACHE [--write]

Run heads.py afterwards if the heads changed: they are part of what the cache is keyed on.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import sets
from accuracy import write
from sklearn.linear_model import OrthogonalMatchingPursuit

from groundsight.judges.local.recipes import recipe_for
from groundsight.judges.local.regions import box_of, log_shares
from groundsight.models.local.questions import Question

_HEADS = list(product(range(1, 25), range(15)))
_KEPT = 16


def cases(data):
    """True claims that an object is there, each with all the boxes of that object."""
    known = {row.group for name in sets.PHOTO_SETS for row in sets.labelled(data, name)}
    regions = {
        f"../{r['images'][0]}": r["image_regions"] for r in sets.read_lines(data / "boxes.jsonl")
    }
    for row in sets.labelled(data, "objects"):
        if row.label and row.kind == "object" and row.group in known:
            named = [r for r in regions[row.group] if f" {r['label']} in the image" in row.answer]
            if named:
                yield row, [region["bbox"] for region in named]


def overlap(one, other):
    sides = (
        min(one[n] + one[n + 2], other[n] + other[n + 2]) - max(one[n], other[n]) for n in (0, 1)
    )
    shared = np.prod([max(side, 0) for side in sides])
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)


def scores(box, truth):
    """Intersection over union with the nearest true box, and whether its centre is in one."""
    x, y = box[0] + box[2] / 2, box[1] + box[3] / 2
    best = max(overlap(box, each) for each in truth)
    return best, best >= 0.5, any(a <= x <= a + w and b <= y <= b + h for a, b, w, h in truth)


def inside(truth, size):
    """The share of each of the 8×8 cells that the true boxes cover."""
    mask = np.zeros((64, 64))
    for box in truth:
        x, y, width, height = np.array(box) * 64 / np.tile(size, 2)
        mask[int(y) : int(y + height) + 1, int(x) : int(x + width) + 1] = 1
    return mask.reshape(8, 8, 8, 8).mean((1, 3)).ravel()


def choose(seen):
    """A sparse regression from the heads' gaze to how much of each cell the object covers."""
    shares = np.vstack([log_shares(gaze, len(_HEADS)).T for gaze, _, _ in seen])
    covered = np.concatenate([inside(truth, size) for _, truth, size in seen])
    spread = shares.std(0) + 1e-6
    model = OrthogonalMatchingPursuit(n_nonzero_coefs=_KEPT).fit(shares / spread, covered)
    heads = np.flatnonzero(model.coef_)
    weights = (model.coef_ / spread)[heads].astype(float).round(5).tolist()
    return heads, weights, round(float(model.intercept_), 5)


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped numbers")
    options = parser.parse_args()
    recipe = recipe_for(None)
    taps = replace(recipe.taps, heads=tuple(_HEADS))
    rows, truths = zip(*cases(options.data), strict=True)
    questions = [Question(row.evidence[0].picture, row.answer) for row in rows]
    replies = sets.Models(replace(recipe, taps=taps), options.cache).vision.ask(questions)
    seen = [
        (replies[question].attention.reshape(len(_HEADS), -1), truth, question.picture.size)
        for question, truth in zip(questions, truths, strict=True)
    ]
    chosen = [
        choose([each for each, row in zip(seen, rows, strict=True) if row.fold != fold])
        for fold in range(sets.FOLDS)
    ]
    found = {"The judge's box": [], "The whole picture": [], "Its middle quarter": []}
    for row, (gaze, truth, (width, height)) in zip(rows, seen, strict=True):
        heads, weights, bias = chosen[row.fold]
        ours = box_of(gaze[heads], weights, bias, (width, height))
        middle = (width / 4, height / 4, width / 2, height / 2)
        for results, box in zip(found.values(), (ours, (0, 0, width, height), middle), strict=True):
            results.append(scores(box, truth))
    print(f"{len(rows)} claims on {len({row.group for row in rows})} photographs")
    header = ["Box", "Mean IoU", "IoU of 0.5 or more", "Centre on the object"]
    sets.table(header, [[name, *np.mean(results, 0)] for name, results in found.items()])
    if options.write:
        heads, weights, bias = choose(seen)
        write("gaze", {"heads": [_HEADS[n] for n in heads], "weights": weights, "bias": bias})


if __name__ == "__main__":
    main()
