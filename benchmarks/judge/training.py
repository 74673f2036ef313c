"""Fits the judge's heads: once on everything, and once without each fold."""

import random
from dataclasses import dataclass, replace

import numpy as np
from sets import FOLDS, PHOTO_SETS, TEXT_SETS, drawn, edits, labelled, pages
from sklearn.linear_model import LogisticRegression

from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.recipes import ANY_TEXT_MODEL, ANY_VISION_MODEL
from groundsight.text.absence import states_absence


@dataclass(frozen=True)
class Shape:
    names: tuple[str, ...]
    probe: float = 0
    """How freely the hidden state's numbers may be weighted, against 1 for a named feature."""


_TEXT = (
    *("entailment", "contradiction", "covered", "covered_at_once", "pairs"),
    *("missing_name", "missing_number", "stray_number"),
)
_GLANCE = ("yes", "likelihood", "least_likely")
_SIGHT = (*_GLANCE, "counted", "count", "plural", "reversed", "opposite_yes", "opposite_likelihood")
SHAPES = {
    PHOTOGRAPHS: Shape(_SIGHT, 0.1),
    CHARTS: Shape((*_TEXT, *_GLANCE)),
    PAGES: Shape(_TEXT),
    PASSAGES: Shape(_TEXT, 0.17),
}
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


def material(data):
    """For each head, the rows that it learns from, and the weight of each class of them."""
    sugarcrepe, facts, _, spatial = photos = [labelled(data, name) for name in PHOTO_SETS]
    pictured = [row for rows in photos for row in rows]
    known = {row.group for row in pictured}
    objects = [row for row in labelled(data, "objects") if row.group in known]
    charts, scans = labelled(data, "chart-claims"), pages(data)
    wrong_charts = drawn(mismatched(charts, charts, 1), 80)
    layers = [
        replace(row, evidence=(replace(row.evidence[0], picture=None),))
        for row in pages(data, text_layer=True)
        if row.evidence[0].text
    ]
    return {
        PHOTOGRAPHS: [
            *((sugarcrepe, 500), (facts, 400), (spatial, 250), (objects, 200)),
            (mismatched(sugarcrepe + spatial, pictured, 2), 125),
        ],
        CHARTS: [(charts, 200), (scans, 100), (wrong_charts, 40)],
        PAGES: [(scans, 300), (charts, 50), (wrong_charts, 40)],
        PASSAGES: [
            *((labelled(data, name), 200) for name in TEXT_SETS),
            (layers, 100),
            (edits("added-details.txt"), 60),
        ],
    }


def examples(models, domain, weighted_rows, shape):
    """Rows of one plain claim, with the raw scores that the judge itself finds for them."""
    shapes = SHAPES | dict.fromkeys([domain] if domain != CHARTS else [CHARTS, PAGES], shape)
    asking = {key: Head(0, dict.fromkeys(each.names, 0)) for key, each in shapes.items()}
    found = []
    for rows, weight in weighted_rows:
        rows = [row for row in rows if len(row.claims) == 1 and not states_absence(row.claims[0])]
        for row, (finding,) in zip(rows, models.findings(rows, asking), strict=True):
            if (finding.domain == PHOTOGRAPHS) == (domain == PHOTOGRAPHS):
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


def fit_heads(models, data):
    """The heads by name, and the same for each fold."""
    learned = {
        domain: examples(models, domain, rows, SHAPES[domain])
        for domain, rows in material(data).items()
    }
    fitted = {domain: fit_all(each, SHAPES[domain]) for domain, each in learned.items()}
    by_fold = [{domain: heads[1][n] for domain, heads in fitted.items()} for n in range(FOLDS)]
    shipped = {domain: heads[0] for domain, heads in fitted.items()}
    shipped[ANY_TEXT_MODEL] = fit(learned[PASSAGES], Shape(_TEXT))
    shipped[ANY_VISION_MODEL] = fit(learned[CHARTS], Shape((*_TEXT, "yes")))
    return shipped, by_fold
