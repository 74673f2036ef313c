"""Fits the head that weighs the closer look at a photograph, on claims as assistants write them.

python benchmarks/judge/photographs.py DATA CACHE [--write]

It fits only to the part that is not held out; answers.py measures the rest. It also cross-validates
both looks together on the sets of captions. Afterwards, give CACHE/photograph-odds.json to
thresholds.py.
"""

import json
import zlib
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import records
import sets
import training
from heads import report_captions
from scipy.optimize import minimize

from groundsight.judges.local.findings import PHOTOGRAPHS
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.photographs import UNDECIDED
from groundsight.judges.local.recipes import DETAILS, recipe_for
from groundsight.judges.local.verifiers import open_verifiers
from groundsight.text import split_claims
from groundsight.text.absence import states_absence

ANSWERS, ELSEWHERE = "answers", "wrong picture"
CAPTIONS = ("sugarcrepe", "vlm-facts", "spatial-and-count")
_WEIGHTS = {ANSWERS: 1, ELSEWHERE: 0.3, "sugarcrepe": 0.3, "vlm-facts": 0.3, "spatial-and-count": 1}
_FEATURES = ("glance", "flat_no", "clause", "thing", "colour", "number", "side", "misquoted")
_PRIOR, _PULL = 0.3, 20
"""Most kinds of error are rare, so each weight, on a feature of spread 1, is drawn to the prior."""
_FLAGGED = 0.13
"""The share of the true claims in answers that fall below 0."""


@dataclass(frozen=True)
class Example:
    claim: str
    label: bool
    source: str
    picture: Path
    features: dict | None = None

    @property
    def fold(self):
        return zlib.crc32(self.picture.name.encode()) % sets.FOLDS


def answers(data, part=records.DEV):
    names = ("assistant-photos", "twins-photos")
    return [record for name in names for record in records.load(data.resolve(), name, part)]


def checked(record):
    return [claim for claim in split_claims(record["answer"]) if not claim.unchecked]


def claims_by_picture(data):
    """A claim of a wrong answer is false if it holds a marked word and no right answer makes it."""
    found = defaultdict(dict)
    for record in answers(data):
        labels = found[Path(record["images"][0])]
        for claim in checked(record):
            if states_absence(claim.statement):
                continue
            if record["label"]:
                labels[claim.statement] = True
            elif any(start < claim.end and claim.start < end for start, end in record["spans"]):
                labels.setdefault(claim.statement, False)
    return found


def examples_of(data):
    """Besides answers: short captions, and for each picture a true claim about another."""
    labelled = claims_by_picture(data)
    pictures = list(labelled)
    for picture, other in zip(pictures, pictures[1:] + pictures[:1], strict=True):
        yield from (Example(*each, ANSWERS, picture) for each in labelled[picture].items())
        stray = next(claim for claim, label in labelled[other].items() if label)
        yield Example(stray, False, ELSEWHERE, picture)
    held = {Path(record["images"][0]).name for record in answers(data, records.HELD)}
    for name in CAPTIONS:
        shown = (
            it for part in (records.DEV, records.HELD) for it in records.load(data, name, part)
        )
        paths = {path.name: path for it in shown for path in [Path(it["images"][0])]}
        for row in sets.labelled(data, name):
            if len(row.claims) == 1 and not states_absence(row.claims[0]) and row.group not in held:
                yield Example(row.claims[0], row.label, name, paths[row.group])


def measured(verifier, examples):
    """Remarks with nothing to look for never reach the head, and so are left out."""
    looks = [(it.claim, 0, sets.picture(it.picture).picture) for it in examples]
    found = zip(examples, verifier.weigh(looks), strict=True)
    return [replace(it, features=f.features) for it, f in found if f.features]


def fit(examples):
    raw = np.array([[it.features.get(name, 0) for name in _FEATURES] for it in examples])
    labels, scale = np.array([it.label for it in examples]), 1 / (raw.std(0) + 1e-9)
    shares, scaled = np.array([_WEIGHTS[it.source] for it in examples]), (raw - raw.mean(0)) * scale

    def loss(numbers):
        odds = (scaled @ numbers[1:] + numbers[0]) * np.where(labels, 1, -1)
        return shares @ np.logaddexp(0, -odds) + _PULL / 2 * np.sum((numbers[1:] - _PRIOR) ** 2)

    # No sign of a detail being there may count against a claim.
    found = minimize(
        loss, np.zeros(1 + len(_FEATURES)), bounds=[(None, None), *[(0, None)] * len(_FEATURES)]
    )
    weights = (found.x[1:] * scale).round(4)
    true = labels & np.array([it.source == ANSWERS for it in examples])
    bias = -round(float(np.quantile(raw[true] @ weights, _FLAGGED)), 4)
    return Head(bias, dict(zip(_FEATURES, weights.tolist(), strict=True)))


def answer_odds(data, examples, odds):
    """For thresholds.py: each answer's label, and its claims' cross-validated odds."""
    known = {(it.picture, it.claim): float(each) for it, each in zip(examples, odds, strict=True)}
    pictures = {it.picture for it in examples}
    for record in answers(data):
        if (picture := Path(record["images"][0])) in pictures:
            each = [known.get((picture, claim.statement), UNDECIDED) for claim in checked(record)]
            yield {"odds": each, "label": record["label"]}


def report(examples, odds):
    labels = np.array([it.label for it in examples])
    at = np.array([it.source == ANSWERS for it in examples])
    some = [it for it in examples if it.source == ANSWERS]
    first = [it.features["glance"] for it in some]
    flagged = [float(np.mean(odds[at & (labels == label)] < 0)) for label in (True, False)]
    sets.table(
        ["Claims of answers", "First look's AUC", "AUC", "True flagged", "False flagged"],
        [[len(some), sets.auc(some, first), sets.auc(some, odds[at]), *flagged]],
    )
    stray = odds[[it.source == ELSEWHERE for it in examples]]
    print(f"Flagged beside a wrong picture: {np.mean(stray < 0):.0%} of {len(stray)}\n")


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped numbers")
    options, recipe = parser.parse_args(), recipe_for(None)
    models, data = sets.Models(recipe, options.cache), options.data.resolve()
    # The shipped first look has seen the captions, so each fold gets one that has not.
    _, glances = training.fit_all(training.looks(models, data, training.LOOK), training.LOOK)
    verifier = open_verifiers(models, recipe.heads)[PHOTOGRAPHS]
    verifier = replace(verifier, detail_head=Head(1, {}))  # flags nothing, so draws no more boxes
    unmeasured, examples = list(examples_of(data)), []
    for fold, head in enumerate(glances):
        members = [it for it in unmeasured if it.fold == fold]
        examples += measured(replace(verifier, glance_head=head), members)
    heads = [fit([it for it in examples if it.fold != n]) for n in range(sets.FOLDS)]
    odds = np.array([heads[it.fold](it.features, None) for it in examples])
    report(examples, odds)
    by_answer = list(answer_odds(data, examples, odds))
    (options.cache / "photograph-odds.json").write_text(json.dumps(by_answer))
    if options.write:
        sets.write("details", asdict(fit(examples)))
    both = zip(glances, heads, strict=True)
    report_captions(models, data, [recipe.heads | {PHOTOGRAPHS: a, DETAILS: b} for a, b in both])


if __name__ == "__main__":
    main()
