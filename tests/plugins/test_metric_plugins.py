import json
from pathlib import Path

import pytest

from groundsight import InputError, evaluate
from groundsight.sdk import Aggregate, Check, Kind, mean_credit, metric
from tests.support.scripted import COLOUR_JUDGE, square, write_records

LENGTH = """
    from dataclasses import dataclass
    from groundsight.sdk import BaseGenerationMetricConfig, metric

    def count(case, unit):
        return len(case.record.answer) / unit

    @dataclass
    class Config(BaseGenerationMetricConfig):
        unit: int = 1

        def get_metric_func(self):
            return count

        def get_metric_kwargs(self):
            return {"unit": self.unit}

    @metric
    def decorated(case, unit=1, api_key=None):
        return count(case, unit)
"""
RECORDS = [{"answer": "Cats purr."}]


def length_files(package, stem="length"):
    return {
        "code.py": LENGTH,
        f"generation/{stem}.yaml": f"_target_: {package}.code.Config\nunit: 2",
    }


def mean(name, records=RECORDS, **settings):
    return evaluate(records, [name], COLOUR_JUDGE, **settings).metrics[name]["mean"]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def test_a_metric_goes_by_its_files_stem_and_runs_when_named(install):
    install("acme", length_files("acme"))
    assert mean("length") == 5
    assert "length" not in evaluate(RECORDS, judge=COLOUR_JUDGE).metrics


def test_a_decorated_function_needs_no_config_class(install):
    yaml = "_target_: acme.code.decorated\nunit: 5\napi_key: sk-secret"
    install("acme", {"code.py": LENGTH, "fifths.yaml": yaml})
    install("other", {"code.py": LENGTH}, point="letters = other.code:decorated")
    assert (mean("fifths"), mean("letters")) == (2, 10)
    assert "sk-secret" not in json.dumps(evaluate(RECORDS, ["fifths"]).summary)


def test_a_function_in_a_file_needs_no_package(site, cli):
    write("mine.py", "def shouts(case):\n    return case.record.answer.isupper()\n")
    arguments = ("--metrics", "python:mine.py:shouts", "--fail-under", "shouts=0.5")
    assert cli("eval", write_records(RECORDS), *arguments).status == 1


def test_a_metric_sees_pictures_asks_the_judge_or_spans_the_data_set():
    @metric(sees_pictures=True)
    def width(case):
        return case.record.images[0].open().width

    @metric(kinds=(Kind.SUPPORT,))
    def red(case):
        return mean_credit((yield [Check("It is red.", case.images)]))

    @metric(aggregate=Aggregate(lambda answers: len(set(answers))))
    def distinct(case):
        return case.record.answer

    records = [{"answer": "Yes", "images": [square(colour)]} for colour in ("red", "blue")]
    run = evaluate(records, [width, red, distinct], COLOUR_JUDGE)
    assert [metric["mean"] for metric in run.metrics.values()] == [32, 0.5, 1]
    assert run.summary["signature"]["judge"]["name"] == COLOUR_JUDGE


