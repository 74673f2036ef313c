"""The Hub's data sets are stood in for by folders of the same layout."""

import base64
import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support import rag
from tests.support.scripted import square, write_records

TEXTS = [{"did": "7-0-0", "text": "Oaks are pruned in winter."}, {"did": "8-0-0", "text": "Ivy."}]
CAPTIONS = [{"did": "31", "title": "Oak", "caption": "An oak in leaf"}]
TRAIN = {
    "id": "0",
    "image_url": "https://example.invalid/a.jpg",
    "image_file": "a.jpg",
    "Q": "Why?",
    "A": "Because.",
    "sub_questions": ["Why?"],
    "sub_answers": ["Because."],
    "attributed_steps": [{"sub_answer": "Because.", "image_doc_ids": ["31"], "text_doc_ids": []}],
}
PREPARED = {
    "qid": "7",
    "question": "When do I prune this?",
    "references": ["In winter."],
    "facts": ["Oaks are pruned in winter."],
    "relevant": ["31", "7-0-0"],
    "tags": {"domain": "Home", "subreddit": "trees"},
}


def write_retrieval(folder):
    (results := folder / "retrieval/results/gpt-4o_2").mkdir(parents=True)
    write_records(
        [{"qid": "7-0", "Q": "When are oaks pruned?"}], folder / "retrieval/subquery_test.jsonl"
    )
    (folder / "retrieval/subquery_test_qrels.txt").write_text("7-0\t7-0-0\t1\n")
    ranked = {"textimage": ["31", "8-0-0"], "text": ["7-0-0", "ab_1"], "image": ["31", "30000001"]}
    for name, ids in ranked.items():
        own = {"7-0": ids, "7-1": ["7-0-0"], "70-0": ["8-0-0"]}
        (results / f"ctx_idxs_{name}.json").write_text(json.dumps(own))


@pytest.fixture
def own_layout():
    for folder in ("data/mavis/images", "data/corpus/images"):
        Path(folder).mkdir(parents=True)
    square("red", "data/mavis/images/q.jpg")
    square("green", "data/corpus/images/31.jpg")
    row = {"qid": "7", "image": "elsewhere/mavis/images/q.jpg", "Q": PREPARED["question"]}
    row |= {"A": ["In winter."], "sub_answers": PREPARED["facts"], "pos_documents": [31, "7-0-0"]}
    write_records([row | PREPARED["tags"]] * 2, "data/mavis/test.jsonl")
    write_records([TRAIN], "data/mavis/train.jsonl")
    write_records(TEXTS, "data/corpus/text_docs.jsonl")
    write_records(CAPTIONS, "data/corpus/image_captions.jsonl")
    write_retrieval(Path("data"))
    return ("rag", "prepare", "--source", "data", "--out", "mavis")


@pytest.fixture
def webqa():
    Path("webqa").mkdir()
    write_records([{"snippet_id": "ab_1", "fact": "Elms are tall."}], "webqa/all_docs.json")
    write_records([{"image_id": 30000001, "caption": "Sky"}], "webqa/all_imgs.json")
    picture = base64.b64encode(Path(square("blue", "sky.jpg")).read_bytes()).decode()
    Path("webqa/imgs.tsv").write_text(f"0\tAAAA\n30000001\t{picture}\n")
    Path("webqa/imgs.lineidx.new").write_text("30000001\t7\n")
    return ("--webqa", "webqa")


def write_data_set(folder, configs):
    import pyarrow
    from pyarrow import parquet

    Path(folder).mkdir()
    card = []
    for name, (split, rows) in configs.items():
        parquet.write_table(pyarrow.Table.from_pylist(rows), f"{folder}/{name}.parquet")
        card.append(
            {"config_name": name, "data_files": [{"split": split, "path": f"{name}.parquet"}]}
        )
    Path(folder, "README.md").write_text(f"---\n{yaml.safe_dump({'configs': card})}---\n")


@pytest.mark.parametrize("stored", [lambda value: value, repr], ids=["lists", "python literals"])
def test_the_hubs_layout(cli, monkeypatch, tmp_path, stored):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    content = Path(square("red", "q.jpg")).read_bytes()
    image = {"bytes": content, "path": "q.jpg"}
    lists = {"A": ["In winter."], "verifiable_facts": PREPARED["facts"], "sub_questions": ["When?"]}
    lists |= {"pos_document_ids": ["31", "7-0-0"], "meta": PREPARED["tags"]}
    row = {"qid": 7, "image": image, "image_file": "q.jpg", "Q": PREPARED["question"]}
    row |= {name: stored(value) for name, value in lists.items()}
    write_data_set("hub", {"default": ("test", [row, row]), "train": ("train", [TRAIN])})
    documents = {
        "default": [{"did": 31, "image": image}],
        "image_captions": CAPTIONS,
        "text": TEXTS,
    }
    write_data_set("documents", {name: ("train", rows) for name, rows in documents.items()})
    write_retrieval(Path("hub"))
    sources = ("--source", "hub", "--documents-source", "documents")
    done = cli("rag", "prepare", *sources, "--out", "mavis", "--train")
    assert done.status == 0, done
    first, second = rag.read("mavis/questions.jsonl")
    assert PREPARED.items() <= first.items() and (first["id"], second["id"]) == ("7", "7.2")
    assert Path("mavis", first["images"][0]).read_bytes() == content
    assert Path("mavis/images/31.jpg").read_bytes() == content
    assert rag.read("mavis/train.jsonl")[0]["relevant"] == ["31"]


