"""Reads a folder of pictures, PDFs and text files as documents."""

import os
from collections.abc import Iterator
from pathlib import Path

from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import RecordError, describe
from groundsight.core.picture_sources import SUFFIXES
from groundsight.rag.corpus.documents import Document, Skipped
from groundsight.rag.corpus.passages import cut

_TEXT_SUFFIXES = (".markdown", ".md", ".rst", ".text", ".txt")
_CHARACTERS_A_DOCUMENT = 3_000
"""About a page."""
_CHARACTERS_OF_A_STAMP = 25
"""A scanned page often has this much in its text layer: its number, or the scanner's name."""


def is_document_file(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, ".pdf", *_TEXT_SUFFIXES)


def read_folder(root: Path, without: Path | None = None) -> Iterator[Document | Skipped]:
    """Ids are paths from `root`. Hidden files, and the folder `without`, are passed over."""
    errors: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=errors.append):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and Path(folder, name) != without
        )
        for path in (Path(folder, name) for name in sorted(files) if not name.startswith(".")):
            yield from read_file(path, path.relative_to(root).as_posix())
    yield from (Skipped(str(error.filename), str(error.strerror)) for error in errors)


def read_file(path: Path, name: str) -> Iterator[Document | Skipped]:
    suffix = path.suffix.lower()
    try:
        if not is_document_file(path):
            yield Skipped(name, "is not a picture, PDF or text file", is_error=False)
        elif not path.is_file():
            yield Skipped(name, "is a broken link, or no ordinary file")
        elif name != name.encode(errors="replace").decode():
            yield Skipped(name.encode(errors="replace").decode(), "has a name that is not Unicode")
        elif suffix == ".pdf":
            yield from _pages(path, name)
        elif suffix in _TEXT_SUFFIXES:
            yield from _passages(path, name)
        else:
            yield Document(name, image=str(path), wants_ocr=True)
    except (RecordError, OSError) as error:
        yield Skipped(name, describe(error))


def _pages(path: Path, name: str) -> Iterator[Document | Skipped]:
    from groundsight.core import pdf

    for number in range(1, pdf.page_count(path) + 1):
        page = f"#page={number}"
        try:
            text = pdf.page_text(path, number).strip()
        except RecordError as error:
            yield Skipped(name + page, str(error))
            continue
        is_scan = len(text) <= _CHARACTERS_OF_A_STAMP
        yield Document(name + page, text, f"{path}{page}", path.name, wants_ocr=is_scan)


def _passages(path: Path, name: str) -> Iterator[Document]:
    content = path.read_bytes()
    try:
        text = content.decode(unicode_encoding(content))
    except UnicodeDecodeError:
        raise RecordError("is not valid UTF-8; save the file as UTF-8") from None
    if "\0" in text:
        raise RecordError("is not a text file")
    parts = cut(text.replace("\r\n", "\n"), _CHARACTERS_A_DOCUMENT)
    if not parts:
        raise RecordError("is empty")
    for number, part in enumerate(parts, 1):
        yield Document(f"{name}#part={number}" if parts[1:] else name, part, title=path.name)
