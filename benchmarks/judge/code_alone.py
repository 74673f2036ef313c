"""Measures the checks by code on held-out answers, without the entailment model.

python benchmarks/judge/code_alone.py ../shared/data CACHE tatqa tabfact:600 chartcheck:100

The number after a set keeps about that many answers or, where it has pictures, its first pictures.
"""

import argparse
import json
from pathlib import Path

import records as labelled
from answers import auc
from documents import checks_of

from groundsight.cache import Cache
from groundsight.judges.local.documents import DocumentVerifier
from groundsight.judges.local.fitted import Head, shipped
from groundsight.judges.local.pages import PageReader


def held_out(data, name, limit):
    records = labelled.load(data, name, labelled.HELD)
    if not limit or "images" not in records[0]:
        return labelled.load(data, name, labelled.HELD, limit)
    pictures = {record["id"]: record["images"][0] for record in records}
    with (data / "labelled" / f"{name}.jsonl").open(encoding="utf-8") as file:
        in_order = (pictures.get(json.loads(line)["id"]) for line in file)
        first = list(dict.fromkeys(filter(None, in_order)))[:limit]
    return [record for record in records if record["images"][0] in first]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("cache", type=Path, help="a folder for what OCR reads")
    parser.add_argument("sets", nargs="+")
    options = parser.parse_args()
    verifier = DocumentVerifier(PageReader(Cache(options.cache)), None)
    heads = {domain: Head(**numbers) for domain, numbers in shipped("documents")["code"].items()}
    unread = next(iter(heads.values())).bias

    def weakest(record):
        computed = filter(None, (verifier.compute(check) for _, check in checks_of(record)))
        return min(
            (heads[it.documents.domain](it.features, None) for it in computed), default=unread
        )

    for each in options.sets:
        name, _, limit = each.partition(":")
        records = held_out(options.data, name, int(limit) if limit else None)
        found = auc(records, [weakest(record) for record in records])
        interval = f"{found.low:.2f}–{found.high:.2f}"
        print(f"{name}: {len(records)} answers, AUC {found.value:.3f} ({interval})", flush=True)


if __name__ == "__main__":
    main()
