import json
import pickle
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from PIL import Image

from groundsight import Run
from groundsight.core.picture import Picture
from groundsight.run.scoring.cluster import size_workers
from groundsight.samples import DEMO
from tests.support.scripted import square, write_records

JUDGE = """
import json, os, time
from pathlib import Path
from PIL import Image

def score(path, text):
    shade = Image.open(path).getpixel((0, 0))[0]
    if Path("cluster.log").exists():
        import ray
        if text.startswith("Poison") or (shade == 12 and not Path("died").exists()):
            Path("died").touch()
            os.kill(os.getpid(), 9)
        with open("cluster.log", "a") as log:
            node = ray.get_runtime_context().get_node_id()
            print(json.dumps([shade, os.getpid(), node]), file=log)
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:  # until the other node has its worker too
            lines = Path("cluster.log").read_text().splitlines()
            if len({json.loads(line)[2] for line in lines}) == 2:
                break
            time.sleep(0.1)
    return (shade * 7 + len(text)) % 10 / 10
"""


def command(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "groundsight", "eval", *map(str, arguments), "--no-cache"],
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


@pytest.fixture
def shades():
    Path("shades.py").write_text(JUDGE)
    for shade in range(24):
        Image.new("RGB", (8, 8), (shade, 0, 0)).save(f"{shade}.png")
    records = [{"image": f"{n % 24}.png", "answer": f"Square {n} is dark."} for n in range(72)]
    return write_records(records, "a.jsonl"), "--judge", "python:shades:score"


@pytest.mark.cluster
def test_two_nodes_give_one_machines_results_though_a_worker_is_killed(cluster, shades):
    assert command(*shades, "--out", "alone").returncode == 0
    Path("cluster.log").touch()
    done = command(*shades, "--out", "together", "--ray", cluster)
    assert done.returncode == 0, done.stderr
    assert Path("died").exists()
    assert "worker was lost" in done.stderr
    assert Run("together").results == Run("alone").results
    calls = [json.loads(line) for line in Path("cluster.log").read_text().splitlines()]
    assert len({node for *_, node in calls}) == 2
    workers = defaultdict(set)
    for shade, process, _ in calls:
        workers[shade].add(process)
    # A picture meets a second worker only if it was in the batch that was lost.
    assert sum(len(processes) > 1 for processes in workers.values()) <= 2
    assert len({process for _, process, _ in calls}) <= 3


@pytest.mark.slow
@pytest.mark.cluster
def test_a_record_that_kills_every_worker_fails_without_ending_the_run(cluster, shades):
    records = [
        {"image": f"{n}.png", "answer": f"{word} is dark."}
        for n, word in enumerate(("Square", "Circle", "Poison"))
    ]
    write_records(records, "a.jsonl")
    Path("cluster.log").touch()
    assert command(*shades, "--out", "run", "--ray", cluster).returncode == 3
    assert [bool(result["errors"]) for result in Run("run").results] == [False, False, True]


@pytest.mark.slow
@pytest.mark.cluster
@pytest.mark.models
def test_the_local_judge_on_workers_agrees_with_one_machine(cluster):
    for out, flags in (("alone", ()), ("together", ("--ray", cluster))):
        assert (
            command(DEMO, "--metrics", "min_support", "--limit", 4, "--out", out, *flags).returncode
            == 0
        )
    alone, together = (
        [it["scores"]["min_support"] for it in Run(out).results] for out in ("alone", "together")
    )
    assert together == pytest.approx(alone, abs=0.03)


def test_a_picture_travels_to_a_machine_that_lacks_its_file():
    picture = Picture(square("red"))
    sent, digest = pickle.dumps(picture), picture.digest
    assert pickle.loads(sent).path == picture.path
    square("blue", "red.png")
    assert pickle.loads(sent).digest == digest
    Path("red.png").unlink()
    assert pickle.loads(sent).digest == digest


@pytest.mark.parametrize(
    ("address", "message"), [("local", "HOST:PORT"), ("127.0.0.1:9", "no Ray cluster")]
)
def test_a_wrong_address_is_refused_at_once(cli, shades, address, message):
    done = cli("eval", *shades, "--ray", address)
    assert (done.status, message in done.err) == (2, True)


@pytest.mark.parametrize(("cores", "each"), [(32, 4), (6, 3), (1, 0)])
def test_a_gpu_worker_gets_cores_but_never_so_many_that_a_gpu_idles(cores, each):
    nodes = [{"CPU": 2}, {"CPU": cores, "GPU": 2}]
    assert size_workers(nodes, 4) == (2, {"num_gpus": 1, "num_cpus": each})
