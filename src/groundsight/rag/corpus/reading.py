"""Reads a corpus in whichever layout it has."""

import base64
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, RecordError, shorten
from groundsight.core.picture import Picture
from groundsight.core.strict_json import valid_unicode
from groundsight.rag.corpus import folders
from groundsight.rag.corpus.documents import Document, Skipped
from groundsight.rag.locations import absolute, is_file_name
from groundsight.readers.collections import is_collection
from groundsight.readers.data_sets import data_files
from groundsight.readers.document_files.reading import WORKBOOKS
from groundsight.readers.files import InputFile
from groundsight.readers.formats import read_file
from groundsight.settings.formats import FormatSettings

CORPUS_FILE = "corpus.jsonl"
MAVIS_TEXTS = "text_docs.jsonl"
MAVIS_CAPTIONS = "image_captions.jsonl"
_IDS = ("id", "did", "_id", "doc_id", "corpus_id", "corpus-id")
_TEXTS = ("text", "contents", "content", "markdown")

Fields = Mapping[str, Any]


def read_corpus(corpus: str | Path, without: Path | None = None) -> Iterator[Document | Skipped]:
    """Each document, or why it is none. Text is a URL. Pictures are not opened yet."""
    seen = set()
    items = (
        _rows(corpus) if isinstance(corpus, str) else _items(corpus, without and without.resolve())
    )
    for item in items:
        if isinstance(item, Skipped):
            yield item
        elif item.id in seen:
            yield Skipped(item.id, "repeats the id of an earlier document")
        else:
            seen.add(item.id)
            yield item


def _items(path: Path, without: Path | None) -> Iterator[Document | Skipped]:
    if not path.exists():
        raise InputError(f"cannot read the corpus {path}: no such file or folder")
    if not path.is_dir():
        is_document = folders.is_document_file(path) and not _lists_documents(path)
        return folders.read_file(path.absolute(), path.name) if is_document else _rows(path)
    if files := _listings(path):
        return (item for file in files for item in _rows(file))
    return folders.read_folder(path.resolve(), without)


def _lists_documents(path: Path) -> bool:
    """A workbook with a column of texts or pictures has a document a row."""
    if path.suffix.lower() not in WORKBOOKS:
        return False
    first = next(read_file(InputFile(path), FormatSettings()).rows(), None)
    return first is not None and not {*_TEXTS, "image", "caption", "title"}.isdisjoint(first.data)


def _listings(folder: Path) -> list[Path]:
    """The files that list a folder's documents: ours and BEIR's, MAVIS's, or ViDoRe's."""
    inner, mavis = folder / "corpus", (MAVIS_TEXTS, MAVIS_CAPTIONS)
    for home, names in ((folder, [CORPUS_FILE]), (folder, mavis), (inner, mavis)):
        if files := [home / name for name in names if (home / name).is_file()]:
            return files
    return data_files(inner, FormatSettings()) if inner.is_dir() and is_collection(folder) else []


def _rows(name: str | Path) -> Iterator[Document | Skipped]:
    file = InputFile(name)
    for number, row in enumerate(read_file(file, FormatSettings()).rows(), 1):
        try:
            if row.error or not isinstance(row.data, Mapping):
                raise RecordError(row.error or f"is not an object: {shorten(repr(row.data), 40)}")
            is_mavis = file.name.endswith(MAVIS_CAPTIONS)
            yield _document(_mavis_picture(row.data) if is_mavis else row.data, file, number)
        except RecordError as error:
            yield Skipped(row.place, str(error))


def _mavis_picture(row: Fields) -> Fields:
    """MAVIS searches the caption, and shows only the pixels."""
    did, caption = row.get("did"), row.get("caption") or row.get("title")
    return {"id": did, "image": f"images/{did}.jpg", "caption": caption}


def _document(fields: Fields, file: InputFile, number: int) -> Document:
    text, caption, title = _text(fields, *_TEXTS), _text(fields, "caption"), _text(fields, "title")
    if not (image := _picture(fields.get("image"))):
        text, caption = text or caption or title, ""
    if not text and not image:
        raise RecordError("has neither `text` nor `image`")
    name = _text(fields, *_IDS) or (image and Picture(image).name) or str(number)
    if image and file.store and is_file_name(image) and not Path(image).is_absolute():
        image = f"{file.store}/{posixpath.normpath(image)}"
    location = image and absolute(image, file.base)
    return Document(name, text, location, title, caption, wants_ocr=not (text or caption))


def _picture(value: Any) -> str:
    if isinstance(value, Mapping):
        value = value.get("bytes") or value.get("path")
    if isinstance(value, bytes):
        return f"data:;base64,{base64.b64encode(value).decode()}"
    return _text({"image": value}, "image")


def _text(fields: Fields, *names: str) -> str:
    for name in names:
        value = fields.get(name)
        if isinstance(value, dict | list):
            raise RecordError(f"field {name} must be text, not {shorten(repr(value), 40)}")
        if value is not None and (text := str(value).strip()):
            return valid_unicode(text)
    return ""
