"""Pages of PDF files, numbered from 1."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from groundsight.core.errors import RecordError, describe

_LONG_SIDE = 1600
"""About 140 dots an inch on A4, at which small print can still be read."""
_LOCK = threading.Lock()  # PDFium may not be entered from two threads


def is_pdf(source: Path | bytes) -> bool:
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(5)
    return source.startswith(b"%PDF-")


def page_count(source: Path | bytes) -> int:
    with _document(source) as document:
        return len(document)


def page_text(source: Path | bytes, number: int) -> str:
    """The page's text layer, which is empty for a scan."""
    with _document(source) as document:
        return str(document[number - 1].get_textpage().get_text_bounded()).replace("\r\n", "\n")


def render_page(source: Path | bytes, number: int) -> Image.Image:
    with _document(source) as document:
        page = document[number - 1]
        image: Image.Image = page.render(scale=_LONG_SIDE / max(page.get_size())).to_pil()
        return image.copy()  # the bitmap goes with the document


@contextmanager
def _document(source: Path | bytes) -> Iterator[Any]:
    import pypdfium2

    with _LOCK:
        try:
            with pypdfium2.PdfDocument(source) as document:
                yield document
        except (pypdfium2.PdfiumError, OSError) as error:
            name = source.name if isinstance(source, Path) else "the PDF"
            raise RecordError(f"{name} could not be read as a PDF: {describe(error)}") from error