@pytest.mark.parametrize(
    "fault", ["1 / 0", "float('nan')", "float('inf')", "'0.5'", "[1.0]", "exit(1)", "(yield 3)"]
)
def test_a_fault_is_that_records_error_and_never_a_zero(install, cli, fault):
    code = f"""
        from groundsight.sdk import metric

        @metric
        def shaky(case):
            return 1 if case.record.answer == "good" else {fault}
    """
    install("acme", {"code.py": code}, point="shaky = acme.code:shaky")
    data = write_records([{"answer": "good"}, {"answer": "bad"}])
    assert (
        cli("eval", data, "--metrics", "shaky", "--judge", COLOUR_JUDGE, "--out", "run").status == 3
    )
    found = json.loads(Path("run/summary.json").read_bytes())["metrics"]["shaky"]
    assert (found["mean"], found["scored"], found["reasons"]) == (1, 1, {"metric_error": 1})


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"__init__.py": "import no_such_library"}, "No module named 'no_such_library'"),
        ({"code.py": "import no_such_library"}, "No module named 'no_such_library'"),
        ({"code.py": "raise SystemExit(3)"}, "SystemExit: 3"),
        ({"code.py": "def ("}, "SyntaxError"),
        ({"generation/broken.yaml": "a: ["}, "broken.yaml: line"),
        ({"generation/broken.yaml": "unit: 2"}, "`_target_` must name"),
        ({"generation/broken.yaml": "_target_: bad.code.Config\nunt: 2"}, "did you mean 'unit'"),
    ],
)
def test_a_plugin_that_cannot_load_costs_only_itself(install, cli, files, reason):
    install("acme", length_files("acme"))
    install("bad", length_files("bad", "broken") | files)
    assert mean("length") == 5
    assert evaluate(RECORDS, judge=COLOUR_JUDGE).metrics["answer_rate"]["mean"] == 1
    listing = cli("plugin", "list")
    lines = {line.split()[1]: line for line in listing.out.splitlines()}
    assert (listing.status, lines["length"].split()[2:]) == (0, ["acme", "1.0", "ok"])
    assert "bad 1.0" in lines["broken"] and reason in lines["broken"]
    assert "\nlength\n" in cli("metrics").out
    named = cli("eval", write_records(RECORDS), "--metrics", "broken")
    assert named.status == 2 and "bad 1.0" in named.err and reason in named.err


def test_packages_with_nothing_to_offer_or_damaged_metadata_are_told_apart(install, cli):
    install("acme", length_files("acme"))
    install("empty", {})
    install("damaged", {}, point="no equals sign")
    listing = cli("plugin", "list")
    assert "package empty holds no YAML file" in listing.out and "damaged" in listing.err
    assert mean("length") == 5


def test_two_with_one_name_is_an_error_that_names_both(install, cli):
    install("acme", length_files("acme"))
    install("rival", length_files("rival"), "autorag_research.metrics", version="2.0")
    with pytest.raises(InputError, match=r"both rival 2\.0 .* and acme 1\.0"):
        mean("length")
    assert "answer_rate" in evaluate(RECORDS, judge=COLOUR_JUDGE).metrics
    synced = cli("plugin", "sync")
    assert (synced.status, "acme 1.0" in synced.err, Path("configs").exists()) == (3, True, False)


@pytest.mark.parametrize("metrics", [None, ["faithfulness"]])
def test_a_plugin_cannot_pass_for_a_built_in_metric(install, metrics):
    install("acme", length_files("acme", "faithfulness"))
    with pytest.raises(InputError, match=r"both groundsight .* and acme 1\.0"):
        evaluate(RECORDS, metrics, COLOUR_JUDGE)


def test_a_file_does_not_redefine_a_built_in_metric(install, caplog):
    install("acme", length_files("acme"))
    write("configs/metrics/generation/answer_rate.yaml", "_target_: acme.code.Config")
    assert mean("answer_rate") == 1
    assert "answer_rate.yaml is not used" in caplog.text


def test_two_functions_with_one_name_are_an_error():
    with pytest.raises(InputError, match="two different metrics are named '<lambda>'"):
        evaluate(RECORDS, [lambda case: 1, lambda case: 2])


def test_version_and_parameters_are_part_of_the_signature(install):
    def signature(name="length"):
        return evaluate(RECORDS, [name]).summary["signature"]["plugins"][f"metric {name}"]

    install("acme", length_files("acme"))
    assert (signature()["version"], signature()["parameters"]) == ("1.0", {"unit": 2})
    install("acme", length_files("acme"), version="1.1")
    write("configs/metrics/copy.yaml", "_target_: acme.code.Config")
    assert signature()["version"] == signature("copy")["version"] == "1.1"


