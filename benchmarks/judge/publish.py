"""Puts held-out figures for one kind of evidence into the package, for each run's trust panel.

python benchmarks/judge/publish.py passages CACHE/answers/ragtruth.held.jsonl "RAGTruth, ..."
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import sets
from answers import measures

from groundsight.judges.base import Accuracy
from groundsight.judges.local.fitted import shipped
from groundsight.judges.local.stamps import stamps

_RATES = ("right_failed", "wrong_passed", "decided", "right_among_decided")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("passages", "documents", "photographs"))
    parser.add_argument("file", type=Path, help="what answers.py saved of a held-out part")
    parser.add_argument("source", help="the data, and who labelled it, in a few words")
    options = parser.parse_args()
    assert ".held." in options.file.name, "only held-out figures are published"
    lines = sets.read_lines(options.file)
    found = measures(*([line[key] for line in lines] for key in ("record", "result")))
    values = {name: round(each.value or 0, 4) for name, each in found.items()}
    about = {"rows": len(lines), "source": options.source}
    rates = {name: values[name] for name in _RATES} | about
    figures = Accuracy(values["auc"], values["balanced_accuracy"], **about, answers=rates)
    signature = json.loads(options.file.with_suffix(".signature.json").read_text())["judge"]
    published = shipped("accuracy")
    published[signature["name"]][options.kind] = asdict(figures)
    published["stamps"][options.kind] = stamps(signature)[options.kind]
    sets.write("accuracy", published)


if __name__ == "__main__":
    main()
