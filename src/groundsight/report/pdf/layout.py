"""The record's building blocks. Each takes plain text and escapes it."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from reportlab.graphics.shapes import Circle, Drawing, Line, PolyLine
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, Image, Paragraph, Table

from groundsight.core.errors import shorten
from groundsight.report.pdf.lettering import BOLD, REGULAR, markup

MARGIN = 56
WIDTH = A4[0] - 2 * MARGIN
_HEIGHT = A4[1] - 2 * MARGIN
INK, MUTED, LINE = HexColor("#1e2126"), HexColor("#5f646c"), HexColor("#d9d7d0")
ACCENT, SOFT = HexColor("#2a5ca8"), HexColor("#b3c7e6")
_TONES = {
    "supported": "#1b7048",
    "partial": "#855a00",
    "review": "#855a00",
    "pass": "#1b7048",
    "unchecked": "#5f646c",
}
_LONGEST_TEXT = 1_200


def _style(size: float, **more: Any) -> ParagraphStyle:
    usual: dict[str, Any] = {
        "fontName": REGULAR,
        "fontSize": size,
        "leading": size * 1.4,
        "textColor": INK,
    }
    return ParagraphStyle("", **usual | more)


_STYLES = {
    "title": _style(21, fontName=BOLD, leading=26, spaceAfter=6),
    "heading": _style(13, fontName=BOLD, spaceBefore=20, spaceAfter=6),
    "subheading": _style(10, fontName=BOLD, spaceBefore=8),
    "lead": _style(12, textColor=MUTED),
    "body": _style(9.5, spaceAfter=6),
    "bullet": _style(9.5, spaceAfter=4, leftIndent=12),
    "cell": _style(9),
    "strong": _style(9, fontName=BOLD),
    "small": _style(8, textColor=MUTED),
}


def text(words: str, style: str = "body") -> Paragraph:
    bullet = "•" if style == "bullet" else None
    return Paragraph(markup(shorten(words, _LONGEST_TEXT)), _STYLES[style], bullet)


def heading(words: str) -> list[Flowable]:
    """It asks for some room below it, but not for all of a long table."""
    return [CondPageBreak(170), text(words, "heading")]


def said(name: str, words: str) -> Paragraph:
    lead = f'<font color="{MUTED.hexval()}">{markup(name)}</font>'
    return Paragraph(f"{lead}&nbsp; {markup(words)}", _style(9, spaceAfter=2))


def bullets(lines: Iterable[str]) -> list[Flowable]:
    return [text(line, "bullet") for line in lines]


def judged(verdict: str, words: str, like: str | None = None) -> Paragraph:
    """`words` after the verdict, which is spelled out as well as coloured."""
    tone = _TONES.get(like or verdict.split()[0], "#b02f24")
    lead = f'<font name="{BOLD}" color="{tone}">{markup(verdict)}</font>'
    return Paragraph(f"{lead}&nbsp; {markup(shorten(words, 400))}", _style(9, spaceBefore=4))


def table(heads: Sequence[str], rows: Iterable[Sequence[Any]], shares: Sequence[float]) -> Table:
    """Cells are text or flowables; `shares` divide the width among the columns."""
    lines = [[text(head, "small") for head in heads]] if heads else []
    lines += [
        [text(cell, "cell") if isinstance(cell, str) else cell for cell in row] for row in rows
    ]
    look: list[Any] = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, LINE),
        ("LEFTPADDING", (0, 0), (-1, -1), 0),
        ("RIGHTPADDING", (0, 0), (-1, -1), 10),
        ("TOPPADDING", (0, 0), (-1, -1), 5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 6),
    ]
    widths = [WIDTH * share / sum(shares) for share in shares]
    listing = Table(lines, widths, style=look, repeatRows=bool(heads), hAlign="LEFT", spaceAfter=6)
    # A row is cut in two only if no page could hold it.
    listing.splitInRow = len(lines) == 1 and listing.wrap(WIDTH, _HEIGHT)[1] > _HEIGHT
    return listing


def track(value: float | None, low: float | None, high: float | None, span: int) -> Drawing:
    """The value and its interval, on a scale from 0 to `span`."""
    length = 84
    drawing = Drawing(length, 12)
    if value is None or not 0 <= value <= span:
        return drawing
    drawing.add(Line(0, 6, length, 6, strokeColor=LINE))
    if low is not None and high is not None:
        left, right = length * max(low / span, 0), length * min(high / span, 1)
        drawing.add(Line(left, 6, right, 6, strokeColor=SOFT, strokeWidth=4))
    drawing.add(Circle(length * value / span, 6, 3, fillColor=ACCENT, strokeColor=None))
    return drawing


def curve(credit: Sequence[float], right: Sequence[float]) -> Drawing:
    """Both from 0 to 1, over rising severity. `right` is dashed."""
    drawing, width, height = Drawing(70, 52), 66, 46
    for level in (0, height / 2, height):
        drawing.add(Line(0, level + 3, width + 4, level + 3, strokeColor=LINE, strokeWidth=0.4))
    for values, look in ((right, {"strokeDashArray": [2, 2]}), (credit, {"strokeWidth": 1.5})):
        step = width / max(len(values) - 1, 1)
        points = [c for at, v in enumerate(values) for c in (2 + at * step, 3 + v * height)]
        drawing.add(PolyLine(points, strokeColor=ACCENT, **look))
    return drawing


def picture(jpeg: bytes, width: float, height: float) -> Image:
    return Image(io.BytesIO(jpeg), width, height, kind="proportional", hAlign="LEFT")
