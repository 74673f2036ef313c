import json
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.models.embeddings import open_embedder
from groundsight.rag.corpus.documents import Document
from groundsight.rag.corpus.passages import cut
from groundsight.rag.index import encoders, sharing, vectors
from groundsight.rag.index.encoders import EncoderSpec, Space, unit
from groundsight.rag.index.parts import Rows
from tests.support import rag
from tests.support.scripted import square, write_records
from tests.support.servers import ModelServer

INDEX = ("rag", "index", "corpus.jsonl", "--index", "index")


def write_pdf(path, *pages):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path), pagesize=(400, 100))
    for text in pages:
        if text:
            canvas.drawString(10, 50, text)
        else:
            canvas.setFillColorRGB(0.08, 0.63, 0.08)
            canvas.rect(-5, -5, 410, 110, fill=1)
        canvas.showPage()
    canvas.save()


def test_a_folder_gives_pages_passages_and_pictures(cli, search, written_on):
    written_on["green"] = "Lighthouse keepers' wages"
    Path("docs/sub").mkdir(parents=True)
    write_pdf("docs/report.pdf", "The harbour was dredged twice in the winter.", "")
    Path("docs/sub/long.md").write_text("Gulls nest here. " * 300 + "Puffins arrive in May.")
    Path("docs/short.txt").write_text("Größe des Turms", encoding="utf-16")
    Path("docs/.hidden.txt").write_text("secret")
    Path("docs/talk.mp4").write_bytes(b"PK")
    square("red", "docs/sub/a photo.png")
    for encoded in (6, 0):  # the index inside the folder is no part of the corpus
        done = cli("rag", "index", "docs", "--index", "docs/index")
        assert done.status == 0
        assert "6 documents, 1 of them read by OCR" in done.out
        assert f"Encoded this time: {encoded}." in done.out
    assert "talk.mp4: is not a picture" in done.out
    Path("docs/index").rename("index")
    assert search("When was the harbour dredged?")[0] == "report.pdf#page=1"
    assert search("puffin")[0] == "sub/long.md#part=2"
    assert search("größe")[0] == "short.txt"
    assert search("red")[0] == "sub/a photo.png"
    assert search("lighthouse wages")[0] == "report.pdf#page=2"
    page = rag.read("found.jsonl")[0]["evidence"][0]
    assert (page["image"], page["text_is_ocr"]) == ("docs/report.pdf#page=2", True)


def test_unreadable_documents_are_skipped_and_listed(cli, search):
    Path("broken.png").write_bytes(b"no picture")
    bad = [
        '{"id": "half',
        {"id": "gone", "image": "gone.png"},
        {"id": "broken", "image": "broken.png"},
        {"id": "empty", "text": " "},
        {"id": "bridge", "text": "an impostor"},
        {"id": "listed", "text": ["a"]},
        {"id": "far", "image": "https://example.invalid/a.png"},
    ]
    rag.write_corpus(bad)
    done = cli(*INDEX)
    assert done.status == 3
    assert "holds 7 documents" in done.out and "Skipped: 7" in done.out
    for said in ("line 8: not valid JSON", "gone.png", "corrupt", "repeats the id", "--allow-urls"):
        assert said in done.out
    assert len(rag.read(next(Path("index").glob("*/skipped.jsonl")))) == 7
    assert search("Elm bridge")[0] == "bridge"
    square("red", "gone.png")
    assert "holds 8 documents" in cli(*INDEX).out


def test_unreadable_files_in_a_folder_are_skipped_and_listed(cli):
    Path("docs").mkdir()
    files = {"a.txt": b"fine", "b.pdf": b"%PDF", "c.txt": b"caf\xe9s", "d.txt": b"", "e.jpg": b"?"}
    for name, content in files.items():
        Path("docs", name).write_bytes(content)
    done = cli("rag", "index", "docs", "--index", "index")
    assert done.status == 3
    assert [name for name in files if f"{name}: " in done.out] == list(files)[1:]


@pytest.mark.parametrize("documents", [[], [{"id": "a"}], [{"image": "gone.png"}]])
def test_a_corpus_with_nothing_readable_leaves_the_index_alone(cli, index, search, documents):
    write_records(documents, "corpus.jsonl")
    done = cli(*INDEX)
    assert done.status == 2 and "no document that can be indexed" in done.err
    assert search("clock tower")[0] == "tower"


