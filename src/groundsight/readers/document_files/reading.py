"""Chooses the reader for a document by its name. Each reader's library loads on first use."""

from functools import lru_cache
from pathlib import Path

from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import RecordError, describe
from groundsight.core.limits import MAX_DOCUMENT_BYTES, MEGABYTE
from groundsight.readers.archives import OLD_OFFICE
from groundsight.readers.document_files.sections import Section

WORKBOOKS = (".xlsx", ".xlsm")
_WORD, _SLIDES = (".docx", ".docm"), (".pptx", ".pptm")
_HTML, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown")
SUFFIXES = (*_WORD, *_SLIDES, *WORKBOOKS, *_HTML, *_MARKDOWN, ".rst", ".text", ".txt")


def read_document(path: Path) -> list[Section]:
    """Any other suffix is read as plain text. Raises `RecordError`, with a cause that follows the
    file's name. The sections are shared between callers, so do not change them."""
    try:
        found = path.stat()
        if found.st_size > MAX_DOCUMENT_BYTES:
            raise RecordError(f"is over the limit of {MAX_DOCUMENT_BYTES // MEGABYTE:,} MB")
        return _read(path, (found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    except RecordError:
        raise
    except Exception as error:  # a damaged archive or part can raise nearly anything
        raise RecordError(f"is not a readable {path.suffix} file: {describe(error)}") from error


@lru_cache(maxsize=32)
def _read(path: Path, _version: tuple[int, ...]) -> list[Section]:
    """Many records name one file; it is read again only once it has changed."""
    suffix = path.suffix.lower()
    with path.open("rb") as content:
        if content.read(len(OLD_OFFICE)) == OLD_OFFICE:
            raise RecordError(
                "is in an old Office format or has a password; save it as .docx, .pptx or .xlsx"
            )
        content.seek(0)
        if suffix in _WORD:
            from groundsight.readers.document_files.word import read_word

            return read_word(content)
        if suffix in _SLIDES:
            from groundsight.readers.document_files.slides import read_slides

            return read_slides(content)
        if suffix in WORKBOOKS:
            from groundsight.readers.document_files.sheets import read_sheets

            return read_sheets(content)
        if suffix not in (*_HTML, *_MARKDOWN):
            return [Section(blocks=[_text(content.read())])]
        from groundsight.readers.document_files.web import read_html, read_markdown

        if suffix in _HTML:
            return [read_html(content.read(), path.parent)]
        return [read_markdown(_text(content.read()), path.parent)]


def _text(content: bytes) -> str:
    try:
        text = content.decode(unicode_encoding(content))
    except UnicodeDecodeError as error:
        kind = error.encoding.upper()
        raise RecordError(f"is not valid {kind}; save the file as UTF-8") from None
    if "\0" in text:
        raise RecordError("is not a text file")
    return text.replace("\r\n", "\n")
