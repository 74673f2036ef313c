"""Documents as evidence."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import ImageChops
from reportlab.pdfgen.canvas import Canvas

from groundsight import InputError, evaluate
from groundsight.core.picture import Picture
from groundsight.documents.passages import read_passage
from groundsight.readers import archives
from tests.support import office
from tests.support.reading import records_of, source_of
from tests.support.scripted import COLOURS, write_records


def item_of(file, **fields):
    [entry] = source_of([{"answer": "A.", "evidence": [{"file": file, **fields}]}]).entries()
    return entry.error or entry.record.evidence[0]


def colours(item):
    names = {colour: name for name, colour in COLOURS.items()}
    pictures = filter(None, [item.image, *(item.more_images or ())])
    return [names[picture.open().getpixel((0, 0))] for picture in pictures]


def saved(name, text):
    Path(name).write_text(text)
    return name


def pdf(path, *pages):
    canvas = Canvas(path, pagesize=(400, 200))
    for lines in pages:
        for at, line in enumerate(lines):
            canvas.drawString(10, 150 - 14 * at, line)
        canvas.showPage()
    canvas.save()
    return path


@pytest.mark.parametrize(
    "make", [office.word, office.slides, office.sheets, office.page, office.markdown]
)
def test_each_kind_gives_its_words_its_table_and_its_pictures(make):
    item = item_of(name := make())
    assert (item.id, colours(item)[:2]) == (name, ["red", "blue"])
    assert "# Harbours" in item.text and office.WORDS in item.text and office.TABLE in item.text
    assert "track()" not in item.text and "Home" not in item.text
    table = read_passage(item.text).tables[0]
    assert [row.cells[0].text for row in table.rows] == ["1,200", "340"]


def test_a_page_is_a_slide_a_sheet_or_a_page_of_a_pdf():
    first, third = item_of(office.slides(), page=1), item_of("a.pptx#page=3")
    assert first.text == f"# Harbours\n\n{office.WORDS}\n\nSpeaker's notes: Mention the tides."
    assert third.text.startswith("Chart: Catch") and "| Cod | 75% |" in third.text
    assert (first.id, colours(first), colours(third)) == ("a.pptx#page=1", [], ["green"])
    by_name, by_number = item_of(office.sheets(), sheet="Fees"), item_of("a.xlsx", page="2")
    assert by_name.text == by_number.text == "# Fees\n\nMooring is free."
    page = item_of(pdf("a.pdf", ["One."], ["Two."]), page=2, id="mine")
    assert (page.id, page.text, page.image.name) == ("mine", "Two.", "a.pdf#page=2")
    whole = item_of("a.pdf")
    assert (whole.text, whole.more_images[0].name) == ("One.\n\nTwo.", "a.pdf#page=2")


def test_a_word_files_charts_and_header_follow_its_text():
    with zipfile.ZipFile(office.slides()) as deck, zipfile.ZipFile(office.word(), "a") as word:
        chart = next(name for name in deck.namelist() if name.startswith("ppt/charts/chart"))
        word.writestr("word/charts/chart1.xml", deck.read(chart))
    assert item_of("a.docx").text.endswith("| Eel | 25% |\n\nDraft for the council")


def test_a_system_may_return_a_file_as_its_evidence(word_judge):
    reply = {"answer": "There is a blue square.", "evidence": [{"file": office.word()}]}
    run = evaluate([{"question": "What?"}], system=lambda _: reply, judge=word_judge)
    assert run.metrics["faithfulness"]["mean"] == 1


def test_merged_cells_keep_their_columns_and_layout_tables_are_unwrapped():
    inner = (
        "<table><caption>Ships</caption><tr><th rowspan=2>Port<th colspan=2>2024"
        "<tr><th>In<th>Out<tr><td>A|B<td>5<sup>1</sup><td>6<br>(est.)</table>"
    )
    text = item_of(saved("a.html", f"<table><tr><td>Menu<td>{inner}<tr><td>End<td></table>")).text
    assert text.split("\n\n") == [
        "Menu",
        "Ships",
        "| Port | 2024 | 2024 |\n| --- | --- | --- |\n"
        "| Port | In | Out |\n| A\\|B | 5^1 | 6 (est.) |",
        "End",
    ]


def test_a_sheet_parts_its_tables_and_spreads_its_merged_cells():
    book = openpyxl.Workbook()
    for row in (["Land", "Port", "Ships"], ["Norway", "Oslo", 1], [None, "Bodø", 2], []):
        book.active.append(row)
    for row in (["Fees"], ["Kind", "Euros"], ["Mooring", 9]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["XFD1048576"].number_format = "0.0"
    book.save("a.xlsx")
    ships, fees = read_passage(item_of("a.xlsx").text).tables
    assert ([row.headers for row in ships.rows], fees.title) == ([("Norway",)] * 2, "Fees")


def test_citations_and_ranks_keep_their_items_when_a_file_has_several_pictures(word_judge):
    answer = "There is a blue square [1]. Gulls nest [2]. Cod Share (a.pptx, slide 3). Hm [4]."
    evidence = [{"file": office.word()}, "Gulls nest.", {"file": office.slides(), "page": 3}]
    record = {"answer": answer, "evidence": evidence, "relevant": ["a.pptx#page=3"]}
    run = evaluate(
        [record], judge=word_judge, metrics=["faithfulness", "citation_precision", "mrr"]
    )
    [result] = run.iter_results()
    claims = result["claims"]
    assert [it["citations"] for it in claims[:3]] == [["a.docx"], ["2"], ["a.pptx#page=3"]]
    assert claims[-1]["dangling"] == ["[4]"] and result["scores"]["mrr"] == pytest.approx(1 / 3)
    cited = next(it for it in claims[0]["checks"] if it["purpose"] == "citation_precision")
    assert (cited["verdict"], cited["evidence"]) == ("supported", ["a.docx"])
    assert cited["picture"] == Picture(".art/blue.png").digest
    assert office.WORDS in (run.path / "records.jsonl").read_text()


def test_a_file_is_found_beside_its_records_and_is_not_read_for_an_item_with_text():
    Path("set").mkdir()
    saved("set/a.txt", "From the file.")
    evidence = [{"file": "a.txt"}, {"file": "gone.pdf", "text": "A chunk."}]
    [record] = records_of(write_records([{"evidence": evidence}], "set/a.jsonl"))
    assert [item["text"] for item in record["evidence"]] == ["From the file.", "A chunk."]
    ranking = {"evidence": [{"id": "d1", "file": "gone.pdf"}], "relevant": ["d1"]}
    assert evaluate([ranking], metrics=["mrr"]).metrics["mrr"]["mean"] == 1


@pytest.mark.parametrize(
    ("name", "content", "fields", "cause"),
    [
        ("gone.docx", None, {}, "file 'gone.docx' not found"),
        ("a.docx", b"PK\x03\x04 cut off", {}, "is not a readable .docx file"),
        ("a.pptx", b"\xd0\xcf\x11\xe0", {}, "has a password"),
        ("a.pdf", b"%PDF-", {}, "could not be read as a PDF"),
        ("a.md", b"Cr\xe8me", {}, "is not valid UTF-8"),
        ("a.html", b"<script>x</script>", {}, "holds no text or picture"),
        ("a.odt", b"PK", {}, "of a kind that is not read"),
        ("a.pptx", office.slides, {"page": 4}, "has no page 4, only 3"),
        ("a.pptx", office.slides, {"page": 0}, "`page` counts from 1"),
        ("a.xlsx", office.sheets, {"sheet": "Fee"}, "did you mean 'Fees'"),
    ],
)
def test_a_file_that_cannot_be_read_fails_its_record(name, content, fields, cause):
    if content:
        content(name) if callable(content) else Path(name).write_bytes(content)
    error = item_of(name, **fields)
    assert error.startswith("record 1: field evidence[0]: ") and cause in error


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(archives, "MAX_DOCUMENT_BYTES", 2**20)
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2**21)
    assert "unpacks to over the limit of 1 MB" in item_of(name)


@pytest.mark.parametrize(
    ("item", "said"),
    [
        ("My big deck.pptx#page=3", '{"file": "deck.pptx", "page": 3}'),
        ({"file": "a.html"}, "not fetched: 1"),
        ({"file": "a.html"}, "SVG or EMF: 2"),
        ({"file": "a.html", "page": 2}, "no fixed pages"),
    ],
)
def test_what_was_not_read_gets_a_notice(item, said):
    pictures = '<img src="https://example.invalid/a.png"><img src="gone.png"><img src="a.html">'
    saved("a.html", f"<p>Words.{pictures}")
    assert said in " ".join(source_of([{"answer": "A.", "evidence": [item]}]).all_notices())


def test_no_output_takes_the_place_of_a_document(cli, word_judge):
    evidence = [{"file": saved("notes.md", "Gulls nest.")}, {"image": pdf("a.pdf", ["One."])}]
    path = write_records([{"question": "Who?", "answer": "Gulls nest.", "evidence": evidence}])
    with pytest.raises(InputError, match="write over its input"):
        evaluate(path, judge=word_judge, markdown="notes.md")
    evaluate(path, judge=word_judge, out="run")
    for form, name in (("markdown", "notes.md"), ("pdf", "a.pdf")):
        done = cli("report", "run", "--format", form, "--out", name)
        assert (done.status, "write over its input" in done.err) == (2, True)
    assert Path("notes.md").read_text() == "Gulls nest."


def test_a_table_names_a_file_in_a_cell():
    cell = json.dumps({"file": saved("a.txt", "Words.")}).replace('"', '""')
    [record] = records_of(saved("a.csv", f'evidence 1,evidence 2\nOne.,"{cell}"\n'))
    assert record["evidence"][1] == {"id": "a.txt", "text": "Words."}


def test_a_pdf_shows_its_filled_fields():
    for name, value in (("filled.pdf", "310 euros"), ("blank.pdf", "")):
        canvas = Canvas(name, pagesize=(400, 200))
        canvas.drawString(10, 105, "Amount due:")
        canvas.acroForm.textfield(name="f1", value=value, x=100, y=100, width=150, height=20)
        canvas.acroForm.checkbox(name="Paid", checked=False, x=10, y=50)
        canvas.acroForm.checkbox(name="Urgent", checked=bool(value), x=50, y=50)
        canvas.save()
    filled, blank = item_of("filled.pdf"), item_of("blank.pdf")
    assert filled.text.splitlines()[1:] == ["Amount due: 310 euros", "Urgent: Yes"]
    assert blank.text == "Amount due:"
    field = (400, 320, 1000, 400)
    assert ImageChops.difference(filled.image.open(), blank.image.open()).crop(field).getbbox()


def test_words_that_a_line_cuts_are_whole():
    lines = [
        "It needs main-",
        "tenance by the Anglo-",
        "Dutch firm, a well-",
        "known and well-known one.",
    ]
    assert item_of(pdf("a.pdf", lines)).text == (
        "It needs maintenance by the Anglo-Dutch firm, a well-known and well-known one."
    )
    assert item_of(saved("a.txt", "desca\xadler")).text == "descaler"
