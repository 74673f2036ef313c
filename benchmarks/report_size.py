"""The size of report.html, and the time and memory that it takes, as a run grows.

python benchmarks/report_size.py [RECORDS ...]

Each run repeats a small real one under new ids, with 3,000 different photo-like pictures. The
time is set against that of only parsing the same results.jsonl.
"""

import json
import multiprocessing
import resource
import shutil
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

import groundsight
from groundsight.report.html import write_html

PICTURES = 3000
ANSWER = " ".join(f"The {it} stands beside a red wall." for it in ("dog", "cart", "tree", "lamp"))


def small_run(folder):
    random = np.random.default_rng(0)
    noise = Image.fromarray(random.integers(256, size=(60, 80, 3), dtype=np.uint8))
    picture = noise.resize((640, 480), Image.Resampling.BICUBIC)
    records = [
        {
            "question": "What is there?",
            "images": [picture],
            "answer": f"{ANSWER} I count {n} birds.",
        }
        for n in range(20)
    ]
    return groundsight.evaluate(
        records,
        judge=lambda _, text: zlib.crc32(text.encode()) % 100 / 99,
        out=folder,
        cache=False,
    )


def grow(small, folder, count):
    shutil.copytree(small.path, folder)
    preview = next((folder / "pictures").iterdir())
    for number in range(min(PICTURES, count)):
        (folder / "pictures" / f"{number:032x}.jpg").hardlink_to(preview)
    pairs = list(zip(small.results, small.iter_records(), strict=True))
    with (folder / "results.jsonl").open("w") as one, (folder / "records.jsonl").open("w") as other:
        for row in range(count):
            result, record = pairs[row % len(pairs)]
            pictures = [result["pictures"][0] | {"digest": f"{row // 20 % PICTURES:032x}"}]
            tags = {"model": f"m{row % 7}", "row": str(row)}
            new = {"id": str(row), "cluster": f"{row:x}", "pictures": pictures, "tags": tags}
            print(json.dumps(result | new), file=one)
            print(json.dumps(record), file=other)
    (folder / "summary.json").write_text(json.dumps(small.summary | {"records": count}))


def measure(folder):
    started = time.process_time()
    with (folder / "results.jsonl").open("rb") as file:
        for line in file:
            json.loads(line)
    parsed = time.process_time()
    write_html(groundsight.Run(folder))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return parsed - started, time.process_time() - parsed, peak


def main():
    print("  records  page MB  CPU s  times parsing  peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        small = small_run(Path(scratch, "small"))
        for count in map(int, sys.argv[1:] or (1_000, 100_000, 1_000_000)):
            grow(small, folder := Path(scratch, str(count)), count)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                parsing, writing, peak = pool.apply(measure, (folder,))
            size = (folder / "report.html").stat().st_size / 1e6
            print(f"{count:9,} {size:8.1f} {writing:6.1f} {writing / parsing:14.1f} {peak:8.0f}")
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
