"""Reads the pictures that are pages or charts, and so tells them from photographs."""

import re
from functools import lru_cache

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.documents.parts import Document
from groundsight.documents.pictures import READER_VERSION, read_picture
from groundsight.models.ocr import Ocr

_LOOKS = re.compile(
    r"\b(?:red|orange|yellow|green|blue|purple|pink|brown|gr[ae]y|(?:black|white|dark) background"
    r"|colou?r(?:ed|s|ful)?|(?:photo(?:graph)?|picture|drawing|icon)s? of|wear(?:s|ing)|smiling)\b"
)


def is_about_looks(claim: str) -> bool:
    """Whether the claim concerns what no reading of the text can settle, such as a colour."""
    return bool(_LOOKS.search(claim)) and not re.search(r"\d", claim)


class PageReader:
    def __init__(self, cache: Cache) -> None:
        self._ocr = Ocr(cache)
        self.read = lru_cache(maxsize=32)(self._read)

    @property
    def identity(self) -> str:
        return f"{self._ocr.identity}, reader {READER_VERSION}"

    def _read(self, picture: Picture) -> Document | None:
        """None for a picture with little writing, such as a street with a few signs."""
        document = read_picture(picture, self._ocr)
        return None if document == Document() else document
