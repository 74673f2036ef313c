"""Reads a corpus in whichever layout it has."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, RecordError, shorten
from groundsight.core.picture import Picture
from groundsight.core.strict_json import valid_unicode
from groundsight.rag.corpus import folders
from groundsight.rag.corpus.documents import Document, Skipped
from groundsight.rag.locations import absolute
from groundsight.readers.files import InputFile
from groundsight.readers.json_files import read_json

CORPUS_FILE = "corpus.jsonl"
MAVIS_TEXTS = "text_docs.jsonl"
MAVIS_CAPTIONS = "image_captions.jsonl"
_IDS = ("id", "did", "_id", "doc_id")
_TEXTS = ("text", "contents", "content")

Fields = Mapping[str, Any]


def read_corpus(path: Path, without: Path | None = None) -> Iterator[Document | Skipped]:
    """Each document, or why it is none. Pictures are not opened yet."""
    seen = set()
    for item in _items(path, without and without.resolve()):
        if isinstance(item, Skipped):
            yield item
        elif item.id in seen:
            yield Skipped(item.id, "repeats the id of an earlier document")
        else:
            seen.add(item.id)
            yield item


def mavis_picture(row: Fields) -> Fields:
    """A line of `image_captions.jsonl`. MAVIS searches the caption, and shows only the pixels."""
    did = row.get("did")
    return {
        "id": did,
        "image": f"images/{did}.jpg",
        "caption": row.get("caption") or row.get("title"),
    }


def document_from(fields: Any, base: Path, number: int) -> Document:
    if not isinstance(fields, Mapping):
        raise RecordError(f"a document must be an object, not {shorten(repr(fields), 40)}")
    text, caption, image = _text(fields, *_TEXTS), _text(fields, "caption"), _text(fields, "image")
    title = _text(fields, "title")
    if not image:
        text, caption = text or caption or title, ""
    if not text and not image:
        raise RecordError("has neither `text` nor `image`")
    name = _text(fields, *_IDS) or (image and Picture(image).name) or str(number)
    location = image and absolute(image, base)
    return Document(name, text, location, title, caption, wants_ocr=not (text or caption))


def _items(path: Path, without: Path | None) -> Iterator[Document | Skipped]:
    if not path.exists():
        raise InputError(f"cannot read the corpus {path}: no such file or folder")
    if not path.is_dir():
        if folders.is_document_file(path):
            return folders.read_file(path.absolute(), path.name)
        return _lines(path, mavis_picture if path.name == MAVIS_CAPTIONS else None)
    if (path / CORPUS_FILE).is_file():
        return _lines(path / CORPUS_FILE)
    for folder in (path, path / "corpus"):
        if files := [f for name in (MAVIS_TEXTS, MAVIS_CAPTIONS) if (f := folder / name).is_file()]:
            return (item for file in files for item in _items(file, without))
    return folders.read_folder(path.resolve(), without)


def _lines(
    path: Path, translate: Callable[[Fields], Fields] | None = None
) -> Iterator[Document | Skipped]:
    base = path.absolute().parent
    for number, row in enumerate(read_json(InputFile(path)).rows(), 1):
        try:
            if row.error:
                raise RecordError(row.error)
            fields = translate(row.data) if translate and isinstance(row.data, dict) else row.data
            yield document_from(fields, base, number)
        except RecordError as error:
            yield Skipped(row.place, str(error))


def _text(fields: Fields, *names: str) -> str:
    for name in names:
        value = fields.get(name)
        if isinstance(value, dict | list):
            raise RecordError(f"field {name} must be text, not {shorten(repr(value), 40)}")
        if value is not None and (text := str(value).strip()):
            return valid_unicode(text)
    return ""
