"""How near the call layer comes to the ideal rate, and whether faults change any result.

Run from the repository's root: python -m benchmarks.calls
"""

import argparse
import multiprocessing
import random
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import groundsight
from groundsight.cache import Cache
from groundsight.models import Request, open_model
from groundsight.settings.calls import CallSettings
from tests.support.servers import KEY, MODELS, Fail, Fault, ModelServer, judging

REQUESTS, LATENCY, CONCURRENCY = 1000, 0.2, 32
IDEAL = REQUESTS * LATENCY / CONCURRENCY
TARGET = 1.3
FAULTS = (Fail(429), Fail(500), Fault.DROP)
VERDICTS = ("supported", "partial", "unsupported", "contradicted")


def serve(fault_rate: float, pipe) -> None:
    chance = random.Random(0)
    judge = judging(lambda claim, _: VERDICTS[zlib.crc32(claim.encode()) % len(VERDICTS)])

    def script(asked):
        return chance.choice(FAULTS) if chance.random() < fault_rate else judge(asked)

    with ModelServer(script, latency=LATENCY) as server:
        pipe.send(server.url)
        pipe.recv()


@contextmanager
def endpoint(fault_rate: float) -> Iterator[dict]:
    """Settings for a server in a process of its own, where it takes none of our interpreter."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(fault_rate, theirs))
    process.start()
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield {
                "base_url": ours.recv(),
                "api_key": KEY,
                "concurrency": CONCURRENCY,
                "cache_dir": Path(folder),
            }
    finally:
        process.terminate()
        process.join()


def time_model(spec: str) -> float:
    with endpoint(0) as options, Cache(options["cache_dir"]) as cache:
        settings = CallSettings(**options)
        with open_model(spec, settings, cache) as model:
            list(model.ask([Request(["Importing the SDK is not timed."])]))
        with open_model(spec, settings, cache) as model:
            started = time.perf_counter()
            list(model.ask([Request([f"Question {number}?"]) for number in range(REQUESTS)]))
            assert model.usage()["calls"] == REQUESTS
            return time.perf_counter() - started


def time_evaluation(fault_rate: float) -> tuple[float, bytes, dict]:
    records = [
        {"answer": f"The bridge is {number} m long.", "evidence": [f"Passage {number}."]}
        for number in range(REQUESTS)
    ]
    with endpoint(fault_rate) as options:
        out = options["cache_dir"] / "run"
        started = time.perf_counter()
        run = groundsight.evaluate(
            records, metrics=["faithfulness"], judge=MODELS["http"], out=out, **options
        )
        seconds = time.perf_counter() - started
        return seconds, (out / "results.jsonl").read_bytes(), run.summary["usage"]


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"{REQUESTS} requests at {LATENCY} s, {CONCURRENCY} at once: the ideal is {IDEAL} s")
    ratios = []
    for provider, spec in MODELS.items():
        ratios.append(time_model(spec) / IDEAL)
        print(f"{provider:<24} {ratios[-1]:.2f} × the ideal", flush=True)
    seconds, clean, _ = time_evaluation(0)
    print(f"{'evaluate':<24} {seconds / IDEAL:.2f} × the ideal", flush=True)
    seconds, faulty, usage = time_evaluation(0.2)
    print(
        f"{'evaluate, a fifth faulty':<24} {seconds / IDEAL:.2f} × the ideal, {usage['retries']} "
        f"retries, results {'identical' if faulty == clean else 'DIFFERENT'}"
    )
    return int(max(ratios) > TARGET or faulty != clean)


if __name__ == "__main__":
    raise SystemExit(main())
