"""How well charts are read, on drawn charts whose values are known.

    python -m benchmarks.chart_reading CACHE [--first 1000] [--count 140]

The reader was developed on the seeds below 1000.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.documents.pictures import read_picture
from groundsight.models.ocr import Ocr
from tests.support.drawn_charts import KINDS, draw, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--first", type=int, default=1000)
    parser.add_argument("--count", type=int, default=140)
    arguments = parser.parse_args()
    ocr, counts = Ocr(Cache(arguments.cache)), defaultdict(Counter)
    for seed in range(arguments.first, arguments.first + arguments.count):
        file, kind, truth = draw(seed)
        found = Counter(outcomes(read_picture(Picture(file), ocr), truth))
        for name in (kind, "all"):
            counts[name] += found + Counter(charts=1, whole=found["right"] == len(truth))
    print("| Kind | Charts | Wholly right | Values | Right | Wrong | Unread |\n" + "|---" * 7 + "|")
    for kind in (*KINDS, "all"):
        count = counts[kind]
        values = [count[outcome] for outcome in ("right", "wrong", "unread")]
        shares = " | ".join(f"{value / max(1, sum(values)):.1%}" for value in values)
        print(f"| {kind} | {count['charts']} | {count['whole']} | {sum(values)} | {shares} |")


if __name__ == "__main__":
    main()
