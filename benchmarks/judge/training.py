"""Fits heads to single claims: once on everything, and once without each fold."""

import random
from dataclasses import dataclass, replace

import numpy as np
from sets import FOLDS, PHOTO_SETS, TEXT_SETS, edits, labelled, pages
from sklearn.linear_model import LogisticRegression

from groundsight.core.check import Check
from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.passages import ExcerptVerifier
from groundsight.judges.local.recipes import FAST, recipe_for
from groundsight.text.absence import states_absence


@dataclass(frozen=True)
class Shape:
    names: tuple[str, ...]
    probe: float = 0
    """How freely the hidden state's numbers may be weighted, against 1 for a named feature."""


TEXT = Shape(
    (
        *("entailment", "contradiction", "covered", "covered_at_once", "pairs"),
        *("missing_name", "missing_number", "stray_number"),
    )
)
LOOK = Shape(
    (
        *("yes", "likelihood", "least_likely", "counted", "count", "plural"),
        *("reversed", "opposite_yes", "opposite_likelihood"),
    ),
    0.1,
)
_PULL = 0.03
"""scikit-learn's C."""


@dataclass(frozen=True)
class Example:
    features: dict[str, float]
    state: np.ndarray
    label: bool
    fold: int
    weight: float


def mismatched(rows, pictured, each):
    """True claims of `rows`, beside the wrong picture: a head must not pass them on wording."""
    rng, true = random.Random(0), [row for row in rows if row.label]
    return [
        replace(row, evidence=shown.evidence, group=shown.group, label=False)
        for shown in {row.group: row for row in pictured}.values()
        for row in rng.sample(true, each)
        if row.group != shown.group
    ]


def looks(models, data, shape):
    """What the first look at a photograph learns from."""
    sugarcrepe, facts, _, spatial = photos = [labelled(data, name) for name in PHOTO_SETS]
    pictured = [row for rows in photos for row in rows]
    known = {row.group for row in pictured}
    objects = [row for row in labelled(data, "objects") if row.group in known]
    weighted = [
        *((sugarcrepe, 500), (facts, 400), (spatial, 250), (objects, 200)),
        (mismatched(sugarcrepe + spatial, pictured, 2), 125),
    ]
    asking = recipe_for(FAST).heads | {PHOTOGRAPHS: Head(0, dict.fromkeys(shape.names, 0))}
    return _examples(weighted, lambda rows: models.findings(rows, asking), PHOTOGRAPHS)


def excerpts(models, data):
    """What the head for any entailment model learns from."""
    layers = [
        replace(row, evidence=(replace(row.evidence[0], picture=None),))
        for row in pages(data, text_layer=True)
        if row.evidence[0].text
    ]
    weighted = [
        *((labelled(data, name), 200) for name in TEXT_SETS),
        (layers, 100),
        (edits("added-details.txt"), 60),
    ]
    verifier = ExcerptVerifier(models.entailment, Head(0, {}))
    return _examples(
        weighted,
        lambda rows: verifier.verify([Check(*r.claims, r.evidence) for r in rows]),
        PASSAGES,
    )


def _examples(weighted_rows, find, domain):
    """Rows of one plain claim, with the judge's own raw scores. A weight is that of each class."""
    found = []
    for rows, weight in weighted_rows:
        rows = [row for row in rows if len(row.claims) == 1 and not states_absence(row.claims[0])]
        for row, (finding,) in zip(rows, find(rows), strict=True):
            if finding.domain == domain and finding.features:
                share = weight / sum(other.label == row.label for other in rows)
                found.append(Example(finding.features, finding.state, row.label, row.fold, share))
    return found


def fit(learned, shape):
    raw = np.array([[each.features.get(name, 0) for name in shape.names] for each in learned])
    named = len(shape.names)
    if shape.probe:
        raw = np.hstack([raw, np.array([each.state for each in learned])])
    scale = np.where(np.arange(raw.shape[1]) < named, 1, shape.probe) / (raw.std(0) + 1e-9)
    model = LogisticRegression(C=_PULL, max_iter=500).fit(
        (raw - raw.mean(0)) * scale,
        [each.label for each in learned],
        [each.weight for each in learned],
    )
    weights = (model.coef_[0] * scale).round(4)
    bias = round(float(model.intercept_[0] - weights @ raw.mean(0)), 4)
    by_name = dict(zip(shape.names, weights[:named].tolist(), strict=True))
    return Head(bias, by_name, weights[named:].tolist())


def fit_all(learned, shape):
    """The head to ship, and a head for each fold that never saw it."""
    by_fold = [fit([each for each in learned if each.fold != n], shape) for n in range(FOLDS)]
    return fit(learned, shape), by_fold
