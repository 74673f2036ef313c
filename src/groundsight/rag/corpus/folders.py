"""Reads a folder of pictures, PDFs, Office, web and text files as documents."""

import base64
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from groundsight.core.errors import RecordError, describe
from groundsight.core.picture_sources import SUFFIXES
from groundsight.rag.corpus.documents import Document, Skipped
from groundsight.rag.corpus.passages import cut_between_rows
from groundsight.readers.document_files import reading
from groundsight.readers.document_files.sections import Figure, Section
from groundsight.readers.notices import counted

_HIDDEN = (".", "~$")
"""Office keeps a lock named `~$report.docx` beside a file that is open."""
_CHARACTERS_A_DOCUMENT = 3_000
"""About a page."""
_CHARACTERS_OF_A_STAMP = 25
"""A scanned page often has this much in its text layer: its number, or the scanner's name."""


def is_document_file(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, ".pdf", *reading.SUFFIXES)


def read_folder(root: Path, without: Path | None = None) -> Iterator[Document | Skipped]:
    """Ids are paths from `root`. Hidden files, and the folder `without`, are passed over."""
    errors: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=errors.append):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and Path(folder, name) != without
        )
        for path in (Path(folder, name) for name in sorted(files) if not name.startswith(_HIDDEN)):
            yield from read_file(path, path.relative_to(root).as_posix(), root)
    yield from (Skipped(str(error.filename), str(error.strerror)) for error in errors)


def read_file(path: Path, name: str, root: Path | None = None) -> Iterator[Document | Skipped]:
    """A picture that it links to within `root` is left to be read under its own name."""
    suffix = path.suffix.lower()
    try:
        if not is_document_file(path):
            yield Skipped(name, "is not a picture or a document of a known kind", is_error=False)
        elif not path.is_file():
            yield Skipped(name, "is a broken link, or no ordinary file")
        elif name != name.encode(errors="replace").decode():
            yield Skipped(name.encode(errors="replace").decode(), "has a name that is not Unicode")
        elif suffix == ".pdf":
            yield from _pages(path, name)
        elif suffix in reading.SUFFIXES:
            yield from _sections(path, name, root)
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


def _sections(path: Path, name: str, root: Path | None) -> Iterator[Document | Skipped]:
    sections = reading.read_document(path)
    if not any(section.text or section.figures or section.left_out for section in sections):
        raise RecordError("is empty")
    seen: set[bytes | Path] = set()
    for section in sections:
        whole = f"{name}#page={section.page}" if section.page else name
        if section.is_hidden:
            yield Skipped(whole, "is a hidden sheet", is_error=False)
            continue
        figures = []
        for figure in section.figures:
            is_own = root and isinstance(figure.source, Path) and figure.source.is_relative_to(root)
            if not is_own and figure.source not in seen:
                seen.add(figure.source)
                figures.append(figure)
        yield from _documents(section, figures, whole, path.name)
        for notice in counted(Counter(section.left_out)):
            yield Skipped(whole, notice, is_error=False)


def _documents(section: Section, figures: list[Figure], name: str, file: str) -> Iterator[Document]:
    """A slide that is one passage and one picture is one document, as a PDF's page is."""
    parts = cut_between_rows(section.text, _CHARACTERS_A_DOCUMENT)
    joint = "&" if section.page else "#"
    if section.page and len(figures) == 1 and not parts[1:]:
        text, [figure] = "".join(parts), figures
        yield Document(name, text, _location(figure), file, figure.caption, wants_ocr=not text)
        return
    for number, part in enumerate(parts, 1):
        title = f"{file}, {section.title}" if number > 1 and section.title else file
        yield Document(f"{name}{joint}part={number}" if parts[1:] else name, part, title=title)
    for number, figure in enumerate(figures, 1):
        caption = "\n".join(filter(None, (section.title, figure.caption)))
        image, own_name = _location(figure), f"{name}{joint}picture={number}"
        yield Document(own_name, "", image, file, caption, wants_ocr=True)


def _location(figure: Figure) -> str:
    if isinstance(figure.source, Path):
        return str(figure.source)
    return f"data:;base64,{base64.b64encode(figure.source).decode()}"