@pytest.mark.parametrize("chunks", [(0, 1, 2), (3, 1, 2)])
def test_chunks_share_the_work_and_the_last_completes_the_index(cli, search, chunks):
    rag.write_corpus()
    for chunk in chunks:
        assert not Path("index/index.json").exists()
        assert cli(*INDEX, "--chunk", chunk, "--num-chunks", 3).status == 0
    assert sum("Elm bridge" in text for text in rag.encoded) == 1
    shared = search("red bridge", "--k", 7)
    assert cli(*INDEX[:-1], "whole").status == 0
    assert Path("whole/index.json").read_bytes() == Path("index/index.json").read_bytes()
    assert len(shared) == 7 and not Path("index/encoded-parts").exists()


def test_a_killed_index_leaves_the_earlier_one_and_resumes(cli, search):
    Path("dying.py").write_text(
        "import os, signal\nfrom tests.support.rag import joint\n"
        "def encode(items, role):\n"
        "    if os.environ.get('DIE') and any('zeppelin' in it['text'] for it in items):\n"
        "        os.kill(os.getpid(), signal.SIGKILL)\n"
        "    return joint(items, role)\n"
    )
    own = ("--encoder", "python:dying:encode", "--no-cache")
    rag.write_corpus()
    assert cli(*INDEX, *own, "--no-ocr").status == 0
    rag.write_corpus([{"id": "new", "text": "A zeppelin"}])
    environment = {"DIE": "1", "PYTHONPATH": str(Path(rag.__file__).parents[2])}
    command = [sys.executable, "-m", "groundsight", *INDEX, *own, "--no-ocr"]
    assert subprocess.run(command, env=environment).returncode == -signal.SIGKILL
    assert "new" not in search("zeppelin", *own, "--k", 9)
    assert "Encoded this time: 1." in cli(*INDEX, *own, "--no-ocr").out
    assert search("zeppelin", *own)[0] == "new"
    assert len(list(Path("index").glob("version-*"))) == 1


def test_a_full_disk_while_assembling_leaves_the_earlier_index(cli, index, search, monkeypatch):
    rag.write_corpus([{"id": "new", "text": "A zeppelin"}])

    def fail(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(vectors.TableWriter, "write", fail)
        assert cli(*INDEX).status == 4
    assert len(search("zeppelin", "--k", 9)) == 7
    assert "Encoded this time: 0." in cli(*INDEX).out
    assert search("zeppelin")[0] == "new"


def test_changed_pixels_are_encoded_again(cli, index, search):
    square("red", "green.png", size=(40, 40))
    assert cli(*INDEX).status == 0
    assert set(search("red", "--seek", "picture", "--k", 2)) == {"red", "green"}


def test_an_index_keeps_its_encoder_and_refuses_another(cli, monkeypatch):
    rag.write_corpus()
    assert cli(*INDEX, "--text-encoder", "some/model").status == 0
    assert "encoded by some/model" in cli(*INDEX).out
    asked = write_records([{"question": "tower"}], "asked.jsonl")
    retrieve = ("rag", "retrieve", asked, "--index", "index", "--out", "found.jsonl")
    others = [("--text-encoder", "a/b"), ("--picture-encoder", "a/b"), ("--encoder", rag.JOINT)]
    for command in (INDEX, retrieve):
        for other in others:
            done = cli(*command, *other)
            assert done.status == 2 and "was made with" in done.err
    assert cli(*retrieve, "--text-encoder", "local:some/model").status == 0
    monkeypatch.setattr(rag.Words, "salt", "retrained")
    assert "no longer gives the vectors" in cli(*retrieve).err
    assert cli(*INDEX, "--encoder", rag.JOINT, "--overwrite").status == 0
    assert f"pass --encoder {rag.JOINT}" in cli(*retrieve).err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--chunk", 1), "go together"),
        (("--chunk", 4, "--num-chunks", 3), "no chunk 4"),
        (("--encoder", "nvidia/MM-Embed"), "python:MODULE:FUNCTION"),
        (("--encoder", "python:builtins:max"), "failed"),
        (("--encoder", "python:operator:is_"), "shape ()"),
        (("--faiss-factory", "Nonsense"), "Nonsense"),
        (("--index", "corpus.jsonl/inside"), "cannot write"),
    ],
)
def test_bad_settings_get_one_line(cli, flags, said):
    rag.write_corpus()
    done = cli(*INDEX, *flags)
    assert done.status in (2, 4) and said in done.err and done.err.count("\n") == 1


def test_newer_foreign_and_damaged_indexes_are_refused(cli, index):
    asked = write_records([{"question": "tower"}], "asked.jsonl")
    retrieve = ("rag", "retrieve", asked, "--index", index, "--out", "found.jsonl")
    next(Path(index).glob("*/text-passage.faiss")).write_bytes(b"short")
    assert "is damaged" in cli(*retrieve).err
    Path(index, "index.json").write_text(json.dumps({"format": 99}))
    assert "newer groundsight" in cli(*retrieve).err
    Path(index, "index.json").write_text("[1]")
    assert cli(*INDEX).status == 2
    assert Path(index, "index.json").read_text() == "[1]"


