"""Calls a second of a whole audit, start-up included, beside lookagain on the same server.

pip install --no-deps --target /tmp/lookagain lookagain==0.2.0    # it needs openai too
python -m benchmarks.audit_speed --lookagain /tmp/lookagain
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from groundsight.audit.drawing import scenes
from tests.support.servers import KEY, ModelServer

LATENCY = 0.2
TARGET = 15
STOCK = {"missing_image": 12, "wrong_image": 14, "corruption": 12, "text_bias": 12}
"""As many cases as lookagain ships."""


def write_cases(folder: Path) -> None:
    folder.mkdir()
    random = Random(0)

    def picture() -> str:
        drawing, name = scenes.count(random), f"{random.getrandbits(64)}.png"
        drawing.paint(drawing.answers[0]).save(folder.parent / name)
        return name

    for scenario, count in STOCK.items():
        cases = [
            {
                "id": f"{scenario}_{number}",
                "question": f"How many things are in picture {number}?",
                "image_path": picture(),
                "correct_image_path": picture(),
                "wrong_image_paths": [picture() for _ in range(3)],
            }
            | ({"ground_truth": "There are 4 things."} if scenario == "text_bias" else {})
            for number in range(count)
        ]
        (folder / f"{scenario}.json").write_text(json.dumps(cases))


def script(asked) -> object:
    if "embed" in asked.path:
        return ""
    return {"pass": False, "reason": "scripted"} if "JSON" in asked.system + asked.text else "3"


def calls_a_second(name: str, command: list[str], scratch: str, **variables: str) -> float:
    with ModelServer(script, latency=LATENCY) as server:
        access = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, *command, "--model", "scripted", "--base-url", server.url],
            check=True,
            capture_output=True,
            cwd=scratch,
            env=os.environ | access | variables,
        )
        seconds, calls = time.perf_counter() - started, len(server.requests)
    print(f"{name}: {calls:,} calls in {seconds:.1f} s, {calls / seconds:.1f} a second", flush=True)
    return calls / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lookagain", required=True, help="the folder that it is installed in")
    installed = str(Path(parser.parse_args().lookagain).absolute())
    ours = ["-m", "groundsight", "audit", "--provider", "http", "--no-cache"]
    theirs = ["-c", "from lookagain.cli import main; main()", "audit", "--provider", "openai"]
    with tempfile.TemporaryDirectory() as scratch:
        write_cases(folder := Path(scratch, "cases"))
        cases = ["--data-dir", str(folder)]
        baseline = calls_a_second("lookagain", theirs + cases, scratch, PYTHONPATH=installed)
        for name, flags in (("the same cases", cases), ("the built-in suite", [])):
            rate = calls_a_second(f"groundsight, {name}", ours + flags, scratch)
            print(f"  {rate / baseline:.1f} times lookagain (target: {TARGET})")
    print(f"load average at the end: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
