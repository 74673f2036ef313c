"""What the server adds to a bare Checker, and whether its memory stays flat. Linux only.

Run from the repository's root: python -m benchmarks.serving [--local]
"""

import argparse
import http.client
import json
import os
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np

import groundsight
from tests.support.serving import JUDGE, serving

NUMBERS = count()


def records(how_many):
    """Each is new, so that no verdict comes from the cache."""
    return [
        {"answer": f"Box {n} holds apples.", "evidence": [f"It is May. Box {n} holds red apples."]}
        for n in islice(NUMBERS, how_many)
    ]


def measure(check, how_many, clients):
    def timed(record):
        started = time.perf_counter()
        assert check(record)["verdict"]
        return 1000 * (time.perf_counter() - started)

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        median, p95 = np.percentile(list(pool.map(timed, records(how_many))), [50, 95])
    rate = how_many / (time.perf_counter() - started)
    return f"median {median:7.1f} ms, p95 {p95:7.1f} ms, {rate:6.1f} a second"


def over_http(url):
    local = threading.local()

    def check(record):
        if not hasattr(local, "connection"):
            local.connection = http.client.HTTPConnection(url.removeprefix("http://"))
        headers = {"Content-Type": "application/json"}
        local.connection.request("POST", "/v1/check", json.dumps(record).encode(), headers)
        return json.load(local.connection.getresponse())

    return check


def megabytes(process):
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--local", action="store_true", help="use the local judge")
    judge, how_many = ("local", 48) if parser.parse_args().local else (JUDGE, 1000)
    with tempfile.TemporaryDirectory() as cache:
        flags = ("--metrics", "faithfulness", "--cache-dir", cache)
        with (
            groundsight.Checker(["faithfulness"], judge, cache_dir=cache) as checker,
            serving(*flags, judge=judge) as server,
        ):
            ways = {"Checker": checker.check, "server": over_http(server.url)}
            for check in ways.values():
                measure(check, 2, 1)
            for clients in (1, 16):
                for name, check in ways.items():
                    print(f"{name:8}{clients:3} clients: {measure(check, how_many, clients)}")
            for done in range(5000, 20_001, 5000) if judge == JUDGE else ():
                measure(ways["server"], 5000, 16)
                print(f"after {done:6,} more requests: {megabytes(server.process):.0f} MB")


if __name__ == "__main__":
    main()
