"""Fits and measures `context_relevance`, and measures the leading cause of a failed answer.

python benchmarks/judge/context.py DATA CACHE relevance [--write]
python benchmarks/judge/context.py DATA CACHE causes
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

import groundsight
from groundsight.cache import Cache
from groundsight.core.check import Piece
from groundsight.core.picture import Picture
from groundsight.judges.local import context
from groundsight.models.embeddings import open_embedder
from groundsight.models.ocr import Ocr
from groundsight.settings.calls import CallSettings


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def questions_with_pages(data):
    """Each answerable question, with its right pages and one other page of the same document."""
    pages, rng = {it["id"]: it for it in lines(data / "pages/corpus.jsonl")}, random.Random(0)
    for page in pages.values():
        page["image"] = str(data / "pages" / page["image"])
    for record in lines(data / "pages/questions.jsonl"):
        if right := [pages[name] for name in record["relevant"]]:
            same = [it for it in pages.values() if it["title"] == right[0]["title"]]
            yield record, right, rng.choice([it for it in same if it not in right])


def pairs(data):
    """Rows of kind, group, question and item. The kinds `page` and `passage` are relevant."""
    found, rng = list(questions_with_pages(data)), random.Random(0)
    for record, right, other in found:
        foreign = rng.choice([it[2] for it in found if it[2]["title"] != other["title"]])
        items = {"page": right[0], "same document": other, "other document": foreign}
        yield from ((kind, other["title"], record["question"], it) for kind, it in items.items())
    cited = [
        (record["question"], texts[0])
        for record in lines(data / "answers/expertqa.jsonl")
        if (texts := [it for it in record["evidence"] if it.get("text")])
    ]
    for question, item in cited:
        foreign = rng.choice([it for asked, it in cited if asked != question])
        yield "passage", question, question, item
        yield "other passage", question, question, foreign


def relevance(options):
    rows, features = list(pairs(options.data)), []
    with Cache(options.cache) as cache, open_embedder("local", CallSettings(), cache) as embedder:
        ocr = Ocr(cache)
        for _, _, question, item in rows:
            picture = Picture(item["image"]) if "image" in item else None
            text = context.text_of(Piece("", item["text"], picture), ocr)
            features.append(context.closeness(question, text, embedder)[0])
    kinds = np.array([row[0] for row in rows])
    labels = np.isin(kinds, ("page", "passage"))
    table = [list(it.values()) for it in features]
    model = LogisticRegression(C=10, class_weight="balanced")
    groups = [row[1] for row in rows]
    odds = cross_val_predict(
        model, table, labels, groups=groups, cv=GroupKFold(5), method="decision_function"
    )
    for good, bad in (
        ("passage", "other passage"),
        ("page", "other document"),
        ("page", "same document"),
    ):
        both = np.isin(kinds, (good, bad))
        print(
            f"{good} against {bad}: {both.sum()} rows, "
            f"AUC {roc_auc_score(labels[both], odds[both]):.3f}, called relevant "
            f"{(odds[kinds == good] > 0).mean():.0%} and {(odds[kinds == bad] > 0).mean():.0%}"
        )
    if options.write:
        model.fit(table, labels)
        weights = dict(zip(features[0], model.coef_[0].round(4).tolist(), strict=True))
        head = {"bias": round(float(model.intercept_[0]), 4), "weights": weights}
        Path(context.__file__).with_suffix(".json").write_text(json.dumps(head) + "\n")


def causes(options):
    """Every answer is wrong: the reference with its first number changed, or else a refusal."""
    records = []
    for record, right, other in questions_with_pages(options.data):
        reference = record["references"][0]
        wrong = re.sub(r"\d+", lambda it: str(2 * int(it[0]) + 7), reference, count=1)
        asked = {"question": record["question"], "references": record["references"]}
        asked["answer"] = "I don't know." if wrong == reference else wrong
        for given, pages in (("given", right[:3]), ("withheld", [other])):
            evidence = [{name: page[name] for name in ("id", "text", "image")} for page in pages]
            records.append(asked | {"evidence": evidence, "tags": {"page": given}})
    run = groundsight.evaluate(records, ["faithfulness", "correctness"], cache_dir=options.cache)
    for given in ("given", "withheld"):
        found = Counter(it["cause"] for it in run.results if it["tags"]["page"] == given)
        print(f"The right page {given}, {found.total()} answers: {dict(found.most_common())}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("what", choices=("relevance", "causes"))
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    options = parser.parse_args()
    {"relevance": relevance, "causes": causes}[options.what](options)
