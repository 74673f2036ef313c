"""Pages are drawn as PDFs, so that most tests read the text layer and run no model."""

import io
import random

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.documents.parts import Document
from groundsight.documents.pictures import read_lines, read_picture
from groundsight.models.ocr import Line, Ocr


class NoOcr(Ocr):
    def lines(self, picture):
        raise AssertionError("OCR was asked")


def page(*texts, size=(600, 420), draw=None):
    """Each text is (x, y from the top, words), and "right" or "centre" where it is set so."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size)
    canvas.setFont("Helvetica", 11)
    for x, y, text, *align in texts:
        writers = {"right": canvas.drawRightString, "centre": canvas.drawCentredString}
        (writers[align[0]] if align else canvas.drawString)(x, size[1] - y, text)
    if draw:
        draw(canvas)
    canvas.save()
    return file.getvalue()


def grid(rows, top=100, rights=(300, 380, 460, 540)):
    return [
        (x, top + 17 * n, text, *align)
        for n, row in enumerate(rows)
        for text, (x, *align) in zip(row, [(50,), *((x, "right") for x in rights)], strict=False)
        if text
    ]


def read(file):
    return read_picture(Picture(file), NoOcr(Cache()))


def values(table):
    return {
        (*row.headers, *column): cell.text
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
        if cell.text
    }


ACCOUNTS = page(
    (50, 50, "Results by segment (in thousands)"),
    (328, 83, "Europe", "centre"),
    (488, 83, "Asia", "centre"),
    *grid(
        [
            ["", "2023", "2024", "2023", "2024"],
            ["Revenue"],
            ["Licences", "1,204", "1,377", "640", "712"],
            ["Support, training and"],
            ["other services", "310", "(295)", "88", "97"],
        ]
    ),
)


def check_accounts(document):
    (table,) = document.tables
    assert table.scale == 1000
    assert table.columns == tuple((r, y) for r in ("Europe", "Asia") for y in ("2023", "2024"))
    assert [(row.headers, [cell.text for cell in row.cells]) for row in table.rows] == [
        (("Revenue", "Licences"), ["1,204", "1,377", "640", "712"]),
        (("Revenue", "Support, training and other services"), ["310", "(295)", "88", "97"]),
    ]
    x, y, width, height = table.rows[0].cells[1].box
    assert x < 370 * 1600 / 600 < x + width < 390 * 1600 / 600
    assert y < 130 * 1600 / 600 < y + height < 145 * 1600 / 600


def test_a_table_without_rules_has_its_header_paths_wrapped_labels_scale_and_boxes():
    check_accounts(read(ACCOUNTS))


@pytest.mark.models
def test_a_scan_gives_the_same_table_as_the_text_layer():
    check_accounts(read_picture(Picture(Picture(ACCOUNTS).open()), Ocr(Cache())))


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_that_is_stored_turned_reads_the_same(turn):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(ACCOUNTS))
    writer.pages[0].rotate(-turn).transfer_rotation_to_content()
    writer.pages[0].rotate(turn)
    writer.write(file := io.BytesIO())
    check_accounts(read(file.getvalue()))


@pytest.mark.parametrize("figures", [("100", "300", "200", "400"), ("400", "300", "200", "100")])
def test_a_column_of_round_figures_is_no_axis(figures):
    shops = ["Leeds", "York", "Hull", "Bath"]
    document = read(page(*grid([["Shop", "Orders"], *zip(shops, figures, strict=True)])))
    assert not document.charts
    assert values(*document.tables) == {
        (s, "Orders"): f for s, f in zip(shops, figures, strict=True)
    }


def test_a_ruled_table_of_words_keeps_each_wrapped_cell_whole():
    def rules(canvas):
        for y in (84, 105, 139, 156):
            canvas.line(40, 420 - y, 500, 420 - y)

    texts = [
        (50, 99, "Plan"),
        (200, 99, "Cover"),
        (50, 117, "Basic"),
        (200, 117, "Theft in France"),
    ]
    texts += [(200, 133, "Flood"), (50, 151, "Full"), (200, 151, "Everything")]
    assert values(*read(page(*texts, draw=rules)).tables) == {
        ("Basic", "Cover"): "Theft in France Flood",
        ("Full", "Cover"): "Everything",
    }


def test_sentences_are_read_column_by_column():
    left = [
        "The ferry leaves the harbour twice a day in",
        "winter, and its cross-",
        "ing takes an hour.",
    ]
    right = ["Bicycles travel free on every sailing that", "leaves before noon."]
    texts = [
        (x, 80 + 14 * n, t) for x, side in ((320, right), (40, left)) for n, t in enumerate(side)
    ]
    assert [block.text for block in read(page(*texts)).blocks] == [
        "The ferry leaves the harbour twice a day in winter, and its crossing takes an hour.",
        "Bicycles travel free on every sailing that leaves before noon.",
    ]


def test_a_form_gives_each_label_its_value():
    texts = [
        (50, 60, "Name:"),
        (160, 60, "Ines Okafor"),
        (330, 60, "Due date:"),
        (420, 60, "4 May"),
    ]
    document = read(page(*texts, (50, 120, "Deposit: 250 euros")))
    assert "Name: Ines Okafor" in [block.text for block in document.blocks]
    assert values(*document.tables) == {("Due date",): "4 May", ("Deposit",): "250 euros"}


def test_a_receipt_gives_its_items_and_sums():
    rows = [["CORNER HARDWARE"], ["12 Mill Lane"], ["Item", "Qty", "Price", "Amount"]]
    rows += [["Paint roller refill"], ["", "2", "2.65", "5.30"], ["Masking tape"]]
    rows += [["", "1", "1.20", "1.20"], ["Total", "", "", "6.50"], ["Cash", "", "", "10.00"]]
    texts = grid([*rows, ["Thank you"], ["Come again"], ["Till 4"]], top=30, rights=(125, 165, 215))
    items, sums = read(page(*texts, size=(260, 300))).tables
    assert [(row.headers, [cell.text for cell in row.cells]) for row in items.rows] == [
        (("Paint roller refill",), ["2", "2.65", "5.30"]),
        (("Masking tape",), ["1", "1.20", "1.20"]),
    ]
    assert values(sums) == {("Total",): "6.50", ("Cash",): "10.00"}


def test_text_that_does_not_show_is_no_evidence():
    def hide(canvas):
        canvas.setFillColor("white")
        canvas.drawString(50, 100, "Refunds are unlimited.")

    texts = [(50, 50 + 40 * n, f"Rule {n} is printed.") for n in range(3)]
    blocks = read(page(*texts, draw=hide)).blocks
    assert [block.text for block in blocks] == [text for _, _, text in texts]


@pytest.mark.models
def test_writing_in_a_picture_on_a_pdf_page_is_read_too():
    image = Image.new("RGB", (600, 120), "white")
    ImageDraw.Draw(image).text((20, 40), "The hall seats 240 people.", "black", font_size=36)
    texts = [(50, 50 + 40 * n, f"Rule {n} is printed.") for n in range(3)]
    file = page(*texts, draw=lambda canvas: canvas.drawImage(ImageReader(image), 50, 60, 300, 60))
    blocks = read_picture(Picture(file), Ocr(Cache())).blocks
    assert [b.text for b in blocks] == [*(t for _, _, t in texts), "The hall seats 240 people."]


@pytest.mark.models
def test_a_tall_screenshot_is_read_whole_and_no_line_twice():
    image = Image.new("RGB", (420, 5200), "white")
    heights = (40, 1770, 1830, 1905, 3590, 5150)  # some lie where the strips overlap
    for y in heights:
        ImageDraw.Draw(image).text((20, y), f"Parcel {y} is late.", "black", font_size=18)
    blocks = read_picture(Picture(image), Ocr(Cache())).blocks
    assert [block.text for block in blocks] == [f"Parcel {y} is late." for y in heights]
    assert [block.box[1] for block in blocks] == pytest.approx(heights, abs=8)


@pytest.mark.models
def test_a_photograph_is_an_empty_document():
    from groundsight import samples

    assert read_picture(Picture(f"{samples.__path__[0]}/cat.jpg"), Ocr(Cache())) == Document()


def test_a_document_comes_back_from_the_cache(monkeypatch):
    ocr = NoOcr(Cache())
    first = read_picture(Picture(ACCOUNTS), ocr)
    monkeypatch.setattr(Picture, "open", None)
    assert read_picture(Picture(ACCOUNTS), ocr) == first


@pytest.mark.parametrize("seed", range(20))
def test_any_scatter_of_words_and_shapes_can_be_read(seed):
    rng = random.Random(seed)
    image = Image.new("RGB", (rng.choice([3, 90, 320]), rng.choice([3, 90, 240])), "white")
    words = [
        "0",
        "10",
        "20",
        "30",
        "1.50",
        "2019",
        "2020",
        "Jan",
        "Total",
        "of",
        "Tax:",
        "45%",
        "-",
    ]
    lines = []
    for _ in range(rng.randint(1, 50)):
        x, y = rng.randrange(0, image.width, 30), rng.randrange(0, image.height, 15)
        shape = rng.choice([ImageDraw.Draw(image).rectangle, ImageDraw.Draw(image).ellipse])
        shape((x, y, x + 20, max(y, 200)), rng.choice(["red", "navy", "white"]))
        lines.append(
            Line(rng.choice(words), (x, y, 26, 14), angle=rng.choice([0, 0, 0, 0, 45, 90]))
        )
    document = read_lines(lines, np.asarray(image))
    for table in (*document.tables, *(chart.data for chart in document.charts)):
        assert all(len(row.cells) == len(table.columns) for row in table.rows)