def test_sync_copies_once_and_an_edit_then_counts(install, cli):
    install("acme", length_files("acme"))
    copy = Path("configs/metrics/generation/length.yaml")
    assert cli("plugin", "sync").out.split() == ["copied", str(copy)]
    assert cli("plugin", "sync").out.startswith("unchanged")
    copy.write_text(edited := copy.read_text().replace("unit: 2", "unit: 10"))
    assert cli("plugin", "sync").out.startswith("kept")
    assert (copy.read_text(), mean("length")) == (edited, 1)
    assert cli("plugin", "sync", "--config-path", "other").status == 0
    assert mean("length", config_path="other") == 5


@pytest.mark.parametrize(
    "yaml",
    [
        "_target_: os.mkdir\npath: called",
        "_target_: acme.code.os.mkdir\npath: called",
        "_target_: acme.code:os.mkdir\npath: called",
        "_target_: acme.code.touch",
        "_target_: acme.code.Toucher",
        "_target_: acme.__main__.Config",
        "_target_: groundsight.metrics.base.FunctionMetric\nname: x",
        "_target_: acme.code.Config\nunit: [{_target_: os.mkdir, path: called}]",
        "_target_: !!python/object/apply:os.mkdir [called]",
    ],
)
def test_a_target_builds_a_config_and_calls_nothing_else(install, yaml):
    traps = """
    import os

    def touch():
        os.mkdir("called")

    class Toucher:
        def __init__(self):
            touch()
    """
    install("acme", {"code.py": LENGTH + traps, "__main__.py": "import os; os.mkdir('called')"})
    write("configs/metrics/trap.yaml", yaml)
    with pytest.raises(InputError, match="metric 'trap' from configs"):
        mean("trap")
    assert not Path("called").exists()


def test_an_experiment_file_names_metrics_data_judge_and_gates(install, cli):
    install("acme", length_files("acme"))
    write("lab/metrics/generation/whole.yaml", "_target_: acme.code.Config")
    record = {"answer": "It is red.", "evidence": [square("red", "lab/red.png")], "relevant": ["x"]}
    write_records([record], "lab/answers.jsonl")
    experiment = f"""
        data: answers.jsonl
        judge: {COLOUR_JUDGE}
        out: run
        metrics:
          retrieval: [ndcg@5, recall]
          generation:
            - faithfulness
            - whole
            - length: {{unit: 5}}
            - tenths: {{_target_: acme.code.Config, unit: 10}}
        gates: {{faithfulness: 1, tenths: 1, ndcg@5: 0.5, min_coverage: 1}}
    """
    write("lab/experiment.yaml", experiment)
    done = cli("eval", "--config", "lab/experiment.yaml")
    assert done.status == 1, done.err
    summary = json.loads(Path("lab/run/summary.json").read_bytes())
    assert {name: metric["mean"] for name, metric in summary["metrics"].items()} == {
        "ndcg@5": 0, "recall@10": 0, "faithfulness": 1, "whole": 10, "length": 2, "tenths": 1,
        "answer_rate": 1,
    }  # fmt: skip
    assert [gate["metric"] for gate in summary["gates"] if not gate["passed"]] == ["ndcg@5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metrics: {answers: [rouge]}", "under `retrieval` and `generation`, not 'answers'"),
        ("metrics: {generation: [ruoge]}", "did you mean 'rouge'"),
        ("metrics: {generation: [{rouge: 2}]}", "write a metric as NAME"),
        ("metrics: {generation: [{correctness: {tolerence: 1}}]}", "did you mean 'tolerance'"),
        ("metrics: {retrieval: null}", "names no metric"),
        ("gates: [1]", "gates: write NAME"),
    ],
)
def test_mistakes_in_an_experiment_file_are_named(cli, text, message):
    write("experiment.yaml", text)
    done = cli("eval", write_records(RECORDS), "--config", "experiment.yaml")
    assert done.status == 2 and message in done.err
