"""Small documents of each kind, which hold the same table and pictures."""

from pathlib import Path

import docx
import openpyxl
import pptx
from openpyxl.drawing.image import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support.scripted import square

ROWS = [["Port", "Ships"], ["Oslo", "1,200"], ["Riga", "340"]]
TABLE = "| Port | Ships |\n| --- | --- |\n| Oslo | 1,200 |\n| Riga | 340 |"
WORDS = "Ferries leave hourly."
_BOX = (Inches(1), Inches(2), Inches(4), Inches(2))


def _fill(table):
    for y, row in enumerate(ROWS):
        for x, text in enumerate(row):
            table.cell(y, x).text = text


def _squares():
    Path(".art").mkdir(exist_ok=True)
    return [square(colour, f".art/{colour}.png") for colour in ("red", "blue")]


def word(path="a.docx"):
    document = docx.Document()
    document.add_heading("Harbours", 1)
    document.add_paragraph(WORDS)
    _fill(document.add_table(3, 2))
    for picture in _squares():
        document.add_picture(picture)
    document.sections[0].header.paragraphs[0].text = "Draft for the council"
    document.save(path)
    return path


def slides(path="a.pptx"):
    """Words and notes; a table and two pictures; a chart and one picture."""
    deck = pptx.Presentation()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[at]) for at in (1, 5, 5))
    first.shapes.title.text, first.placeholders[1].text = "Harbours", WORDS
    first.notes_slide.notes_text_frame.text = "Mention the tides."
    _fill(second.shapes.add_table(3, 2, *_BOX).table)
    group = second.shapes.add_group_shape()
    for at, picture in enumerate(_squares()):
        group.shapes.add_picture(picture, Inches(at), Inches(5))
    data = CategoryChartData(number_format="0%")
    data.categories = ["Cod", "Eel"]
    data.add_series("Share", [0.75, 0.25])
    chart = third.shapes.add_chart(XL_CHART_TYPE.PIE, *_BOX, data).chart
    chart.chart_title.text_frame.text = "Catch"
    third.shapes.add_picture(square("green", ".art/green.png"), 0, 0)
    deck.save(path)
    return path


def sheets(path="a.xlsx"):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Harbours"
    for row in ([WORDS], [], ROWS[0], ["Oslo", 1200], [], ["Riga", 340]):
        sheet.append(row)
    sheet["B4"].number_format = "#,##0"
    for picture in _squares():
        sheet.add_image(Image(picture), "D1")
    book.create_sheet("Fees").append(["Mooring is free."])
    book.save(path)
    return path


def page(path="a.html"):
    rows = "".join(f"<tr><td>{port}<td>{ships}" for port, ships in ROWS)
    pictures = "".join(f'<img src="{_up(path)}{name}">' for name in _squares())
    head = "<head><meta charset=utf-8><script>track()</script></head><nav>Home</nav>"
    Path(path).write_text(f"{head}<h1>Harbours</h1><p>{WORDS}<table>{rows}</table>{pictures}")
    return path


def markdown(path="a.md"):
    red, blue = (_up(path) + name for name in _squares())
    Path(path).write_text(f"# Harbours\n\n{WORDS}\n\n{TABLE}\n\n![]({red}) ![][b]\n\n[b]: {blue}\n")
    return path


def _up(path):
    return "../" * (len(Path(path).parts) - 1)
