"""Plugins that were written for AutoRAG-Research, where it is not installed."""

import textwrap

import pytest

from groundsight import evaluate

RECORDS = [
    {
        "question": "Which pets?",
        "answer": "The Cats!",
        "references": ["cats"],
        "evidence": [{"id": "a", "text": "Cats purr."}, {"id": "b", "text": "Dogs bark."}],
        "relevant": [["b", "z"], ["c"]],
    },
    {"answer": "Dogs", "references": ["cats"], "evidence": [{"id": "a"}], "relevant": {"a": 2}},
    {"answer": "Fish"},
]
PLUGIN = """
from dataclasses import dataclass
from {host}.config import Base{kind}MetricConfig
from {host}.evaluation.metrics.util import metric, metric_loop
from {host}.schema import MetricInput
from {host}.util import convert_inputs_to_list, normalize_string

{function}

@dataclass
class Config(Base{kind}MetricConfig):
    weight: float = 1

    def get_metric_func(self):
        return score

    def get_metric_kwargs(self):
        return {{"weight": self.weight}}

    def get_compute_granularity(self):
        return "{granularity}"
"""


@pytest.fixture
def run(install):
    def run(
        function, kind="Generation", granularity="query", host="autorag_research", records=RECORDS
    ):
        function = textwrap.dedent(function)
        code = PLUGIN.format(function=function, kind=kind, granularity=granularity, host=host)
        files = {"metric.py": code, "any/theirs.yaml": "_target_: acme.metric.Config\nweight: 10"}
        install("acme", files, "autorag_research.metrics")
        return evaluate(records, ["theirs"])

    return run


def scores(run):
    return [result["unscored"].get("theirs", result["scores"]["theirs"]) for result in run.results]


@pytest.mark.parametrize("host", ["autorag_research", "groundsight.compat.autorag_research"])
@pytest.mark.parametrize(
    "function",
    [
        """
        @convert_inputs_to_list
        def score(rows, weight):
            assert len(rows) == 3 and isinstance(rows[0], MetricInput)
            return [
                weight * (normalize_string(row.generated_texts) in row.generation_gt)
                if row.generation_gt else None
                for row in rows
            ]
        """,
        """
        @metric(fields_to_check=["generated_texts", "generation_gt"])
        def score(row, weight):
            return weight * (normalize_string(row.generated_texts) in row.generation_gt)
        """,
        """
        @metric_loop(["generation_gt"])
        def score(rows, weight):
            return [weight * (normalize_string(r.generated_texts) in r.generation_gt) for r in rows]
        """,
        """
        def score(strict=True, **kwargs):
            if strict and (truth := kwargs["generation_gt"]):
                return kwargs["weight"] * (normalize_string(kwargs["generated_texts"]) in truth)
        """,
        """
        def score(generated_texts, generation_gt, weight):
            return generation_gt and weight * (normalize_string(generated_texts) in generation_gt)
        """,
    ],
)
def test_every_form_runs_unchanged_or_with_new_imports(run, function, host):
    assert scores(run(function, host=host)) == [10, 0, "not_applicable"]


def test_a_retrieval_metric_gets_ids_groups_and_grades(run):
    function = """
        def score(rows, weight):
            seen = [(r.retrieved_ids, r.retrieval_gt, r.relevance_scores) for r in rows]
            assert seen == [
                (["a", "b"], [["b", "z"], ["c"]], {"b": 1, "z": 1, "c": 1}),
                (["a"], [["a"]], {"a": 2}),
            ]
            return [0.5, 1]
    """
    assert scores(run(function, "Retrieval")) == [0.5, 1, "no_evidence"]


def test_a_metric_of_the_data_set_is_called_once_with_every_row(run):
    function = "def score(rows, weight): return [len(rows)] * len(rows)"
    metric = run(function, granularity="dataset", records=RECORDS * 50).metrics["theirs"]
    assert (metric["mean"], metric["scored"]) == (150, 150)


@pytest.mark.parametrize(
    "function",
    [
        "def score(rows, weight): return [1 / len(r.generation_gt) for r in rows]",
        "def score(rows, weight): return [1 for r in rows if r.generation_gt]",
        "def score(rows, weight): return [1 if r.generation_gt else float('nan') for r in rows]",
        "def score(rows, weight): return [1 if r.generation_gt else 'n/a' for r in rows]",
        "def score(**row): return 1 if row['generation_gt'] else exit()",
    ],
)
def test_one_bad_row_does_not_take_its_batch_along(run, function):
    assert scores(run(function)) == [1, 1, "metric_error"]


@pytest.mark.parametrize("value", ["[float('nan')] * 3", "0.5", "['1'] * 3", "exit()"])
def test_a_bad_value_for_the_data_set_is_an_error(run, value):
    done = run(f"def score(rows, weight): return {value}", granularity="dataset")
    assert done.metrics["theirs"]["mean"] is None
    assert done.summary["errors"]["first"][0].startswith("metric theirs: ")
