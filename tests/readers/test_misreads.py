"""Files and values that could be read as something else without a word."""

import csv
import json
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openpyxl.styles.numbers import BUILTIN_FORMATS

from groundsight import InputError, evaluate
from groundsight.readers.number_formats import shown
from tests.support.reading import records_of, source_of
from tests.support.scripted import square


def table(*rows, name="a.csv"):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def saved(text, name="a.csv"):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("image,image 2", ["a.png", "b.png"], {"images": ["a.png", "b.png"]}),
        ("Image 2,Images", ["c.png", "a.png; b.png"], {"images": ["a.png", "b.png", "c.png"]}),
        ("image,images", ["a.png", "b.png"], {"images": ["a.png", "b.png"]}),
        ("image,image.1", ["", "b.png"], {"images": ["b.png"]}),
        ("reference,reference 2", ["red", "blue"], {"references": ["red", "blue"]}),
        ("references,Reference (2)", ['["a", "b"]', "c"], {"references": ["a", "b", "c"]}),
        ("Fact,fact_2", ["One.", "Two."], {"facts": ["One.", "Two."]}),
    ],
)
def test_a_column_without_a_number_joins_its_numbered_ones(header, cells, expected):
    path = table([*header.split(","), "answer"], [*cells, "A."])
    assert records_of(path) == [expected | {"answer": "A."}]


def test_evidence_keeps_its_numbers_when_the_first_column_has_none():
    path = table(["evidence", "evidence 2"], ["One.", "Two."], ["", "Two."], ["['a' 'b']", ""])
    texts = [[item["text"] for item in record["evidence"]] for record in records_of(path)]
    assert texts == [["One.", "Two."], ["", "Two."], ["a", "b"]]


@pytest.mark.parametrize(
    "cell",
    [
        *("[11 12]", "[11. 12.]", "[11.0, 12.0]", "11.0; 12.0", "('11', '12')", "(11, 12)"),
        *("{'11', '12'}", "{11, 12}", "[np.int64(11), np.int64(12)]", "array([11, 12])"),
        *("[np.str_('11'), np.str_('12')]", "array(['11', '12'], dtype='<U2')", "[11; 12]"),
    ],
)
@pytest.mark.parametrize("layout", ["ours", "Ragas"])
def test_relevant_ids_are_read_however_they_were_printed(cell, layout):
    if layout == "ours":
        path = table(["evidence", "relevant"], ['[{"id": "11"}, {"id": "12"}]', cell])
    else:
        columns = ["user_input", "retrieved_context_ids", "reference_context_ids"]
        path = table(columns, ["Q?", "[11 12]", cell if cell[0] != "1" else f"[{cell}]"])
    assert records_of(path)[0]["relevant"] == {"11": 1, "12": 1}


@pytest.mark.parametrize("cell", ["[11, 12", "('11', '1", "[ 1 2 ... 8 9]", "[1, 2, ..., 9]"])
def test_a_cut_off_list_of_ids_fails_its_row(cell):
    assert "field relevant: the list" in records_of(table(["relevant"], [cell]))[0]


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "nan"])
def test_a_spreadsheets_error_is_no_id(cell):
    assert "which is no id" in records_of(table(["relevant"], [cell]))[0]


def test_text_in_brackets_stays_text():
    cells = ["(3, 4)", "{1, 2}", "[1], [2]", '("Stop")']
    path = table(["references"], *([cell] for cell in cells))
    assert [record["references"] for record in records_of(path)] == [[cell] for cell in cells]
    path = table(["evidence", "relevant"], ['[{"id": "2.0"}, {"id": "2"}]', "2.0"])
    assert records_of(path)[0]["relevant"] == {"2.0": 1}


@pytest.mark.parametrize(
    "cell",
    [
        *(r"['img\b.png', 'img\new.png']", r'["img\b.png", "img\new.png"]'),
        *(r'["img\\b.png", "img\\new.png"]', r'"img\b.png" "img\new.png"'),
        '"img/b.png"\n"img/new.png"',
    ],
)
@pytest.mark.parametrize("field", ["images", "evidence"])
def test_paths_as_windows_writes_them_are_found(cell, field):
    Path("img").mkdir()
    square("red", "img/b.png"), square("blue", "img/new.png")
    [entry] = source_of(table([field], [cell])).entries()
    assert [picture.path.name for _, picture in entry.record.pictures()] == ["b.png", "new.png"]


def test_a_file_url_with_brackets_is_found_or_fails_only_its_record(cli):
    Path("scans [2024]").mkdir()
    square("red", "scans [2024]/a.png")
    names = [f"file://{Path.cwd()}/scans [2024]/a.png", "file://C:\\scans [2024]\\a.png"]
    lines = (json.dumps({"images": [name], "answer": "A cup."}) for name in names)
    done = cli("validate", saved("\n".join(lines), "a.jsonl"))
    assert (done.status, "2 records, 1 with errors" in done.out) == (3, True)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "list"])
