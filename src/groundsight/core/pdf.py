"""Pages of PDF files, numbered from 1."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from groundsight.core.errors import RecordError, describe

_LONG_SIDE = 1600
"""About 140 dots an inch on A4, at which small print can still be read."""
_PICTURED = 0.02
"""The share of a page from which its pictures are more than a logo."""
_LINE_END_HYPHEN = re.compile(r"(\w{0,40})[\x02\ufffe](\w{0,40})")
"""PDFium puts one of these in place of a hyphen and the line break after it."""
_WIDEST_LABEL = 200
_LOCK = threading.Lock()  # PDFium may not be entered from two threads


@dataclass(frozen=True, slots=True)
class Letter:
    """Places are x + yj, in pixels of the rendered page."""

    text: str
    start: complex
    """Where it begins on its baseline."""
    end: complex
    direction: complex
    size: float


@dataclass(frozen=True, slots=True)
class TextLayer:
    letters: list[Letter]
    is_complete: bool
    """False if pictures or form fields may hold more writing."""


def is_pdf(source: Path | bytes) -> bool:
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(5)
    return source.startswith(b"%PDF-")


def page_count(source: Path | bytes) -> int:
    with _document(source) as document:
        return len(document)


def page_text(source: Path | bytes, number: int) -> str:
    """The page's text layer, which is empty for a scan, and under it the filled form fields."""
    with _document(source, with_forms=True) as document:
        page = document[number - 1]
        layer = page.get_textpage()
        fields = _filled_fields(document.formenv, page, layer) if document.formenv else ()
        text = "\n".join([layer.get_text_bounded(), *fields])
        return _unhyphenated(text.replace("\r\n", "\n"))


def text_layer(source: Path | bytes, number: int) -> TextLayer:
    from pypdfium2 import raw

    with _document(source) as document:
        page = document[number - 1]
        width, height = page.get_size()
        images = [item.get_bounds() for item in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
        is_complete = area < _PICTURED * width * height and not document.get_formtype()
        return TextLayer(list(_letters(page)), is_complete)


def render_page(source: Path | bytes, number: int) -> Image.Image:
    with _document(source, with_forms=True) as document:
        page = document[number - 1]
        image: Image.Image = page.render(scale=_LONG_SIDE / max(page.get_size())).to_pil()
        return image.copy()  # the bitmap goes with the document


def _unhyphenated(text: str) -> str:
    """A word that a line's end cut is joined. A hyphen that belongs to it stays."""

    def joined(found: re.Match[str]) -> str:
        start, end = found.groups()
        is_own = f"{start}-{end}".lower() in lowered or (end[:1].isupper() and not start.isupper())
        return f"{start}-{end}" if is_own or not (start[-1:] + end[:1]).isalpha() else start + end

    text = re.sub(r"\xad\n?", "", text)
    lowered = text.lower()
    return _LINE_END_HYPHEN.sub(joined, text)


def _filled_fields(form: Any, page: Any, layer: Any) -> Iterator[str]:
    """Each as `label: value`. The label is the words to its left, or else the field's name."""
    from pypdfium2 import raw

    def text_of(getter: Any, field: Any) -> str:
        buffer = ctypes.create_string_buffer(size := getter(form, field, None, 0))
        getter(form, field, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
        return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())

    unseen = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        field, box = raw.FPDFPage_GetAnnot(page, n), raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetFormFieldType(form, field)
        is_tick = kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
        is_shown = kind > 0 and not raw.FPDFAnnot_GetFlags(field) & unseen
        value = text_of(raw.FPDFAnnot_GetFormFieldValue, field) if is_shown else ""
        if is_tick and not raw.FPDFAnnot_IsChecked(form, field):
            value = ""
        raw.FPDFAnnot_GetRect(field, box)
        left = (box.left - _WIDEST_LABEL, box.bottom, box.left, box.top)
        label = (
            ("" if is_tick else " ".join(layer.get_text_bounded(*left).split()))
            or text_of(raw.FPDFAnnot_GetFormFieldAlternateName, field)
            or text_of(raw.FPDFAnnot_GetFormFieldName, field)
        )
        raw.FPDFPage_CloseAnnot(field)
        if value:
            yield f"{label.rstrip(': ').rpartition(':')[2].strip()}: {value}"


def _letters(page: Any) -> Iterator[Letter]:
    from pypdfium2 import raw

    text, turn = page.get_textpage(), page.get_rotation() // 90
    left, bottom, right, top = page.get_bbox()
    corner = [(left, top), (left, bottom), (right, bottom), (right, top)][turn]
    scale = _LONG_SIDE / max(page.get_size()) * 1j**turn
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    for n in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, n)
        letter = (
            "-"
            if code in (2, 0xFFFE)
            else chr(code)
            if code < 0xD800 or 0xE000 <= code < 0x110000
            else "\ufffd"
        )
        raw.FPDFText_GetCharOrigin(text, n, x, y)
        raw.FPDFText_GetMatrix(text, n, matrix)
        along = complex(matrix.a, -matrix.b) or 1
        along /= abs(along)
        x0, y0, x1, y1 = text.get_charbox(n, loose=True)
        size = raw.FPDFText_GetFontSize(text, n) * abs(complex(matrix.c, matrix.d))
        length = (
            x1 - x0 if abs(along.imag) < 0.1 else y1 - y0 if abs(along.real) < 0.1 else size / 2
        )
        start = complex(x.value - corner[0], corner[1] - y.value) * scale
        end, size = start + along * length * scale, max(size, length / 2, 1) * abs(scale)
        yield Letter(" " if letter.isspace() else letter, start, end, along * 1j**turn, size)


@contextmanager
def _document(source: Path | bytes, with_forms: bool = False) -> Iterator[Any]:
    import pypdfium2

    with _LOCK:
        try:
            with pypdfium2.PdfDocument(source) as document:
                if with_forms:
                    document.init_forms()
                yield document
        except (pypdfium2.PdfiumError, OSError) as error:
            name = source.name if isinstance(source, Path) else "the PDF"
            raise RecordError(f"{name} could not be read as a PDF: {describe(error)}") from error
