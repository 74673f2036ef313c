"""Times the local judge beside the first release, beside stock calls, and when it is warm.

python benchmarks/judge/speed.py DATA [--only answers,captions,warm,arithmetic] [--answers 60]

Each command runs as a whole process with a cold cache. Run it in a clone, on an idle machine. To
see a processor without AVX-512, set
ATEN_CPU_CAPABILITY=avx2 ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import records as labelled
import sets

import groundsight

RELEASE = "91ef6b5"
ROOT = Path(__file__).parents[2]
SETS = ("ragtruth", "assistant-documents", "assistant-photos")
_STOCK_CLAIMS = 6


def unpack_release(folder):
    archive = subprocess.run(["git", "archive", RELEASE, "src"], cwd=ROOT, capture_output=True)
    archive.check_returncode()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return Path(folder)


def timed(tree, records, judge="local"):
    """The seconds and the peak gigabytes of `groundsight eval` from this source tree."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (json.dumps(labelled.unlabelled(record)) for record in records)
        Path(folder, "records.jsonl").write_text("\n".join(lines), "utf-8")
        flags = ("--metrics", "faithfulness", "--judge", judge, "--cache-dir", "cache")
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "groundsight", "eval", "records.jsonl", *flags],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(tree / "src")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"the command failed in {tree}")
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def beside_release(release, title, records, judge="local"):
    (before, _), (now, memory) = (timed(tree, records, judge) for tree in (release, ROOT))
    print(
        f"{title}, {len(records)} answers: {now:.0f} s and {memory:.1f} GB; the release takes "
        f"{before:.0f} s, {before / now:.2f} times as long",
        flush=True,
    )


def sample(data, name, count):
    """Answers in the order of their sources, as a set holds them, at most six for each."""
    by_group = {}
    for record in labelled.load(data, name, labelled.HELD):
        by_group.setdefault(labelled.group_of(record), []).append(record)
    return [record for group in by_group.values() for record in group[:6]][:count]


def answers(options, release):
    for name in SETS:
        count = options.answers if name == "ragtruth" else options.answers // 2
        beside_release(release, name, sample(options.data, name, count))


def captions(options, release):
    folder = options.data.resolve() / "labelled"
    records = sets.read_lines(folder / "sugarcrepe.jsonl")[:400]
    records = [it | {"images": [str(folder / it["images"][0])]} for it in records]
    beside_release(release, "sugarcrepe with local:fast", records, "local:fast")
    seconds, memory = timed(ROOT, records)
    stock = stock_seconds(records[:: len(records) // _STOCK_CLAIMS]) * len(records)
    print(
        f"sugarcrepe with local: {seconds:.0f} s and {memory:.1f} GB; stock calls in float32 would "
        f"take {stock:.0f} s, {stock / seconds:.1f} times as long",
        flush=True,
    )


def stock_seconds(records):
    """What one claim costs as a user would write it with transformers, once the model is loaded."""
    import torch
    from PIL import Image
    from transformers import AutoModelForImageTextToText, AutoProcessor

    from groundsight.models.local.hub import VISION_MODEL, find
    from groundsight.models.local.questions import SHOWS

    folder, seconds = find(VISION_MODEL).folder(), []
    processor = AutoProcessor.from_pretrained(folder, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    for record in records:
        started, text = time.perf_counter(), SHOWS.before + record["answer"] + SHOWS.after
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": text}]}]
        prompt = processor.apply_chat_template(chat, add_generation_prompt=True)
        image = Image.open(record["images"][0]).convert("RGB")
        with torch.inference_mode():
            model(**processor(text=prompt, images=[image], return_tensors="pt"))
        seconds.append(time.perf_counter() - started)
    return float(np.median(seconds[1:]))


def warm(options, _):
    """No two answers share their evidence, so none gains from the one before."""
    work = {
        "one sentence": [
            {"answer": f"Box {n} holds apples.", "evidence": [f"In May, box {n} held red apples."]}
            for n in range(options.answers // 3)
        ]
    }
    for name in SETS:
        records = labelled.load(options.data, name, labelled.HELD)
        by_evidence = {str((it.get("images"), it.get("evidence"))): it for it in records}
        work[name] = list(by_evidence.values())[: options.answers // 3]
    with groundsight.Checker(["faithfulness"], cache=False) as checker:
        for name, records in work.items():
            seconds = []
            for record in records:
                started = time.perf_counter()
                checker.check(labelled.unlabelled(record))
                seconds.append(time.perf_counter() - started)
            median, slow = np.percentile(seconds[1:], [50, 95])  # the first may load a model
            print(f"Warm, {name}: median {median:.2f} s, 95th percentile {slow:.2f} s", flush=True)


def arithmetic(*_):
    import limits

    limits.report()


def main():
    parts = {part.__name__: part for part in (answers, captions, warm, arithmetic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--answers", type=int, default=60, help="of passages; half of the others")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        release = unpack_release(folder)
        for name in options.only.split(","):
            parts[name](options, release)


if __name__ == "__main__":
    main()
