import csv
import gzip
import io
import sys
from datetime import datetime
from pathlib import Path

import fsspec
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight import InputError, evaluate
from tests.support.reading import records_of, source_of
from tests.support.scripted import COLOUR_JUDGE, COLOURS, square

TABLE = [
    ["id", "answer", "image", "evidence"],
    ["007", 'Größe: "3", or; so\nthey say', "a.png", '["One.", "Two."]'],
    ["008", "NA", "", "[1] is a passage"],
    ["009", "", "a.png; b.png", ""],
    ["1e3", "None", "", ""],
]
EXPECTED = [
    {
        "id": "007",
        "answer": TABLE[1][1],
        "images": ["a.png"],
        "evidence": [{"id": "1", "text": "One."}, {"id": "2", "text": "Two."}],
    },
    {"id": "008", "answer": "NA", "evidence": [{"id": "1", "text": "[1] is a passage"}]},
    {"id": "009", "answer": "", "images": ["a.png", "b.png"]},
    {"id": "1e3", "answer": "None"},
]


def as_text(rows=TABLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def saved(content, name="a.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def workbook(rows, path="a.xlsx"):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    book.save(path)
    return book


FORMS = {
    "clean": as_text(),
    "semicolons": as_text(delimiter=";"),
    "tabs": as_text(delimiter="\t"),
    "bars": as_text(delimiter="|"),
    "all quoted": as_text(quoting=csv.QUOTE_ALL),
    "padded": as_text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "named separator": "sep=;\n" + as_text(delimiter=";"),
    "windows": as_text().replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": as_text().replace("\n", "\r"),
    "unicode text": as_text(delimiter="\t").encode("utf-16"),
    "cp1252": as_text().encode("cp1252"),
    "capitals": as_text([["ID", " Answer ", "IMAGE", "Evidence"], *TABLE[1:]]),
    "title": as_text([["Answer"], ["Exported on Monday, by the team"], [], *TABLE]),
    "empty rows": as_text([[], *TABLE[:2], [""] * 4, [], *TABLE[2:], [" "]]),
    "empty columns": as_text([["", *row, ""] for row in TABLE]),
    "joined": as_text(TABLE[:2]) + "\ufeff" + as_text([TABLE[0], *TABLE[2:]]),
    "pasted": f"```csv\n{as_text()}```\n",
    "gzip": gzip.compress(as_text().encode()),
}


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize("form", FORMS)
def test_every_way_to_save_a_table_reads_alike(form, name):
    assert records_of(saved(FORMS[form], name)) == EXPECTED


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.text(st.sampled_from("ab ,;|\t\"\n'[é三"), max_size=12), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_answer_survives_a_table(answers, separator):
    rows = [["id", "answer"], *enumerate(answers)]
    assert [it["answer"] for it in records_of(saved(as_text(rows, delimiter=separator)))] == answers


def test_a_legacy_encoding_gets_a_notice_and_can_be_named():
    assert "cp1252" in source_of(saved(FORMS["cp1252"])).notices[0]
    path = saved("answer\n三个\n".encode("gbk"))
    assert records_of(path, encoding="GBK") == [{"answer": "三个"}]
    assert not source_of(path, encoding="gbk").notices


def test_a_long_cell_and_bare_quotes_in_tsv_survive():
    text = f'id\tanswer\n1\t"Stop" is on it\n2\t{"x" * 200_000}\n3\t"open\n'
    answers = [record["answer"] for record in records_of(saved(text, "a.tsv"))]
    assert answers == ['"Stop" is on it', "x" * 200_000, '"open']


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"2,Red, and blue,x", "line 3: has 4 cells under a header of 3"),
        (
            b'2,"never closed\n3,Blue,',
            "line 3: opens a quote that is never closed, so lines 3 to 4",
        ),
        (b'2,"a "b" c",', "line 3: has a stray quote"),
        (b"2,Gr\xf6\xdfe,", "line 3: is not in the encoding of the rest"),
        (b"2,Red,\"['One.', 'Tw\"", "line 3: field evidence: the list"),
    ],
)
def test_an_ambiguous_row_fails_alone_with_its_cause(row, message):
    first, second = records_of(saved("id,answer,evidence\n1,Größe,\n".encode() + row))
    assert first == {"id": "1", "answer": "Größe"}
    assert message in second


def test_two_columns_for_one_field_are_refused():
    with pytest.raises(InputError, match="line 1: two columns are named 'Answer'"):
        records_of(saved("answer,Answer\na,b\n"))


@pytest.mark.parametrize(
    "cell", ["['It\\'s', \"b c\"]", str(np.array(["It's", "b c"])), '["It\'s","b c"]']
)
def test_lists_are_read_as_python_numpy_and_json_print_them(cell):
    assert records_of(saved(as_text([["references"], [cell]]))) == [{"references": ["It's", "b c"]}]


def test_a_cell_is_never_run_as_code():
    cell = "[__import__('pathlib').Path('ran').touch()]"
    assert records_of(saved(as_text([["references"], [cell]]))) == [{"references": [cell]}]
    assert not Path("ran").exists()


def test_numbered_and_dotted_columns_make_lists_and_tags():
    text = "Evidence 2,Evidence 1,evidence_3,tags.Model,relevant\nTwo.,,,m1,d1; d2\n"
    assert records_of(saved(text)) == [
        {
            "evidence": [{"id": "1", "text": ""}, {"id": "2", "text": "Two."}],
            "tags": {"Model": "m1"},
            "relevant": {"d1": 1, "d2": 1},
        }
    ]


