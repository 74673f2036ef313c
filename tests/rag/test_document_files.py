"""Office, web and Markdown files in a corpus."""

from pathlib import Path

import openpyxl

from groundsight.rag.corpus.passages import cut_between_rows
from groundsight.rag.corpus.reading import read_corpus
from tests.support import office, rag


def test_a_folder_of_documents_gives_their_text_tables_and_pictures(cli, search):
    Path("docs").mkdir()
    makers = {"docx": office.word, "pptx": office.slides, "xlsx": office.sheets}
    for suffix, make in (makers | {"html": office.page, "md": office.markdown}).items():
        make(f"docs/a.{suffix}")
    Path("docs/~$a.docx").write_bytes(b"a lock")
    Path("docs/kettle.txt").write_text("Use desca\xadler.")
    documents = {it.id: it for it in read_corpus(Path("docs"))}
    tabled = [name for name, it in documents.items() if office.TABLE in it.text]
    assert tabled == ["a.docx", "a.html", "a.md", "a.pptx#page=2", "a.xlsx#page=1"]
    assert {"a.docx#picture=2", "a.pptx#page=2&picture=1", "a.md#picture=1"} < documents.keys()
    assert cli("rag", "index", "docs", "--index", "index").status == 0
    assert search("descaler", "--seek", "text")[0] == "kettle.txt"
    assert search("cod and eel", "--seek", "text")[0] == "a.pptx#page=3"
    slide = rag.read("found.jsonl")[0]["evidence"][0]
    assert "| Eel | 25% |" in slide["text"] and Path(slide["image"]).is_file()


def test_a_linked_picture_in_the_folder_is_one_document():
    Path("docs").mkdir()
    office.square("red", "docs/red.png")
    Path("docs/a.md").write_text("Look: ![A lid](red.png)")
    assert [it.id for it in read_corpus(Path("docs"))] == ["a.md", "red.png"]


def test_a_workbook_with_a_column_of_texts_is_still_a_document_a_row():
    book = openpyxl.Workbook()
    for row in (["id", "text"], ["d1", "One."], ["d2", "Two."]):
        book.active.append(row)
    book.save("rows.xlsx")
    assert [it.id for it in read_corpus(Path("rows.xlsx"))] == ["d1", "d2"]
    assert next(read_corpus(Path(office.sheets()))).id == "a.xlsx#page=1"


def test_a_long_table_is_cut_between_rows_and_repeats_its_header():
    header, rows = "| Port | Note |\n| --- | --- |\n", [f"| P{n} | Yes. No. |" for n in range(60)]
    parts = cut_between_rows(f"# Ports\n\n{header}{chr(10).join(rows)}\n\nThe end.", 300)
    assert parts[0].startswith("# Ports\n\n| Port") and parts[-1].endswith("The end.")
    assert all(header in part and len(part) < 340 for part in parts[:-1])
    assert [line for part in parts for line in part.split("\n") if "Yes" in line] == rows
