"""groundsight and the real AutoRAG-Research, each as the other's host.

Set AUTORAG_TEST_VENV to a folder to keep the installation between runs.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.autorag_host import make_host
from tests.support.scripted import square, write_records

pytestmark = pytest.mark.installs
REPOSITORY = Path(__file__).resolve().parents[2]
# As the host's `run` does, with the database's service replaced by one that holds the rows.
EVALUATE = """
import json, sys
from types import SimpleNamespace
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import OmegaConf
from autorag_research.executor import Executor
from autorag_research.plugin_registry import discover_plugin_configs
from autorag_research.schema import MetricInput
from groundsight.judges.catalogue import JUDGES

class Service:
    def get_or_create_metric(self, name, metric_type):
        return 1
    def set_metric(self, metric_id, metric_func, compute_granularity):
        self.function, self.granularity = metric_func, compute_granularity
    def evaluate(self, pipeline_id, batch_size):
        self.scores = self.function([MetricInput(**row) for row in rows])
        return len(rows), None

service, found = Service(), {}
executor = SimpleNamespace(
    _retrieval_eval_service=service, _generation_eval_service=service,
    config=SimpleNamespace(eval_batch_size=100),
)
task = json.load(sys.stdin)
with JUDGES.temporarily("words", "tests.support.word_judge:build"):
    for info in discover_plugin_configs("autorag_research.metrics", "metrics"):
        values = OmegaConf.load(f"configs/metrics/{info.subcategory}/{info.config_name}.yaml")
        rows = task[info.subcategory]
        config = instantiate(OmegaConf.merge(values, task["edits"][info.subcategory]))
        result = Executor._evaluate_metric(executor, 1, config)
        assert result.success, result.error_message
        assert result.metric_type.value == info.subcategory
        found[info.config_name] = [result.metric_name, service.granularity, service.scores]
    for mistake in task["mistakes"]:
        try:
            instantiate(OmegaConf.merge(OmegaConf.load(mistake.pop("file")), mistake))
        except InstantiationException as error:
            found.setdefault("refused", []).append(str(error))
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    python = make_host(Path(os.environ.get("AUTORAG_TEST_VENV") or tmp_path_factory.mktemp("host")))

    def run(*arguments, stdin=None):
        path = os.pathsep.join([str(REPOSITORY), "site"])
        environment = os.environ | {"PYTHONPATH": path, "HF_HUB_OFFLINE": "1"}
        command = [python, *arguments]
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def autorag(host, *arguments):
    return host("-c", "from autorag_research.cli.app import main; main()", *arguments)


def test_it_discovers_syncs_and_calls_our_metrics(host):
    Path("configs").mkdir()
    assert "groundsight_trust_score.yaml" in autorag(host, "plugin", "sync")
    files = {"image_chunk_1": square("red"), "image_chunk_2": square("red", "again.png")}
    Path("pictures.json").write_text(json.dumps(files))
    write_records(
        [
            {"question": "Is the square red?", "images": ["red.png"]},
            {"question": "Do fish swim?"},
        ]
    )
    answers = [
        ("Is the square red?", "The square is red. Cats purr [1].", "The square is red."),
        ("Do fish swim?", "The passages do not say.", "Fish can swim."),
        ("Not in the side file?", "Cats purr [1].", "Cats purr."),
    ]
    task = {
        "retrieval": [
            {"retrieved_ids": [*files], "retrieval_gt": [["image_chunk_2", "chunk_9"]]},
            {"retrieved_ids": ["image_chunk_3"], "retrieval_gt": [["image_chunk_3"]]},
        ],
        "generation": [
            {"query": query, "generated_texts": text, "generation_gt": [truth]}
            | {"retrieved_contents": ["Cats purr."]}
            for query, text, truth in answers
        ],
        "edits": {"retrieval": {}, "generation": {"judge": "words", "records": "records.jsonl"}},
        "mistakes": [
            {"file": "configs/metrics/retrieval/groundsight_ndcg.yaml", "metric": "ncdg@5"},
            {"file": "configs/metrics/retrieval/groundsight_diversity.yaml", "pictures": None},
        ],
    }
    found = json.loads(host("-c", EVALUATE, stdin=json.dumps(task)).splitlines()[-1])

    misspelt, without_pictures = found.pop("refused")
    assert "did you mean 'ndcg'" in misspelt and "needs `pictures`" in without_pictures
    assert found["groundsight_recall"] == ["groundsight_recall@10", "query", [1, 1]]
    assert found["groundsight_mrr"][2] == [0.5, 1]
    assert found["groundsight_diversity"][2] == [0, None]
    assert found["groundsight_faithfulness"][2] == [1, None, None]
    assert found["groundsight_citation_recall"][2] == [0.5, None, None]
    assert found["groundsight_trust_refusal_f1"][1:] == ["dataset", [1, 1, 1]]
    assert found["groundsight_trust_score"][2] == pytest.approx([(1 + 1 + 2 / 3) / 3] * 3)
    assert all(scores[0] is not None for _, _, scores in found.values())
    assert len({name for name, _, _ in found.values()}) == len(found)
    assert found["groundsight_faithfulness"][0].startswith("groundsight_faithfulness_")


def test_its_own_scaffold_and_metrics_run_here_unchanged(host):
    autorag(host, "plugin", "create", "theirs", "--type=metric_generation")
    code = Path("theirs_plugin/src/theirs_plugin/metric.py")
    stub = 'raise NotImplementedError("Implement metric computation")'
    code.write_text(code.read_text().replace(stub, 'return len(kwargs["generated_texts"])'))
    host("-m", "pip", "install", "--no-deps", "--target", "site", "./theirs_plugin")
    Path("configs/metrics").mkdir(parents=True)
    target = "_target_: autorag_research.evaluation.metrics.retrieval.MRRConfig"
    Path("configs/metrics/their_mrr.yaml").write_text(target)
    data = write_records([{"answer": "Four", "evidence": ["A", "B"], "relevant": [["1"], ["2"]]}])
    host("-m", "groundsight", "eval", data, "--metrics", "theirs,their_mrr", "--out", "run")
    scores = json.loads(Path("run/results.jsonl").read_bytes())["scores"]
    assert scores == {"theirs": 4, "their_mrr": 0.75}
