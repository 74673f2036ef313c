"""Tells charts and pages from photographs, and reads what is written on them."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest
from groundsight.judges.local.excerpts import Unit
from groundsight.judges.local.findings import CHARTS, PAGES
from groundsight.judges.local.layout import units_on
from groundsight.models.ocr import Ocr

_FEWEST_LINES = 3
_FLAT = 0.3
_WRITTEN_AREA = 0.1
_MOST_CHART_WORDS = 150
_LOOKS = re.compile(
    r"\b(?:red|orange|yellow|green|blue|purple|pink|brown|gr[ae]y|(?:black|white|dark) background"
    r"|colou?r(?:ed|s|ful)?|(?:photo(?:graph)?|picture|drawing|icon)s? of|wear(?:s|ing)|smiling)\b"
)


@dataclass(frozen=True)
class PageText:
    domain: str
    units: tuple[Unit, ...]


def is_about_looks(claim: str) -> bool:
    """Whether the claim concerns what no reading of the text can settle, such as a colour."""
    return bool(_LOOKS.search(claim)) and not re.search(r"\d", claim)


class PageReader:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._ocr = Ocr(cache)
        self.read = lru_cache(maxsize=32)(self._read)

    @property
    def identity(self) -> str:
        return self._ocr.identity

    def _read(self, picture: Picture) -> PageText | None:
        """None for a picture with little writing, such as a street with a few signs."""
        is_drawn = self._flatness(picture) >= _FLAT
        if not is_drawn and self._ocr.glimpse(picture) < _FEWEST_LINES:
            return None
        lines = self._ocr.lines(picture)
        area = sum(line.box[2] * line.box[3] for line in lines) / (
            picture.size[0] * picture.size[1]
        )
        count = sum(len(line.text.split()) for line in lines)
        if count < (5 if is_drawn else 8) or not (is_drawn or area >= _WRITTEN_AREA):
            return None
        numbers = sum(not re.search(r"[^\W\d]{2}", line.text) for line in lines)
        is_chart = numbers >= max(4, len(lines) / 4) and count - numbers <= _MOST_CHART_WORDS
        units = units_on(lines)
        return PageText(CHARTS if is_chart else PAGES, units) if units else None

    def _flatness(self, picture: Picture) -> float:
        """The share of its commonest colour, which is large on paper and screens."""
        key = digest("flatness", picture.digest)
        if (share := self._cache.get(key)) is None:
            coarse = np.asarray(picture.open().resize((96, 96), 0), dtype=np.int32) // 4
            share = float(np.bincount((coarse @ [4096, 64, 1]).ravel()).max() / 96**2)
            self._cache.put(key, share)
        return float(share)