def test_a_worker_needs_none_of_the_drivers_files():
    write_pdf("a.pdf", "", "")
    pages = [Document(str(n), image=f"{Path('a.pdf').absolute()}#page={n}") for n in (1, 2)]
    sent = pickle.dumps((EncoderSpec({Space.JOINT: rag.JOINT}), sharing._Parcels([pages])[0]))
    Path("a.pdf").unlink()
    spec, parcel = pickle.loads(sent)
    part = sharing._start(spec)(parcel)
    assert part.documents == pages and len(part.tables["joint-picture"].vectors) == 2


@pytest.mark.cluster
def test_a_cluster_makes_the_index_that_one_machine_does(cli, cluster, search):
    root = str(Path(rag.__file__).parents[2])
    Path("logged.py").write_text(
        f"import os, sys\nsys.path.append({root!r})\nfrom tests.support.rag import joint\n"
        "def encode(items, role):\n"
        "    if role == 'document':\n"
        "        open(f'{os.getpid()}.pid', 'w').close()\n"
        "    return joint(items, role)\n"
    )
    rag.write_corpus([{"id": "gone", "image": "gone.png"}])
    own = ("--encoder", "python:logged:encode")
    command = [sys.executable, "-m", "groundsight", *INDEX, *own, "--no-ocr", "--ray", cluster]
    with subprocess.Popen(command) as driver:
        assert driver.wait() == 3
    encoders = {int(file.stem) for file in Path().glob("*.pid")}
    assert encoders and driver.pid not in encoders
    assert cli(*INDEX[:-1], "alone", *own, "--no-ocr").status == 3
    shared, alone = (sorted(Path(name).glob("version-*/*")) for name in ("index", "alone"))
    assert [file.read_bytes() for file in shared] == [file.read_bytes() for file in alone]
    assert search("clock tower", *own)[0] == "tower"


def test_a_corpus_in_parquet_or_in_object_storage(cli, search):
    import fsspec
    import pyarrow
    from pyarrow import parquet

    content = Path(square("blue")).read_bytes()
    rows = [{"corpus-id": 7, "image": {"bytes": content, "path": "7.png"}}]
    parquet.write_table(pyarrow.Table.from_pylist(rows), "corpus.parquet")
    assert cli("rag", "index", "corpus.parquet", "--index", "index").status == 0
    assert search("blue") == ["7"]
    assert Path(rag.read("found.jsonl")[0]["evidence"][0]["image"]).is_file()
    files = {"/rag/corpus.jsonl": b'{"image": "a/b.png"}', "/rag/a/b.png": content}
    fsspec.filesystem("memory").pipe(files)
    assert cli("rag", "index", "memory://rag/corpus.jsonl", "--index", "index").status == 0
    assert search("blue") == ["a/b.png"]
    assert rag.read("found.jsonl")[0]["evidence"][0]["image"] == "memory://rag/a/b.png"


def test_a_large_table_is_compressed_and_still_finds_the_nearest(monkeypatch):
    monkeypatch.setattr(vectors, "_EXACT_BYTES", 1000)
    rows = unit(np.random.default_rng(0).standard_normal((10_000, 8), np.float32))
    batches = [Rows(rows[at : at + 500], np.arange(at, at + 500)) for at in range(0, 10_000, 500)]
    writer = vectors.TableWriter(*rows.shape, None)
    writer.train(batches)
    writer.write(batches, Path("table"))
    assert writer.factory == "IVF128,SQ8"
    found = vectors.Table(Path("table")).search(rows[::1000], 3)
    assert [next(iter(scores)) for scores in found] == list(range(0, 10_000, 1000))


@given(st.text("ab .\n。", max_size=300), st.integers(1, 50))
@settings(derandomize=True, deadline=None)
def test_cutting_loses_nothing(text, longest):
    parts = cut(text, longest)
    assert all(0 < len(part) <= longest for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_hosted_encoder_is_called_only_where_the_user_says(cli, search, monkeypatch):
    monkeypatch.setattr(encoders, "open_embedder", open_embedder)
    rag.write_corpus()
    with ModelServer() as server:
        hosted = ("--text-encoder", "http:embedder", "--encoder-base-url", server.url)
        assert cli(*INDEX, *hosted).status == 0
        assert search("clock tower", *hosted)[0] == "tower"
    assert server.requests[-1].body["input"] == ["clock tower"]
    assert server.root not in Path("index/index.json").read_text()
    done = cli("rag", "retrieve", "asked.jsonl", "--index", "index", "--out", "found.jsonl")
    assert done.status == 2 and "pass --text-encoder http:embedder" in done.err