@pytest.mark.parametrize("indent", [None, 2])
def test_every_shape_of_pandas_json_is_read(orient, indent):
    rows = [{"question": "Q?", "answer": "A."}, {"question": "R?", "answer": "B."}]
    frame = pd.DataFrame(rows)
    if orient == "list":
        text = json.dumps(frame.to_dict("list"), indent=indent)
    else:
        text = frame.to_json(orient=orient, indent=indent)
    assert records_of(saved(text, "a.json")) == rows


def test_one_record_with_objects_is_no_frame():
    record = {"answer": {"model": "a"}, "tags": {"model": "a"}}
    assert records_of(saved(json.dumps(record), "a.json"))[0]["tags"] == {"model": "a"}


def test_quotes_that_would_swallow_rows_of_a_tsv_are_text():
    path = saved('question\tanswer\nQ1\t"Stop is on it.\nQ2\tIt is 5"\nQ3\tA cup.\n', "a.tsv")
    assert [it["answer"] for it in records_of(path)] == ['"Stop is on it.', 'It is 5"', "A cup."]
    assert "line 2" in source_of(path).notices[0]
    path = saved('question\tanswer\nQ1\t"Two\nlines"\n', "a.tsv")
    assert [it["answer"] for it in records_of(path)] == ["Two\nlines"]


@pytest.mark.parametrize(
    "footer", ["\nExported 2026-01-01,,,", "Total,,,0.9", ",,,\nAcme Ltd\nPage 1 of 1", "1 row"]
)
def test_a_footer_is_no_record(footer):
    path = saved(f"id,question,answer,references\n1,Q?,A cup.,0.9\n{footer}\n")
    assert [it["id"] for it in records_of(path)] == ["1"]
    assert "footer" in source_of(path).all_notices()[0]


@pytest.mark.parametrize(
    "text",
    [
        "id,question,answer\n1,Q?,A.\n\n2,,\n",
        "question,answer\nQ?,A.\n\nName the fruit,\n",
        "question,answer\nQ?,A.\nTotal sales in 2020,\n",
        "id,question,answer\n1,Q?,A.\n\nTotal,Q?,\n",
    ],
)
def test_a_last_record_without_its_answer_is_no_footer(text):
    assert [it["answer"] for it in records_of(saved(text))] == ["A.", ""]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (time(10, 30), "h:mm", "10:30"),
        (time(15, 5, 9), "h:mm:ss AM/PM", "3:05:09 PM"),
        (time(0, 2, 3, 400000), "mm:ss.0", "02:03.4"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (datetime(2020, 3, 1), "mmmm yyyy", "March 2020"),
        (date(2020, 3, 1), "d-mmm-yy", "1-Mar-20"),
        (datetime(2020, 3, 1, 8, 4), r"dd\.mm\.yyyy hh:mm;@", "01.03.2020 08:04"),
        (datetime(2020, 3, 1), r"[$-F800]dddd\,\ mmmm\ d\,\ yyyy", "Sunday, March 1, 2020"),
        (datetime(2020, 3, 1), "mm-dd-yy", "2020-03-01"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (-3, "0.00\\ [$€-407]", "-3.00 €"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)', "-"),
        (0.125, "0.0%", "12.5%"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.##", ".5"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.75, "# ?/?", "1 3/4"),
        (5551234, "000-0000", "555-1234"),
        (12, 'General" kg"', "12 kg"),
        (-1e20, "General", "-1e+20"),
    ],
)
def test_a_cell_reads_as_its_format_shows_it(value, number_format, expected):
    assert shown(value, number_format) == expected


def test_a_formula_without_its_value_fails_its_row_if_the_column_is_used():
    book = openpyxl.Workbook()
    for row in (["answer", "length"], ['=CONCATENATE("A ","cup.")'], ["A cup.", "=LEN(A3)"], [0]):
        book.active.append(row)
    book.save("a.xlsx")
    first, *others = records_of("a.xlsx")
    assert "row 2: cell A2 is a formula with no stored value" in first
    assert others == [{"answer": "A cup."}, {"answer": "0"}]
    with xlsxwriter.Workbook("b.xlsx") as book:  # which stores 0 unless it is given the value
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["answer", "=1+1"])
        sheet.write_formula("A3", "=1+2", value=3)
    first, second = records_of("b.xlsx")
    assert "no stored value" in first and second == {"answer": "3"}


