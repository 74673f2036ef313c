import json
import shutil
from pathlib import Path

import pytest

import groundsight
from tests.support import rag
from tests.support.scripted import write_records
from tests.support.servers import KEY, Fail, ModelServer, in_turn, judging

QUESTIONS = [
    ("When did the Elm bridge open?", "1932", "bridge", "history"),
    ("How tall is the clock tower?", "ninety metres", "tower", "history"),
    ("Where does the ferry leave from?", "the north quay", "ferry", "travel"),
]


@pytest.fixture
def config(word_judge):
    rag.write_corpus()
    records = [
        {"question": question, "references": [answer], "relevant": [name], "tags": {"domain": tag}}
        for question, answer, name, tag in QUESTIONS
    ]
    write_records(records, "questions.jsonl")
    Path("conf").mkdir()
    Path("conf/rag.yaml").write_text(
        "corpus: ../corpus.jsonl\nquestions: ../questions.jsonl\nout: ../out\n"
        f"model: {rag.CITE_ALL}\njudge: {word_judge}\nk: 2\n"
    )
    return "conf/rag.yaml"


def tables(path):
    return {table["title"]: table["rows"] for table in json.loads(Path(path).read_text())["tables"]}


def means(rows, name):
    return [row["metrics"].get(name, {}).get("mean") for row in rows]


def test_one_settings_file_runs_every_step(cli, config):
    done = cli("rag", "run", config)
    assert done.status == 0, done
    metrics = json.loads(Path("out/run/summary.json").read_text())["metrics"]
    expected = {"groundedness": 1, "ndcg@2": 1, "utilisation": 0.5, "utilisation_image": 0}
    assert {name: metrics[name]["mean"] for name in expected} == expected
    assert Path("out/run/report.html").is_file()
    found = tables("out/analysis.json")
    assert [row["labels"]["records"] for row in found["By domain"]] == ["2", "1"]
    assert means(found["By modality"], "utilisation") == [0, 1]
    assert means(found["By modality"], "supplied") == [1, 1]
    assert (
        "By domain" in done.out and "| history | 2 | 1.000 (" in Path("out/analysis.md").read_text()
    )


def test_answers_that_never_cite_score_zero(cli, config):
    with ModelServer(in_turn("The tower is tall.")) as server:
        assert (
            cli(
                "rag",
                "run",
                config,
                "--model",
                "http:m",
                "--base-url",
                server.url,
                "--n",
                0,
                "--fail-under",
                "groundedness=0.1",
            ).status
            == 1
        )
    assert (
        json.loads(Path("out/run/summary.json").read_text())["metrics"]["citation_recall"]["mean"]
        == 0
    )


@pytest.mark.parametrize("cache", [(), ("--no-cache",)])
def test_a_stopped_pipeline_resumes_and_keeps_no_key(cli, config, cache):
    def script(asked):
        return Fail(401) if asked.number == 4 else rag.cite_all([], asked.text)

    with ModelServer(script) as server:
        flags = ("--model", "http:m", "--base-url", server.url, "--api-key", KEY, *cache)
        assert cli("rag", "run", config, *flags, "--concurrency", 1).status == 4
        assert cli("rag", "run", config, *flags).status == 0
    assert len(server.requests) == 3 + 3 + 1
    assert not Path("out/.checkpoint").exists()
    assert not any(KEY.encode() in it.read_bytes() for it in Path("out").rglob("*") if it.is_file())


def test_the_judge_gets_neither_the_models_key_nor_its_sampling(cli, config):
    with (
        ModelServer(in_turn("Tall [1].")) as model,
        ModelServer(judging(lambda *_: "supported")) as judge,
    ):
        flags = ("--model", "http:m", "--base-url", model.url, "--api-key", KEY, "--n", 0)
        assert (
            cli(
                "rag", "run", config, *flags, "--judge", "http:j", "--judge-base-url", judge.url
            ).status
            == 0
        )
    assert {asked.key for asked in model.requests} == {KEY}
    assert {(asked.key, asked.options.get("top_p")) for asked in judge.requests} == {(None, None)}


def test_other_work_in_the_folder_is_not_replaced_unasked(cli, config):
    assert cli("rag", "run", config).status == 0
    assert cli("rag", "run", config, "--metrics", "faithfulness").status == 0
    assert "other settings" in cli("rag", "run", config, "--k", 1).err
    assert cli("rag", "run", config, "--k", 1, "--overwrite").status == 0
    assert "write over its input" in cli("rag", "run", config, "--out", ".", "--overwrite").err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("run", "--metrics", "groundness"), "groundedness"),
        (("run", "--judge", "nobody"), "unknown judge"),
        (("run", "--model", "gpt-4o"), "unknown provider"),
        (("run", "--by", "topic"), "unknown tag"),
        (("run", "--documents", "gold", "--extra-passages", 1), "--documents picture"),
        (("sweep",), "--vary"),
        (("sweep", "--vary", "out=a,b"), "unknown setting"),
        (("sweep", "--vary", "k=1,0"), "--vary k"),
        (("sweep", "--vary", "1,2"), "NAME=A,B"),
    ],
)
def test_bad_settings_stop_it_before_any_work(cli, config, flags, said):
    done = cli("rag", *flags, "--config", config)
    assert done.status == 2 and said in done.err
    assert not rag.encoded