def test_map_names_the_columns_and_keeps_what_it_displaces():
    path = saved("My results\nModel Output,answer,Photo,system\nRed.,Blue.,a.png,m1\n")
    mapping = "answer=model output,references=answer,image=Photo,tags.model=system"
    assert records_of(path, map=mapping) == [
        {"answer": "Red.", "references": ["Blue."], "images": ["a.png"], "tags": {"model": "m1"}}
    ]
    assert next(source_of(path, map="answer=Photo").rows()).data["original_answer"] == "Blue."
    nested = [{"reply": {"choices": [{"text": "Red."}]}}]
    assert records_of(nested, map="answer=reply.choices.0.text") == [{"answer": "Red."}]
    for wrong, message in (("answer=Foto", "did you mean 'Photo'"), ("anser=Photo", "'answer'")):
        with pytest.raises(InputError, match=message):
            records_of(path, map=wrong)


def test_a_workbook_reads_like_a_table():
    workbook([["Results"], [], *TABLE])
    assert records_of("a.xlsx") == EXPECTED
    with pytest.raises(InputError, match="did you mean 'Data'"):
        records_of("a.xlsx", sheet="Dat")


def test_a_workbooks_cells_are_what_the_sheet_shows():
    book = workbook(
        [["id", "answer"], [7, 3.0], [8, 0.45], [9, datetime(2024, 2, 1)], [10, 0.1 + 0.2]]
    )
    book["Data"]["A2"].number_format, book["Data"]["B3"].number_format = "000", "0%"
    book.save("a.xlsx")
    shown = [(record["id"], record["answer"]) for record in records_of("a.xlsx")]
    assert shown == [("007", "3"), ("8", "45%"), ("9", "2024-02-01"), ("10", "0.3")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04 cut off", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (b"PAR1 cut off", "not valid Parquet"),
        (gzip.compress(b"answer\n" + b"a\n" * 9000)[:-12], "cannot read a.csv"),
    ],
    ids=["workbook", "old workbook", "parquet", "gzip"],
)
def test_a_damaged_file_is_refused_in_a_line(content, message):
    with pytest.raises(InputError, match=message):
        records_of(saved(content))


@pytest.fixture
def pictured():
    picture = {"bytes": Path(square("red", "gone.png")).read_bytes(), "path": "gone.png"}
    Path("gone.png").unlink()
    rows = [
        {"id": 1, "answer": "The square is red.", "image": picture, "references": ["Red."]},
        {"id": None, "answer": "NA", "image": None, "references": None},
    ]
    first = {
        "id": "1",
        "answer": rows[0]["answer"],
        "images": [COLOURS["red"]],
        "references": ["Red."],
    }
    return pa.Table.from_pylist(rows), [first, {"answer": "NA"}]


def test_parquet_and_frames_keep_pictures_lists_and_whole_numbers(pictured):
    table, expected = pictured
    pq.write_table(table, "a.parquet")
    for data in ("a.parquet", table, pd.read_parquet("a.parquet")):
        assert records_of(data) == expected
    run = evaluate("a.parquet", "faithfulness", COLOUR_JUDGE)
    assert run.metrics["faithfulness"]["mean"] == 1
    assert (run.path / next(run.iter_records())["image"]).is_file()


def test_a_data_sets_folder_gives_its_test_split_or_the_one_named(pictured):
    table, expected = pictured
    Path("set/data").mkdir(parents=True)
    pq.write_table(table[:1], "set/data/test-00000-of-00002.parquet")
    pq.write_table(table[1:], "set/data/test-00001-of-00002.parquet")
    pq.write_table(table[1:], "set/data/train-00000-of-00001.parquet")
    assert records_of("set") == expected
    assert records_of("set", split="train") == expected[1:]


def test_the_datasets_librarys_own_forms_are_read(pictured, monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    table, expected = pictured
    data = datasets.Dataset(table).cast_column("image", datasets.Image())
    datasets.DatasetDict(train=data.select([1]), test=data).save_to_disk("saved")
    Path("clone").mkdir()
    pq.write_table(table, "clone/test.parquet")
    for source in (data, "saved", "hf:./clone"):
        assert records_of(source) == expected


def test_a_picture_folder_is_read_by_its_metadata():
    Path("set/test").mkdir(parents=True)
    square("red", "set/test/a.png")
    saved("file_name,answer\na.png,The square is red.\n", "set/test/metadata.csv")
    assert evaluate("set", judge=COLOUR_JUDGE).metrics["faithfulness"]["mean"] == 1


@pytest.mark.parametrize("content", [b'{"answer": "Yes."}\n', gzip.compress(b"answer\nYes.\n")])
def test_standard_input(cli, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    done = cli("eval", "-", "--judge", COLOUR_JUDGE)
    assert (done.status, "standard input: 1 record" in done.out) == (0, True)


def test_records_in_object_storage_bring_their_own_buckets_pictures_and_no_others(cli):
    store, picture = fsspec.filesystem("memory"), Path(square("red")).read_bytes()
    store.pipe({"bucket/pictures/a.png": picture, "other/a.png": picture})
    rows = [
        ["image", "answer"],
        ["../pictures/a.png", "It is red."],
        ["memory://other/a.png", "It is red."],
    ]
    store.pipe("bucket/runs/a.csv", as_text(rows).encode())
    command = ("eval", "memory://bucket/runs/a.csv", "--judge", COLOUR_JUDGE)
    done = cli(*command)
    assert (done.status, "line 3: field images[0]" in done.out) == (3, True)
    assert "line 2" not in done.out
    assert cli(*command, "--allow-urls", "--fail-under", "faithfulness=1").status == 0