def test_the_layout_of_maviss_code_with_webqa(cli, own_layout, webqa, search):
    assert "need --webqa: 2" in cli(*own_layout).out
    done = cli(*own_layout, *webqa, "--train")
    assert done.status == 0 and "need --webqa" not in done.out
    assert PREPARED.items() <= rag.read("mavis/questions.jsonl")[1].items()
    assert Path("mavis/images/30000001.jpg").read_bytes() == Path("sky.jpg").read_bytes()
    assert rag.read("mavis/train.jsonl")[0]["tags"] == {"labels": "model-labelled"}
    assert "holds 5 documents" in cli("rag", "index", "mavis", "--index", "index").out
    asked = ("mavis/sub-questions.jsonl", "--index", "index", "--out", "sub.trec")
    assert cli("rag", "retrieve", *asked).status == 0
    scored = ("--qrels", "mavis/sub-questions.qrels", "--run", "sub.trec", "--metrics", "mrr")
    assert cli("eval", *scored, "--fail-under", "mrr=1").status == 0


def test_maviss_corpus_is_indexed_as_it_lies_and_captions_are_no_evidence(cli, own_layout, search):
    assert "holds 3 documents" in cli("rag", "index", "data", "--index", "index").out
    assert search("leaf")[0] == "31"
    assert rag.read("found.jsonl")[0]["evidence"][0] == {
        "id": "31",
        "image": "data/corpus/images/31.jpg",
    }


def test_precomputed_results(cli, own_layout, webqa, word_judge):
    cli(*own_layout)
    given = ("--corpus", "mavis", "--precomputed", "mavis/results/gpt-4o_2")
    command = ("rag", "retrieve", "mavis/questions.jsonl", *given, "--out", "found.jsonl")

    def found(*flags):
        assert cli(*command, *flags).status == 0
        first, second = map(rag.ids, rag.read("found.jsonl"))
        assert first == second
        return first

    assert found() == ["31", "7-0-0", "8-0-0"]
    assert found("--n", 1, "--k", 1) == ["31"]
    done = cli(*command, "--documents", "text")
    assert done.status == 2 and "'ab_1' names no document" in done.err and "--webqa" in done.err
    cli(*own_layout, *webqa)
    bias = ("--documents", "picture", "--n", 1, "--extra-passages", 1)
    assert found(*bias) == ["31", "30000001", "7-0-0"]
    models = ("--model", rag.CITE_ALL, "--judge", word_judge, "--protocol", "mavis")
    done = cli(
        "rag", "run", "--questions", "mavis/questions.jsonl", *given, *models, "--out", "out"
    )
    assert done.status == 0 and "informativeness" in done.out and not rag.encoded


@pytest.mark.parametrize(
    ("file", "content", "said"),
    [
        ("corpus/text_docs.jsonl", json.dumps(TEXTS[1]), "the test set: the id '7-0-0' names no"),
        ("retrieval/subquery_test_qrels.txt", "7-0\t99\t1", "qrels: the id '99' names no"),
        ("retrieval/results/gpt-4o_2/ctx_idxs_text.json", '{"7-0": [99]}', "'99' names no"),
        ("corpus/images/31.jpg", None, "'31' names no"),
        ("mavis/images/q.jpg", None, "q.jpg is missing"),
        ("mavis/test.jsonl", '{"qid": 1, "image": "q.jpg"}', "row 1 has no `Q`"),
    ],
)
def test_broken_data_is_an_error_and_replaces_nothing(cli, own_layout, file, content, said):
    cli(*own_layout)
    before = {path: path.read_bytes() for path in Path("mavis").rglob("*.*")}
    Path("data", file).unlink()
    if content:
        Path("data", file).write_text(content)
    done = cli(*own_layout)
    assert done.status == 2 and said in done.err
    assert {path: path.read_bytes() for path in Path("mavis").rglob("*.*")} == before


def test_a_folder_with_other_questions_is_refused(cli, own_layout):
    Path("mavis").mkdir()
    shutil.copy("data/mavis/test.jsonl", "mavis/questions.jsonl")
    assert "change --out" in cli(*own_layout).err
