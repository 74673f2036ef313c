"""Draws a seeded sample of the judge's reasons, to be read beside their pictures.

python benchmarks/judge/reasons.py CACHE/answers/twins-documents.held.jsonl
"""

import argparse
import random
from itertools import groupby
from pathlib import Path

import sets


def reasons_in(path):
    """Each once, though a claim may stand in both answers of a pair."""
    found = {}
    for line in sets.read_lines(path):
        record = line["record"]
        pictures = record.get("images") or [it["image"] for it in record["evidence"]]
        for claim in line["result"]["claims"]:
            if claim["verdict"] != "unchecked" and claim.get("reason"):
                key = " ".join(pictures), record["question"], claim["text"], claim["reason"]
                found[key] = claim["verdict"]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path, help="what answers.py saved")
    parser.add_argument("--count", type=int, default=50)
    options = parser.parse_args()
    found = reasons_in(options.answers)
    drawn = random.Random(0).sample(sorted(found), min(options.count, len(found)))
    print(f"{len(drawn)} of {len(found)} reasons")
    for pictures, keys in groupby(sorted(drawn), key=lambda key: key[0]):
        print(f"\n{pictures}")
        for key in keys:
            print(f"  {key[1]}\n    {found[key]}: {key[2]}\n    {key[3]}")


if __name__ == "__main__":
    main()
