"""Fits the head that weighs the closer look at a photograph, on claims as assistants write them.

python benchmarks/judge/photographs.py DATA CACHE [--pictures N] [--write]

The shipped numbers are from `--pictures 20`. It reads only the part that is not held out;
answers.py measures the rest. Afterwards, give CACHE/photograph-odds.json to thresholds.py.
"""

import json
import random
import zlib
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import records
import sets
from scipy.optimize import minimize

from groundsight.judges.local.findings import PHOTOGRAPHS
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.photographs import UNDECIDED
from groundsight.judges.local.recipes import recipe_for
from groundsight.judges.local.verifiers import open_verifiers
from groundsight.text import split_claims
from groundsight.text.absence import states_absence

ANSWERS, ELSEWHERE = "answers", "wrong picture"
CAPTIONS = ("sugarcrepe", "vlm-facts", "spatial-and-count")
_CAPTIONS_A_PICTURE = {"sugarcrepe": 4, "vlm-facts": 12, "spatial-and-count": 4}
_WEIGHTS = {ANSWERS: 1.0, ELSEWHERE: 0.3, **dict.fromkeys(CAPTIONS, 1.0)}
_DETAILS = ("flat_no", "thing", "mean_thing", "colour", "number", "side", "misquoted")
_FEATURES = {"glance": 1.0, **dict.fromkeys(_DETAILS, 0.2)}
"""Most kinds of error are rare, so each weight, on a feature of spread 1, is drawn towards this."""
_PULL = 60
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


def answers(data):
    names = ("assistant-photos", "twins-photos")
    return [record for name in names for record in records.load(data.resolve(), name, records.DEV)]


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


def examples_by_picture(data):
    """Besides answers: a few short captions, and a true claim about another picture."""
    rng, labelled = random.Random(0), claims_by_picture(data)
    pictures = list(labelled)
    # Each set holds out its own pictures, so one that is free here may be held out there.
    free = {
        name: {Path(it["images"][0]) for it in records.load(data, name, records.DEV)}
        for name in CAPTIONS
    }
    for picture, other in zip(pictures, pictures[1:] + pictures[:1], strict=True):
        found = [Example(*each, ANSWERS, picture) for each in labelled[picture].items()]
        stray = next(claim for claim, label in labelled[other].items() if label)
        found.append(Example(stray, False, ELSEWHERE, picture))
        for name, count in _CAPTIONS_A_PICTURE.items():
            rows = [row for row in sets.labelled(data, name) if row.group.endswith(picture.name)]
            for row in sets.drawn(rng.sample(rows, len(rows)), count):
                is_plain = len(row.claims) == 1 and not states_absence(row.claims[0])
                if is_plain and picture in free[name]:
                    found.append(Example(row.claims[0], row.label, name, picture))
        yield found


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
        return shares @ np.logaddexp(0, -odds) + _PULL / 2 * np.sum(
            (numbers[1:] - [*_FEATURES.values()]) ** 2
        )

    # No sign of a detail being there may count against a claim.
    found = minimize(
        loss, np.zeros(1 + len(_FEATURES)), bounds=[(None, None), *[(0, None)] * len(_FEATURES)]
    )
    weights = (found.x[1:] * scale).round(4)
    true = labels & np.array([it.source == ANSWERS for it in examples])
    bias = -round(float(np.quantile(raw[true] @ weights, _FLAGGED)), 4)
    return Head(bias, dict(zip(_FEATURES, weights.tolist(), strict=True)))


def cross_validated(examples):
    heads = [fit([it for it in examples if it.fold != n]) for n in range(sets.FOLDS)]
    return np.array([heads[it.fold](it.features, None) for it in examples])


def answer_odds(data, examples, odds):
    """For thresholds.py: each answer's label, and its claims' cross-validated odds."""
    known = {(it.picture, it.claim): float(each) for it, each in zip(examples, odds, strict=True)}
    pictures = {it.picture for it in examples}
    for record in answers(data):
        if (picture := Path(record["images"][0])) in pictures:
            each = [known.get((picture, claim.statement), UNDECIDED) for claim in checked(record)]
            yield {"odds": each, "label": record["label"]}


def report(examples, odds):
    """The first look was itself fitted on the captions, which flatters both figures there."""
    lines = []
    first = np.array([it.features["glance"] for it in examples])
    labels = np.array([it.label for it in examples])
    for source in (ANSWERS, *CAPTIONS):
        at = np.array([it.source == source for it in examples])
        some = [it for it in examples if it.source == source]
        if not some:
            continue
        flagged = [float(np.mean(odds[at & (labels == label)] < 0)) for label in (True, False)]
        aucs = sets.auc(some, first[at]), sets.auc(some, odds[at])
        lines.append([source, len(some), *aucs, *flagged])
    sets.table(["", "Claims", "First look's AUC", "AUC", "True flagged", "False flagged"], lines)
    stray = odds[[it.source == ELSEWHERE for it in examples]]
    print(f"Flagged beside a wrong picture: {np.mean(stray < 0):.0%} of {len(stray)}")


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--pictures", type=int, help="use only the first so many")
    parser.add_argument("--write", action="store_true", help="replace the shipped numbers")
    options, recipe = parser.parse_args(), recipe_for(None)
    verifier = open_verifiers(sets.Models(recipe, options.cache), recipe.heads)[PHOTOGRAPHS]
    verifier = replace(verifier, detail_head=Head(1, {}))  # flags nothing, so draws no more boxes
    pictures = list(examples_by_picture(options.data))[: options.pictures]
    examples = [example for some in pictures for example in measured(verifier, some)]
    odds = cross_validated(examples)
    report(examples, odds)
    by_answer = list(answer_odds(options.data, examples, odds))
    (options.cache / "photograph-odds.json").write_text(json.dumps(by_answer))
    if options.write:
        sets.write("details", asdict(fit(examples)))


if __name__ == "__main__":
    main()
