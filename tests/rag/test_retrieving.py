import base64
from pathlib import Path

import pytest

from groundsight.core.record import Record
from groundsight.readers.trec import read_run
from tests.support import rag
from tests.support.scripted import COLOURS, square, write_records

INDEX = ("rag", "index", "corpus.jsonl", "--index", "index")


def retrieve(cli, records, *flags, out="found.jsonl"):
    return cli("rag", "retrieve", write_records(records), "--index", "index", "--out", out, *flags)


def test_each_way_of_seeking(index, search):
    assert search("red paint", "--seek", "text", "--k", 9)[0] == "paint"
    assert set(search("red paint", "--seek", "text", "--k", 9)) == set(rag.PASSAGES)
    assert search("blue", "--seek", "picture", "--k", 9) == ["blue", "red", "green"]
    assert set(search("red paint", "--seek", "averaged", "--k", 2)) == {"paint", "red"}
    assert search("red paint", "--k", 2) == ["paint", "red"]
    assert search("blue", "--k", 1) == ["blue"]


@pytest.mark.parametrize("crowd", ["text", "image"])
def test_neither_modality_crowds_the_other_out(cli, search, crowd):
    many = {"text": "A red square", "image": square("red")}[crowd]
    rag.write_corpus([{"id": f"crowd-{number}", crowd: many} for number in range(150)])
    assert cli(*INDEX).status == 0
    search("A red square", "--k", 6)
    evidence = rag.read("found.jsonl")[0]["evidence"]
    assert sum("image" in item for item in evidence) == 3


def test_a_sign_in_a_photograph_never_lowers_it(cli, search, written_on):
    written_on["blue"] = "EXIT"
    rag.write_corpus([{"id": "sign", "image": square("green"), "text": "blue blue signs"}])
    assert cli(*INDEX).status == 0
    assert "blue" in search("blue", "--documents", "picture", "--seek", "averaged", "--k", 1)
    assert search("exit")[0] == "blue"


def test_a_long_document_is_found_by_its_end_and_fills_one_place(cli, search):
    text = "Gulls nest on the cliff. " * 5000 + "Puffins arrive in May."
    rag.write_corpus([{"id": "long", "text": text}])
    assert cli(*INDEX).status == 0
    flags = ("--no-bm25", "--seek", "text", "--k", 9)
    assert search("Puffins arrive", *flags)[0] == "long"
    assert sorted(search("Gulls nest on the cliff", *flags)) == sorted([*rag.PASSAGES, "long"])


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("桥是什么时候建的", "chinese"),
        ("पुल", "hindi"),
        ("ferries", "ferry"),
        ("ﬁnch", "finch"),
        ("tower\" OR (NEAR * -x: '; DROP \x00", "tower"),
    ],
)
def test_words_match_in_any_script_and_are_never_syntax(cli, search, question, best):
    texts = {"chinese": "这座桥是一九三二年建的", "hindi": "यह पुल पुराना है", "finch": "Finches"}
    rag.write_corpus([{"id": name, "text": text} for name, text in texts.items()])
    assert cli(*INDEX).status == 0
    assert search(question)[0] == best


def test_the_questions_picture_is_searched_with(index, search):
    record = {"question": "What is this?", "image": square("blue", "mine.png")}
    assert search(record, "--seek", "picture")[0] == "blue"
    assert search(record, "--seek", "picture", "--no-query-pictures")[0] != "blue"
    assert search({"image": "mine.png"})[0] == "blue"


def test_each_query_brings_its_own_k(index, search):
    record = {"question": "paint", "queries": ["clock tower", "ferry", "tall tower"]}
    assert search(record, "--k", 1) == ["tower", "ferry"]
    assert search(record, "--k", 1, "--n", 1) == ["tower"]
    assert search(record, "--k", 1, "--n", 0) == ["paint"]


def test_passages_can_be_added_to_pictures(index, search):
    found = search("blue ferry", "--documents", "picture", "--k", 2, "--extra-passages", 1)
    assert found == ["blue", "red", "ferry"]


