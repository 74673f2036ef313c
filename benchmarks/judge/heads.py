"""Fits and cross-validates the heads that learn from single claims.

python benchmarks/judge/heads.py DATA CACHE [--write]

They are the first look at a photograph, relevance, and the head for any entailment model.
"""

from dataclasses import asdict

import relevance
import sets
import training

from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.recipes import FAST, recipe_for


def first_look(argument, shape, options):
    """The head, and one for each fold. It prints how those do on the folds that they never saw."""
    models = sets.Models(recipe_for(argument), options.cache)
    head, by_fold = training.fit_all(training.looks(models, options.data, shape), shape)
    by_fold = [recipe_for(FAST).heads | {PHOTOGRAPHS: each} for each in by_fold]
    print(f"The first look of {recipe_for(argument).name}:")
    report_captions(models, options.data, by_fold)
    return head, by_fold


def report_captions(models, data, heads_by_fold):
    lines = []
    for name in sets.PHOTO_SETS:
        rows = sets.labelled(data, name)
        odds = models.held_out(rows, heads_by_fold)
        found = sets.auc_with_interval(rows, odds), sets.balanced_accuracy(rows, odds)
        lines.append([name, len(rows), *found])
    sets.table(["Set", "Rows", "AUC", "Balanced accuracy"], lines)


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped numbers")
    options = parser.parse_args()
    heads = {}
    heads[PHOTOGRAPHS], by_fold = first_look(None, training.LOOK, options)
    heads[FAST], _ = first_look(FAST, training.Shape((), training.LOOK.probe), options)
    models = sets.Models(recipe_for(None), options.cache)
    heads[PASSAGES] = training.fit(training.excerpts(models, options.data), training.TEXT)
    on_topic, paired, odds = relevance.measure(models, options.data, by_fold)
    relevance.report(paired, odds)
    if options.write:
        sets.write("heads", {name: asdict(head) for name, head in (heads | on_topic).items()})


if __name__ == "__main__":
    main()