def test_numpy_values_read_as_their_plain_twins():
    plain = {"id": 7, "answer": "A.", "evidence": [{"id": 3}], "relevant": {3: 2}, "label": True}
    plain |= {"references": ["a", "b"], "tags": {"n": 1}}
    given = {
        "id": np.int64(7),
        "question": np.nan,
        "answer": np.str_("A."),
        "image": pd.NA,
        "evidence": np.array([{"id": np.int32(3), "text": np.float32("nan")}]),
        "relevant": {np.int64(3): np.float32(2)},
        "label": np.True_,
        "references": np.array(["a", "b"]),
        "tags": {"n": np.uint8(1), "none": float("nan")},
    }
    assert records_of([given]) == records_of([pd.Series(given)]) == records_of([plain])


def test_damaged_utf_16_is_refused():
    Path("a.csv").write_bytes("answer\nA".encode("utf-16") + b"\x00\xd8B\x00")
    with pytest.raises(InputError, match=r"cannot read a\.csv.*utf-16"):
        records_of("a.csv")


@pytest.mark.parametrize("content", [b"out: caf\xe9", "out: a".encode("utf-16") + b"\x00\xd8"])
def test_a_settings_file_that_does_not_decode_is_refused(cli, content):
    Path("a.yaml").write_bytes(content)
    done = cli("eval", "--config", "a.yaml")
    assert done.status == 2 and "a.yaml is not valid UTF-" in done.err


@pytest.mark.parametrize("files", [{"data": "set"}, {"data": None, "qrels": "set/qrels.tsv"}])
def test_a_ranking_that_holds_its_own_query_gets_a_notice_and_a_way_out(files):
    Path("set").mkdir()
    saved('{"_id": "t1", "text": "Ban cars."}', "set/queries.jsonl")
    saved("query-id\tcorpus-id\tscore\nt1\tt2\t1\n", "set/qrels.tsv")
    given = files | {"run": saved("t1 Q0 t1 1 9 a\nt1 Q0 t2 2 8 a\n", "a.trec"), "metrics": ["mrr"]}
    kept, dropped = evaluate(**given), evaluate(**given, drop_self_hits=True)
    assert (kept.metrics["mrr"]["mean"], dropped.metrics["mrr"]["mean"]) == (0.5, 1)
    assert any("--drop-self-hits" in notice for notice in kept.summary["notices"])


def test_no_number_format_stops_a_workbook():
    random = Random(0)
    marks = [*'0#?.,%/;:"\\_*@ []$-+Eeymdhs', "[h]", "AM/PM", "General", "[Red]", "[$€-407]"]
    values = [0, -1.5, 1e300, 1e-300, 12345, date(2020, 3, 1), time(1, 2), timedelta(-2.5)]
    made_up = ("".join(random.choices(marks, k=random.randint(1, 8))) for _ in range(1500))
    for number_format in (*BUILTIN_FORMATS.values(), *made_up):
        assert all(isinstance(shown(value, number_format), str) for value in values)


@pytest.mark.parametrize(
    "units", [("", "", "-", "ms"), ("text", "(string)", "", "[USD]"), ("---", "---", "---", "0-1")]
)
def test_a_row_of_units_is_no_record(units):
    header, row = ("question", "answer", "references", "cost"), ("Weight?", "4 kg", "4", "12")
    source = source_of(table(header, units, row))
    assert [it.record.answer for it in source.entries()] == ["4 kg"]
    assert "units or types, not as records: 1" in source.notices[0]


@pytest.mark.parametrize(
    "row", [("", "kg", "kg"), ("Unit?", "", "kg"), ("", "(A)", "(A)"), ("", "", "4")]
)
def test_a_first_record_is_not_taken_for_units(row):
    assert len(records_of(table(("question", "answer", "references"), row, row))) == 2


def test_the_words_that_a_citation_covers_are_no_evidence():
    documents = [{"id": "a", "data": {"text": "Fares."}}, {"id": "b", "data": {"text": "Times."}}]
    cited = {"start": 0, "end": 7, "text": "At nine", "sources": [{"type": "document", "id": "b"}]}
    reply = {"role": "assistant", "content": [{"type": "text", "text": "At nine."}]}
    request = {"messages": [{"role": "user", "content": "When?"}], "documents": documents}
    log = {"request": request, "response": {"message": reply | {"citations": [cited]}}}
    (record,) = records_of([log])
    assert record["evidence"] == [{"id": "a", "text": "Fares."}, {"id": "b", "text": "Times."}]
    assert record["native_citations"] == [{"start": 0, "end": 7, "evidence": "b"}]


def test_a_part_named_after_its_tool_gives_evidence():
    found = {"type": "tool-search", "state": "output-available", "output": ["Times."]}
    reply = {"role": "assistant", "parts": [found, {"type": "text", "text": "At nine."}]}
    (record,) = records_of([{"messages": [{"role": "user", "content": "When?"}, reply]}])
    assert (record["answer"], record["evidence"][0]["text"]) == ("At nine.", "Times.")