def test_a_joint_encoder_is_told_what_is_sought(cli, search):
    rag.write_corpus()
    assert cli(*INDEX, "--encoder", rag.JOINT).status == 0
    own = ("--encoder", rag.JOINT, "--no-bm25", "--k", 2)
    assert search("red", *own, "--seek", "text")[0] == "paint"
    assert set(search("red", *own, "--seek", "picture")) <= set(COLOURS)
    assert search("red", *own, "--seek", "averaged") == ["red", "paint"]
    assert search("red", *own, "--seek", "averaged", "--documents", "text")[0] == "paint"
    assert search("red", *own) == ["red", "paint"]


@pytest.mark.parametrize(("modality", "other"), [("text", "picture"), ("picture", "text")])
def test_an_index_of_one_modality(cli, search, modality, other):
    rag.write_corpus()
    assert cli(*INDEX, "--modality", modality).status == 0
    assert set(search("red", "--k", 9)) == set(rag.PASSAGES if modality == "text" else COLOURS)
    done = retrieve(cli, [{"question": "red"}], "--seek", other)
    assert done.status == 2 and "holds nothing" in done.err


def test_records_keep_their_fields_and_pictures_wherever_they_go(cli, index, monkeypatch):
    Path("asked").mkdir()
    inline = base64.b64encode(Path(square("green", "asked/q.png")).read_bytes()).decode()
    record = {"id": "007", "question": "red", "images": ["q.png", inline], "own": {"a": [1]}}
    write_records([record], "asked/q.jsonl")
    assert cli("rag", "retrieve", "asked/q.jsonl", "--index", index, "--out", "a/b/f").status == 0
    [written], base = rag.read("a/b/f"), Path("a/b").absolute()
    assert (written["id"], written["own"]) == ("007", {"a": [1]})
    monkeypatch.chdir("/")
    colours = [rag.colour_of(it.open()) for _, it in Record.parse(written, base).pictures()]
    assert colours[:3] == ["green", "green", "red"]


def test_a_bad_record_fails_alone(cli, index):
    records = [
        {"question": "tower"},
        "{half",
        {"question": "tower", "image": "gone.png", "evidence": ["stale"]},
        {"id": "mute"},
        {"question": "tower", "queries": [1]},
    ]
    done = retrieve(cli, records)
    assert done.status == 3 and "Errors in 4 of 5" in done.out
    written = rag.read("found.jsonl")
    assert ["evidence" in record for record in written] == [True, False, False, False, False]
    assert "gone.png" in written[2]["rag_errors"]["retrieve"]


def test_a_trec_run_keeps_the_order_and_scores_in_eval(cli, index):
    records = [{"id": "q 1", "question": "red paint"}, {"id": "q2", "question": "ferry"}]
    assert "%20" in retrieve(cli, records, out="found.trec").out
    retrieve(cli, records)
    orders = [rag.ids(record) for record in rag.read("found.jsonl")]
    assert read_run(Path("found.trec")) == {"q%201": orders[0], "q2": orders[1]}
    assert "twice" in retrieve(cli, records[:1] * 2, "--format", "trec").err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--out", "records.jsonl"), "write over its input"),
        (("--out", "index"), "is a folder"),
        (("--index", "nowhere"), "no finished index"),
        (("--k", 0), "--k"),
        (("--documents", "gold"), "needs no retrieval"),
        (("--extra-passages", 1), "--documents picture"),
    ],
)
def test_bad_settings_get_one_line(cli, index, flags, said):
    done = retrieve(cli, [{"question": "tower"}], *flags)
    assert done.status == 2 and said in done.err
    assert rag.read("records.jsonl") == [{"question": "tower"}]


def test_a_file_with_no_question_is_refused(cli, index):
    done = retrieve(cli, [{"text": "a document"}])
    assert done.status == 2 and "line 1: has no `question`" in done.err


def test_a_sample_is_the_same_for_the_same_seed(cli, index):
    def drawn(seed):
        retrieve(cli, [{"question": "tower"}] * 20, "--limit", 3, "--seed", seed)
        return [record["id"] for record in rag.read("found.jsonl")]

    assert len(drawn(1)) == 3 and drawn(1) == drawn(1) != drawn(2)
