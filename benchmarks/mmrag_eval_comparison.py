"""Runs mmrag-eval and groundsight side by side: do they agree, and how fast is diversity?

    pip install --no-deps mmrag-eval==0.1.0 imagehash PyWavelets
    python benchmarks/mmrag_eval_comparison.py ../shared/data

Each timing is the CPU time of a new process, from start to exit.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import zlib
from contextlib import chdir
from pathlib import Path

import mmrag_eval
from PIL import Image

from groundsight.compat import mmrag_eval as compat

SCORE_EACH = """
import json
from {package}.metrics import diversity
for paths in json.load(open("retrieved.json")):
    diversity.score(paths{threshold})
"""


def write_inputs(photos, files, queries):
    rng, names = random.Random(0), [f"{number}.jpg" for number in range(files)]
    for name, photo in zip(names, sorted(photos.iterdir()), strict=False):
        with Image.open(photo) as image:
            image.convert("RGB").resize((640, 480)).save(name, quality=85)
    lists = [rng.sample(names, 10) for _ in range(queries)]
    Path("retrieved.json").write_text(json.dumps(lists))
    Path("records.jsonl").write_text("".join(json.dumps({"evidence": it}) + "\n" for it in lists))
    return lists


def agreement(lists):
    """Clean input: no repeated ids, k as long as the list, and the sample's picture retrieved."""
    rng, samples, answers = random.Random(1), [], []
    lists = [list(paths) for paths in lists]
    for number, paths in enumerate(lists):
        if number % 3 == 0:
            with Image.open(paths[0]) as image:
                paths[-1] = f"small-{paths[0]}"
                image.reduce(2).save(paths[-1])
        own, labels = rng.choice(paths), [*rng.sample(paths, rng.randint(0, 3)), "unretrieved.jpg"]
        samples.append(mmrag_eval.MMRagSample("?", own, f"{own} in {number}", labels))
        answers.append(f"{own} at {number}")

    def scorer(path, text):
        return 0.5 + zlib.crc32(text.encode()) / 2**33 if text.split()[0] == path else 0.25

    theirs = mmrag_eval.evaluate(samples, lists, answers, 10, grounding_fn=scorer)
    for label, rule in (("pHash rule", {"diversity_threshold": 10}), ("default", {})):
        ours = compat.evaluate(samples, lists, answers, 10, grounding_fn=scorer, **rule)
        rows = ([it["aggregated"], *it["per_sample"]] for it in (theirs, ours))
        gaps = [
            abs(value - our_row[key]) if key != "method" else value != our_row[key]
            for their_row, our_row in zip(*rows, strict=True)
            for key, value in their_row.items()
        ]
        print(f"agreement, {label}: {len(gaps):,} values, largest gap {max(gaps):.1e}")


def cpu_seconds(arguments, cache):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"GROUNDSIGHT_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], check=True, env=environment, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def speed():
    baseline = cpu_seconds(["-c", SCORE_EACH.format(package="mmrag_eval", threshold="")], "none")
    print("\n| Diversity by | CPU | Times as fast |\n|---|---|---|")
    print(f"| mmrag-eval | {baseline:.1f} s | 1 |")
    command = ["-m", "groundsight", "eval", "records.jsonl", "--metrics", "diversity"]
    ways = {
        "eval, pHash rule": [*command, "--diversity-threshold", "10"],
        "eval, default": command,
        "compat, pHash rule": ["-c", SCORE_EACH.format(package=compat.__name__, threshold=", 10")],
        "compat, default": ["-c", SCORE_EACH.format(package=compat.__name__, threshold="")],
    }
    for name, arguments in ways.items():
        for state in ("cold", "warm"):
            seconds = cpu_seconds(arguments, cache=name)
            print(f"| {name}, {state} | {seconds:.1f} s | {baseline / seconds:.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--queries", type=int, default=1000)
    args = parser.parse_args()
    photos = args.data.resolve() / "photos"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["GROUNDSIGHT_CACHE_DIR"] = str(Path(scratch, "cache"))
        agreement(write_inputs(photos, args.files, args.queries)[:60])
        speed()


if __name__ == "__main__":
    main()
