"""Reads a picture or a PDF page as a document: its sentences, tables and charts."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import TypeAdapter

from groundsight.core.pdf import text_layer
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest
from groundsight.documents.layout.forms import captioned, fields_table, paired
from groundsight.documents.layout.paragraphs import prose_in, text_blocks
from groundsight.documents.layout.phrases import phrases_of, without
from groundsight.documents.layout.receipts import is_receipt, read_receipt
from groundsight.documents.layout.rules import rules_on
from groundsight.documents.layout.tables import find_tables
from groundsight.documents.parts import Chart, Document, Table
from groundsight.documents.text_layer import layer_lines, without_lines
from groundsight.models.ocr import Line, Ocr

READER_VERSION = 4
"""For the judge's signature. Raise it with any change that reads a page differently."""

_FEWEST_LINES = 3
_FLAT, _PAPER = 0.3, 0.2
_WRITTEN_AREA = 0.1
_MOST_SIDE = 1250
"""Larger pictures are shrunk until their short side is this, to bound the time."""
_STORED = TypeAdapter(Document)


def read_picture(picture: Picture, ocr: Ocr) -> Document:
    """Empty for a picture with little writing, such as a street with a few signs.

    The result is kept in the cache that `ocr` uses.
    """
    key = digest("document", _reader_digest(), ocr.identity, picture.digest, bool(picture.pdf))
    if (stored := ocr.cache.get(key)) is not None:
        return _STORED.validate_python(stored)
    pixels = np.asarray(picture.open())
    document = read_lines(_writing(picture, pixels, ocr), pixels)
    ocr.cache.put(key, _STORED.dump_python(document, mode="json"))
    return document


def read_lines(lines: Sequence[Line], pixels: np.ndarray) -> Document:
    """The document that these lines make, on a page with these RGB pixels."""
    from groundsight.documents.charts.reading import find_charts  # loads OpenCV and SciPy

    scale = min(1, _MOST_SIDE / min(pixels.shape[:2]))
    phrases = phrases_of(lines, scale)
    if not phrases:
        return Document()
    if scale < 1:
        size = [round(side * scale) for side in pixels.shape[1::-1]]
        pixels = np.asarray(
            Image.fromarray(pixels).resize((size[0], size[1]), Image.Resampling.BOX)
        )
    if is_receipt(phrases):
        tables, rest = read_receipt(phrases)
        fields = fields_table(paired(phrases, set()), set(), beside=tables)
        return Document(tuple(text_blocks(rest, by_line=True)), (*tables, *fields))
    prose = prose_in(phrases)
    found = find_charts(pixels, phrases, prose, scale)
    tables, rest = find_tables(without(phrases, found.used), prose, rules_on(pixels, phrases))
    ticks = [tick for tick in found.ticks if tick in rest]
    rest = captioned(paired(without(rest, ticks), prose), prose)
    fields = fields_table(rest, prose)
    pies = [Chart("pie", it) for it in fields if _are_shares(it) and not found.charts]
    blocks = text_blocks([*rest, *found.loose, *ticks])
    return Document(tuple(blocks), (*tables, *([] if pies else fields)), (*found.charts, *pies))


def _are_shares(fields: Table) -> bool:
    """Whether they make a whole, as the labels around a pie do, though no disc was found."""
    shares = [re.fullmatch(r"(\d+(?:\.\d+)?) ?%", row.cells[0].text) for row in fields.rows]
    return (
        len(shares) > 1
        and all(shares)
        and abs(sum(float(it[1]) for it in shares if it) - 100) < 2.5
    )


def _writing(picture: Picture, pixels: np.ndarray, ocr: Ocr) -> list[Line]:
    """The lines of a page, chart or screen, and none for a photograph."""
    if picture.pdf:
        layer = text_layer(picture.pdf, picture.page or 1)
        lines = layer_lines(layer, pixels)
        if len(lines) >= _FEWEST_LINES:
            if not layer.is_complete:
                lines += ocr.lines(Picture(Image.fromarray(without_lines(pixels, lines))))
            return lines
    sample = _sample(pixels)
    # The commonest colour covers much of a sheet of paper or a screen.
    is_drawn = np.bincount(sample // 4 @ [4096, 64, 1]).max() >= _FLAT * len(sample)
    has_paper = (sample.min(axis=1) > 225).mean() >= _PAPER  # as a brochure has, beside its photo
    if not is_drawn and not has_paper and ocr.glimpse(picture) < _FEWEST_LINES:
        return []
    lines = ocr.lines(picture)
    area = sum(line.box[2] * line.box[3] for line in lines) / (picture.size[0] * picture.size[1])
    words = sum(len(line.words or line.text.split()) for line in lines)
    least = 5 if is_drawn else 8 if area >= _WRITTEN_AREA else 40
    return lines if words >= least else []


def _sample(pixels: np.ndarray) -> np.ndarray:
    rows, columns = ((np.arange(96) + 0.5) * side // 96 for side in pixels.shape[:2])
    sample = pixels[np.ix_(rows.astype(int), columns.astype(int))]
    return np.asarray(sample, dtype=np.int32).reshape(-1, 3)


@cache
def _reader_digest() -> str:
    """The rules of reading are code, so a stored document lasts only as long as that code."""
    return digest([path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))])
