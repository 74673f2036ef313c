"""Turns batches of documents into parts. It touches no index, so it can run anywhere."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from groundsight.core.errors import RecordError
from groundsight.core.picture import Picture
from groundsight.core.picture_sources import split_page
from groundsight.models.ocr import Ocr
from groundsight.rag.corpus.documents import Document, Form, Skipped
from groundsight.rag.corpus.passages import cut
from groundsight.rag.index.encoders import Encoder, EncoderSpec, Space, Vectors
from groundsight.rag.index.parts import Part, Rows, table_name

_CHARACTERS_A_PASSAGE = 800
"""About 130 words, as in the passages that retrieval encoders are trained on."""
_LONGEST_TITLE = 200


def encode_batch(
    encoder: Encoder, batch: Sequence[Document], copies: Mapping[str, str] | None = None
) -> Part:
    """`copies` says where the files are that this machine lacks."""
    spec, part = encoder.spec, Part([])
    pictures: list[Picture | None] = []
    for document in batch:
        picture = _picture(document.image, spec, copies or {}) if document.image else None
        try:
            document = _completed(document, picture, encoder.ocr if spec.ocr else None)
        except RecordError as error:
            part.skipped.append(Skipped(document.id, str(error)))
            continue
        if spec.modality == "text" and not document.words:
            part.skipped.append(Skipped(document.id, "has no text", is_error=False))
        else:
            part.documents.append(document)
            pictures.append(None if spec.modality == "text" else picture)
    forms = np.array([document.form for document in part.documents])
    for space in spec.models if part.documents else ():
        owners, vectors = _vectors(encoder, space, part.documents, pictures)
        for form in Form if owners else ():
            if (own := forms[owners] == form).any():
                rows = Rows(vectors[own].astype(np.float16), np.array(owners, np.int64)[own])
                part.tables[table_name(space, form)] = rows
    return part


def _picture(name: str, spec: EncoderSpec, copies: Mapping[str, str]) -> Picture:
    file = split_page(name)[0]
    here = copies.get(file, file) + name[len(file) :]
    return Picture(here, allow_urls=spec.allow_urls, store=spec.store)


def _completed(document: Document, picture: Picture | None, ocr: Ocr | None) -> Document:
    """Raises `RecordError` if its picture cannot be read."""
    if not (picture and picture.digest and ocr and document.wants_ocr):
        return document
    text = "\n".join(line.text for line in ocr.lines(picture)).strip()
    is_more = len(text) > len(document.text)
    return replace(document, text=text, text_is_ocr=True) if is_more else document


def _vectors(
    encoder: Encoder, space: Space, documents: list[Document], pictures: list[Picture | None]
) -> tuple[list[int], Vectors]:
    if space is Space.PICTURE:
        shown = {at: picture for at, picture in enumerate(pictures) if picture}
        return list(shown), encoder.pictures(list(shown.values()))
    if space is Space.JOINT:
        is_mute = encoder.spec.modality == "picture"
        texts = ["" if is_mute else _titled(document, document.words) for document in documents]
        items = list(zip(texts, pictures, strict=True))
        return list(range(len(documents))), encoder.joint(items, "document")
    passages = [
        (at, _titled(document, passage))
        for at, document in enumerate(documents)
        for passage in cut(document.words or document.title, _CHARACTERS_A_PASSAGE)
    ]
    return [at for at, _ in passages], encoder.passages([text for _, text in passages])


def _titled(document: Document, text: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, (document.title[:_LONGEST_TITLE], text))))