def test_a_sweep_runs_every_combination_into_one_table(cli, config):
    done = cli("rag", "sweep", config, "--vary", "k=1,2", "--vary", "modality=text,gold,none")
    assert done.status == 0, done
    rows = tables("out/sweep.json")["Sweep"]
    assert [tuple(row["labels"].values()) for row in rows][:2] == [
        ("1", "text", "0"),
        ("1", "gold", "0"),
    ]
    assert means(rows, "groundedness") == [1, 1, None] * 2
    assert rows[0]["metrics"]["groundedness"]["low"] < 1
    assert [len(it["evidence"]) for it in rag.read("out/k=2,documents=text/answers.jsonl")] == [
        2
    ] * 3
    assert Path("out/sweep.md").read_text().count("\n| ") == 2 + 6


def test_the_text_bias_experiment_shows_a_model_turning_from_pictures(cli, config):
    assert cli("rag", "sweep", config, "--text-bias", "--n", 0).status == 0
    rows = tables("out/sweep.json")["Text bias"]
    assert [row["labels"]["extra_passages"] for row in rows] == ["0", "1", "2", "4", "10"]
    assert means(rows, "utilisation_image") == [0.5, 0, 0, 0, 0]
    assert means(rows, "utilisation_text") == [None, 1, 1, 1, 1]


def test_any_run_can_be_analysed(cli, word_judge):
    records = [
        {"answer": f"{said} [1].", "evidence": ["A red door", "More"], "tags": {"topic": "<b>|x"}}
        for said in ("A red door", "Nine lives")
    ]
    groundsight.evaluate(records, judge=word_judge, out="run")
    assert cli("rag", "analyse", "run", "--by", "topic", "--out", "a.md").status == 0
    written = Path("a.md").read_text()
    assert "| &lt;b&gt;\\|x | 2 | 0.500 (" in written
    assert "| text | 2 | 2.000 (n=2) | 1.000 (n=2) | 0.500 (" in written
    assert "write over" in cli("rag", "analyse", "run", "--out", "run/summary.json").err


@pytest.mark.models
def test_real_models_from_corpus_to_scores(cli):
    from PIL import Image, ImageDraw

    from groundsight import samples

    Path("docs").mkdir()
    for name in ("cat.jpg", "rocket.jpg"):
        shutil.copy(Path(samples.__file__).with_name(name), "docs")
    scan = Image.new("RGB", (640, 80), "white")
    ImageDraw.Draw(scan).text((10, 20), "The ferry leaves at noon", "black", font_size=40)
    scan.save("docs/scan.png")
    Path("docs/bridge.txt").write_text(rag.PASSAGES["bridge"])
    asked = {
        "cat.jpg": "a kitten",
        "scan.png": "When does the ferry leave?",
        "bridge.txt": QUESTIONS[0][0],
    }
    write_records([{"question": text, "relevant": [name]} for name, text in asked.items()])
    model = ("--model", "hf:HuggingFaceTB/SmolVLM-256M-Instruct", "--max-tokens", 12)
    flags = ("--questions", "records.jsonl", "--corpus", "docs", "--out", "out", "--k", 1, "--n", 0)
    done = cli("rag", "run", *model, *flags, "--temperature", 0)
    assert done.status == 0, done
    answers = rag.read("out/answers.jsonl")
    assert [rag.ids(record) for record in answers] == [[name] for name in asked]
    assert all(record["answer"] for record in answers)
    metrics = json.loads(Path("out/run/summary.json").read_text())["metrics"]
    assert metrics["answer_rate"]["scored"] == 3 and "groundedness" in metrics


def test_a_bad_question_is_named_by_its_own_line_and_fails_alone(cli, config):
    with Path("questions.jsonl").open("a") as file:
        file.write("\n{half\n")
    done = cli("rag", "run", config)
    assert done.status == 3 and "questions.jsonl, line 5: not valid JSON" in done.out
    metric = json.loads(Path("out/run/summary.json").read_text())["metrics"]["groundedness"]
    assert (metric["mean"], metric["scored"], metric["unscored"]) == (1, 3, 1)


def test_passages_are_added_for_each_query(cli, config):
    with ModelServer(in_turn("clock tower\nferry")) as server:
        flags = ("--model", "http:m", "--base-url", server.url, "--n", 2, "--k", 1)
        assert (
            cli(
                "rag", "run", config, *flags, "--documents", "picture", "--extra-passages", 1
            ).status
            == 0
        )
    assert rag.ids(rag.read("out/answers.jsonl")[0])[-2:] == ["tower", "ferry"]
