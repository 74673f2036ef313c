"""Times `groundsight eval` with a cold cache against one stock transformers call a claim.

python benchmarks/judge/speed.py ../shared/data FOLDER [--rows 400] [--only local,pages]

The stock loop costs the same for every claim, so it runs on a few before, between and after the
judges, and is extrapolated. To see a CPU without AVX-512, set
ATEN_CPU_CAPABILITY=avx2 ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import sets
import torch
from transformers import AutoModelForImageTextToText, AutoProcessor

from groundsight.models.local.hub import VISION_MODEL
from groundsight.models.local.questions import SHOWS

_STOCK_CLAIMS = 3


class Stock:
    """What a user would write. Its loading time is not counted."""

    def __init__(self, rows, dtype):
        self._rows = cycle(rows[::7])
        self._processor = AutoProcessor.from_pretrained(VISION_MODEL, do_image_splitting=False)
        self._model = AutoModelForImageTextToText.from_pretrained(VISION_MODEL, dtype=dtype)
        self._ask(next(self._rows))
        self.seconds = []

    def sample(self):
        for row in islice(self._rows, _STOCK_CLAIMS):
            start = time.perf_counter(), time.process_time()
            self._ask(row)
            self.seconds.append((time.perf_counter() - start[0], time.process_time() - start[1]))

    def _ask(self, row):
        text = SHOWS.before + row.answer + SHOWS.after
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": text}]}]
        prompt = self._processor.apply_chat_template(chat, add_generation_prompt=True)
        image = row.evidence[0].picture.open()
        inputs = self._processor(text=prompt, images=[image], return_tensors="pt")
        with torch.inference_mode():
            return self._model(**inputs).logits[0, -1]


def evaluate(rows, judge, out):
    """Wall seconds, CPU seconds and peak gigabytes of the whole process."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "records.jsonl")
        records = ({"images": [str(r.evidence[0].picture.path)], "answer": r.answer} for r in rows)
        file.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
        program = Path(sys.executable).with_name("groundsight")
        start = time.perf_counter()
        process = subprocess.Popen(
            [program, "eval", file, "--judge", judge, "--out", out, "--overwrite"],
            env=os.environ | {"GROUNDSIGHT_CACHE_DIR": folder},
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{judge} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main():
    parser = sets.arguments(__doc__)
    parser.add_argument("--rows", type=int, default=400)
    parser.add_argument("--only", default="local,local:fast,pages")
    options = parser.parse_args()
    wanted = options.only.split(",")
    if judges := [name for name in wanted if name != "pages"]:
        rows = sets.labelled(options.data, "sugarcrepe")[: options.rows]
        narrow = [torch.bfloat16] if torch.backends.cpu.get_cpu_capability() == "AVX512" else []
        stocks = {dtype: Stock(rows, dtype) for dtype in (torch.float32, *narrow)}
        timed = {}
        for judge in (*judges, None):
            for stock in stocks.values():
                stock.sample()
            if judge:
                timed[judge] = evaluate(rows, judge, options.cache / judge.replace(":", "-"))
                print(
                    judge,
                    "took {:.0f} s, {:.0f} s of CPU, {:.1f} GB".format(*timed[judge]),
                    flush=True,
                )
        for dtype, stock in stocks.items():
            wall, cpu = np.median(stock.seconds, 0) * len(rows)
            print(f"Stock in {dtype} would take {wall:.0f} s, {cpu:.0f} s of CPU")
            for judge, (our_wall, our_cpu, _) in timed.items():
                print(f"  {judge}: {wall / our_wall:.1f} times as fast, {cpu / our_cpu:.1f} in CPU")
    if "pages" in wanted:
        rows = sets.pages(options.data, unseen=True)
        chosen = {row.group for row in rows}
        wall, cpu, memory = evaluate(rows, "local", options.cache / "pages")
        print(
            f"{len(rows)} claims on {len(chosen)} pages: {wall / len(chosen):.1f} s a page,",
            end=" ",
        )
        print(f"{cpu / len(chosen):.1f} s of CPU, {memory:.1f} GB")


if __name__ == "__main__":
    main()
