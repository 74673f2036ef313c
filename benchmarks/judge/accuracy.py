"""Fits the local judge's heads, and measures the judge on rows that they were not fitted on.

python benchmarks/judge/accuracy.py ../shared/data CACHE [--write]
"""

from dataclasses import asdict

import baselines
import numpy as np
import relevance
import sets
import training
from sets import PHOTO_SETS, SETS, TEXT_SETS, auc, auc_with_interval, balanced_accuracy

from groundsight.judges.base import Accuracy
from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, PHOTOGRAPHS, RELEVANCE
from groundsight.judges.local.fitted import probability
from groundsight.judges.local.judge import CLOSE
from groundsight.judges.local.recipes import FAST, recipe_for
from groundsight.stats.intervals import cluster_bootstrap

SCANS, LAYERED = "pages, pictures only", "pages, with text layers"
DETAILS = "added details"
_DOMAINS = {
    PHOTOGRAPHS: (
        PHOTO_SETS,
        "SugarCrepe, FAITHSCORE, VALSE and VSR (their mean), labelled by people",
    ),
    CHARTS: (["chart-claims"], "CHOCOLATE, labelled by people"),
    PAGES: ([SCANS], "pages of MMLongBench-Doc, model-labelled"),
    PASSAGES: (TEXT_SETS, "Factcheck-GPT, WiCE and ExpertQA (their mean), labelled by people"),
}


def summary(rows, odds, names, source):
    figures = (
        round(float(np.mean([measure(rows[name], odds[name]) for name in names])), 3)
        for measure in (auc, balanced_accuracy)
    )
    return asdict(Accuracy(*figures, sum(len(rows[name]) for name in names), source))


def compare(models, rows, odds, fast):
    plain = {name: baselines.plain(models, rows[name]) for name in SETS}
    lines = [
        [
            *(name, len(rows[name]), auc(rows[name], baselines.wording_alone(rows[name]))),
            auc(rows[name], baselines.similarity(models, rows[name])),
            auc(rows[name], plain[name]),
            auc_with_interval(rows[name], odds[name]),
            balanced_accuracy(rows[name], odds[name]),
            auc(rows[name], fast[name]),
        ]
        for name in SETS
    ]
    header = ["Set", "Rows", "Wording alone", "Similarity", "Plain", "local", "Balanced accuracy"]
    sets.table([*header, "local:fast"], lines)
    for title, measure, scores in (
        ("plain AUC", auc, plain),
        ("AUC", auc, odds),
        ("fast AUC", auc, fast),
        ("balanced accuracy", balanced_accuracy, odds),
    ):
        print(f"Mean {title}: {np.mean([measure(rows[n], scores[n]) for n in SETS]):.3f}")
    pooled = [row for name in SETS for row in rows[name]]
    ours, theirs = (
        sets.ratings(pooled, [s for n in SETS for s in each[n]]) for each in (odds, plain)
    )
    set_of = np.repeat(SETS, [len(rows[name]) for name in SETS])

    def gain(some):
        parts = [some[set_of[some] == name] for name in SETS]
        return np.mean([sets.agreement.auc(ours[p]) - sets.agreement.auc(theirs[p]) for p in parts])

    found = cluster_bootstrap(gain, [row.group for row in pooled], draws=500)
    print(f"Gain: {gain(np.arange(len(pooled))):.3f} ({found.low:.3f}–{found.high:.3f})")
    close = np.array([abs(probability(each) - 0.5) < CLOSE for each in ours.probabilities])
    right = ours.labels == ours.verdicts
    print(f"Close calls: {close.mean():.0%}, right {right[close].mean():.0%} of the time;", end=" ")
    print(f"the others are right {right[~close].mean():.0%} of the time\n")


def report_pages(rows, odds):
    lines = []
    for name in (SCANS, LAYERED):
        kinds = np.array([row.kind for row in rows[name]])
        by_kind = [
            auc([row for row in rows[name] if row.kind == kind], odds[name][kinds == kind])
            for kind in ("number", "word", "meaning", "moved")
        ]
        overall = auc_with_interval(rows[name], odds[name])
        lines.append(
            [name, len(kinds), overall, balanced_accuracy(rows[name], odds[name]), *by_kind]
        )
    sets.table(
        ["", "Rows", "AUC", "Balanced accuracy", "number", "word", "meaning", "moved"], lines
    )


def measure_fast(data, folder, rows, heads_by_fold):
    """`local:fast` has a head of its own for photographs, and reads charts as it does pages."""
    models, shape = sets.Models(recipe_for(FAST), folder), training.Shape((), 0.1)
    learned = training.examples(models, PHOTOGRAPHS, training.material(data)[PHOTOGRAPHS], shape)
    head, by_fold = training.fit_all(learned, shape)
    fast = [
        heads | {PHOTOGRAPHS: own, CHARTS: heads[PAGES]}
        for heads, own in zip(heads_by_fold, by_fold, strict=True)
    ]
    seen = [name for name in rows if name not in TEXT_SETS]
    return head, {name: models.held_out(rows[name], fast) for name in seen}


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped numbers")
    options = parser.parse_args()
    models = sets.Models(recipe_for(None), options.cache)
    heads, by_fold = training.fit_heads(models, options.data)
    rows = {name: sets.labelled(options.data, name) for name in SETS}
    rows |= {
        name: sets.pages(options.data, text_layer=name == LAYERED, unseen=True)
        for name in (SCANS, LAYERED)
    }
    rows[DETAILS] = sets.edits("added-details.txt")
    odds = {name: models.held_out(each, by_fold) for name, each in rows.items()}
    heads[FAST], fast = measure_fast(options.data, options.cache, rows, by_fold)
    on_topic, paired, paired_odds = relevance.measure(models, options.data, by_fold)
    heads |= on_topic
    if options.write:
        sets.write("heads", {name: asdict(head) for name, head in heads.items()})
        figures = {
            judge: {domain: summary(rows, each, *about) for domain, about in _DOMAINS.items()}
            for judge, each in (("local", odds), ("local:fast", odds | fast))
        }
        figures["local"][RELEVANCE] = summary(paired, paired_odds, paired, relevance.SOURCE)
        sets.write("accuracy", figures)
    relevance.report(paired, paired_odds)
    report_pages(rows, odds)
    print(f"Added details: {balanced_accuracy(rows[DETAILS], odds[DETAILS]):.0%} right\n")
    compare(models, rows, odds, odds | fast)


if __name__ == "__main__":
    main()
