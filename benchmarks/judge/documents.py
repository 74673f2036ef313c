"""Fits the heads that weigh claims about tables, charts and pages, on the sets' dev parts.

python benchmarks/judge/documents.py ../shared/data CACHE
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import records as labelled
from scipy.optimize import minimize
from scipy.special import expit

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.core.record import Evidence
from groundsight.judges.local.documents import (
    DocumentVerifier,
    code_odds,
    final_features,
    is_settled,
)
from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.pages import PageReader
from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.hub import TEXT_MODEL
from groundsight.text import split_claims

REALISTIC = "assistant"
# For each set: how many answers code checks, how many of those the entailment model also reads,
# and the weight of one claim. Realistic answers are few and matter most.
SETS = {
    "assistant-documents": (None, None, 3),
    "twins-documents": (None, None, 3),
    "receipts": (170, 0, 1),
    "chart-claims": (None, 0, 1),
    "chartcheck": (None, 900, 0.5),
    "tatqa": (400, 0, 0.7),
    "tabfact": (600, 0, 0.7),
}
DOMAINS = (PASSAGES, PAGES, CHARTS)
FLAGGED = 0.08
"""The share of true, realistic claims that fall below odds of 0. On new ones it is far higher."""
# Where the fit starts, and what it is pulled back to where the data say little.
_FINAL_PRIOR = {"code": 1.0, "entailment": 0.7, "contradiction": -0.3}


@dataclass(frozen=True)
class Example:
    set: str
    group: str
    label: bool
    domain: str
    features: dict[str, float]
    overlap: dict[str, float]
    is_proven: bool
    inference: object = None

    @property
    def family(self):
        """Each has its own share of false claims, and so its own bias."""
        return REALISTIC if self.set.endswith("-documents") else self.set


def checks_of(record):
    """Each claim that is checked, with its check."""
    items = [*record.get("evidence", []), *({"image": it} for it in record.get("images", []))]
    pieces = tuple(
        Piece(str(n), it.get("text"), Picture(it["image"]) if "image" in it else None)
        for n, it in enumerate(items)
    )
    cited = [Evidence(id=it["id"], text="-") for it in record.get("evidence", [])]
    return [
        (claim, Check(claim.statement, pieces, record.get("question"), lead_in=claim.lead_in))
        for claim in split_claims(record["answer"], record.get("question"), cited)
        if not claim.unchecked
    ]


def examples(name, data, verifier, entailment):
    """Claims of right answers, and those of wrong answers that hold the error."""
    checked, read, _ = SETS[name]
    found = {}
    for n, record in enumerate(labelled.load(data, name, labelled.DEV, checked)):
        for claim, check in checks_of(record):
            spans = record.get("spans") or [(claim.start, claim.end)]
            holds_error = any(start < claim.end and end > claim.start for start, end in spans)
            if (record["label"] or holds_error) and (computed := verifier.compute(check)):
                found[computed] = record, (read is None or n < read) and not computed.is_proven
    inferences = entailment.infer(it.pair for it, (_, is_read) in found.items() if is_read)
    return [
        Example(
            *(name, labelled.group_of(record), record["label"], it.documents.domain),
            *(_fair(name, it.features), it.overlap, it.is_proven, inferences.get(it.pair)),
        )
        for it, (record, _) in found.items()
    ]


def _fair(name, features):
    """ChartCheck's writers saw each chart's caption, so their true claims name what it lacks."""
    unfair = ("name fails", "addition fails", "year fails") if name == "chartcheck" else ()
    return {key: value for key, value in features.items() if key not in unfair}


def regress(learned, features, prior, pull):
    """Weights that all domains share, plus a smaller part for each, and a bias for each family."""
    names = sorted({*prior, *(name for each in features for name in each)})
    families = sorted({each.family for each in learned})
    raw = np.array([[each.get(name, 0) for name in names] for each in features])
    domain = np.array([DOMAINS.index(each.domain) for each in learned])
    family = np.array([families.index(each.family) for each in learned])
    labels = np.array([each.label for each in learned])
    weight = np.array([SETS[each.set][2] for each in learned])
    start = np.array([prior.get(name, 0.0) for name in names])
    size = len(DOMAINS) * len(names)

    def loss(flat):
        weights, biases = flat[:size].reshape(len(DOMAINS), -1), flat[size:]
        odds = (raw * weights[domain]).sum(1) + biases[family]
        error, shared = weight * (expit(odds) - labels), weights.mean(0)
        value = weight @ (np.logaddexp(0, odds) - labels * odds)
        value += pull * (((shared - start) ** 2).sum() + 3 * ((weights - shared) ** 2).sum()) / 2
        slopes = np.array([error[domain == d] @ raw[domain == d] for d in range(len(DOMAINS))])
        slopes += pull * ((shared - start) / len(DOMAINS) + 3 * (weights - shared))
        return value, np.r_[slopes.ravel(), np.bincount(family, error, len(families))]

    # A check that fails never speaks for a claim, nor one that holds against it.
    bounds = [
        (None, 0) if it.endswith(("fails", "contradiction", "disproven")) else (0, None)
        for it in names
    ]
    flat = minimize(
        loss,
        np.r_[np.tile(start, len(DOMAINS)), np.zeros(len(families))],
        jac=True,
        bounds=bounds * len(DOMAINS) + [(None, None)] * len(families),
    ).x
    bias = round(float(flat[size + families.index(REALISTIC)]), 3)
    by_domain = zip(DOMAINS, flat[:size].reshape(len(DOMAINS), -1).round(3).tolist(), strict=True)
    return {it: Head(bias, dict(zip(names, weights, strict=True))) for it, weights in by_domain}


def final_inputs(example, code):
    """None for a claim that needs the entailment model and was not put to it."""
    odds = code_odds(code[example.domain], example.features)
    if is_settled(odds, example.features, example.is_proven):
        return final_features(odds, example.overlap, None)
    return example.inference and final_features(odds, example.overlap, example.inference)


def fit(learned):
    counts = Counter(name for each in learned for name in each.features)
    prior = {name: -1.0 if name.endswith("fails") else 0.3 for name in counts}
    prior |= dict.fromkeys(("miscomputed fails", "not computed fails", "item fails"), -2.5)
    prior["far off fails"] = -2.5
    prior |= dict.fromkeys(("equation fails", "direction fails", "unit fails", "code fails"), -3.5)
    code = regress(learned, [each.features for each in learned], prior, 1.5)
    is_read = {each.set for each in learned if each.inference}
    inputs = [(it, final_inputs(it, code)) for it in learned if it.set in is_read]
    usable = [
        (it, found) for it, found in inputs if found and (it.inference or it.family == REALISTIC)
    ]
    final = regress(*zip(*usable, strict=True), _FINAL_PRIOR, 3)
    true = [
        final[it.domain](found, None) for it, found in usable if it.label and it.family == REALISTIC
    ]
    shift = float(np.quantile(true, FLAGGED))
    return code, {it: Head(round(head.bias - shift, 3), head.weights) for it, head in final.items()}


def write(code, final):
    heads = {
        step: {it: {"bias": head.bias, "weights": head.weights} for it, head in fitted.items()}
        for step, fitted in (("code", code), ("final", final))
    }
    target = Path(str(files("groundsight.judges.local") / "documents.json"))
    target.write_text(json.dumps(heads, indent=1) + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("cache", type=Path, help="a folder for OCR and the model's answers")
    options = parser.parse_args()
    cache = Cache(options.cache)
    entailment = EntailmentModel(TEXT_MODEL, None, cache)
    verifier = DocumentVerifier(PageReader(cache), entailment)
    write(*fit([it for name in SETS for it in examples(name, options.data, verifier, entailment)]))


if __name__ == "__main__":
    main()
