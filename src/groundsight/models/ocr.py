"""Reads the text of a picture, with the box of each line. The models come in rapidocr's wheel."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.core.record import Box
from groundsight.core.strict_json import digest

_GLIMPSE_SIDE = 448
_SIDES = (640, 1600)
_PARAMETERS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Det.limit_side_len": 32,  # pictures are scaled here, so the detector need not enlarge them
    # The defaults pad every line to 320 pixels, which triples the time on a chart's short labels.
    "Rec.rec_img_shape": [3, 48, 64],
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    """x, y, width and height, in pixels of the upright picture."""


class Ocr:
    """Results are cached by content, and the models load only when one is missing."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides its results, the picture aside."""
        return digest("rapidocr", version("rapidocr"), _PARAMETERS, _SIDES, _GLIMPSE_SIDE)

    def lines(self, picture: Picture) -> list[Line]:
        """Every line, from the top down. This takes seconds on a full page."""
        key = digest("lines", self.identity, picture.digest)
        if (found := self._cache.get(key)) is None:
            side = min(max(*picture.size, _SIDES[0]), _SIDES[1])
            result, scale = self._run(picture, side, recognise=True)
            texts = getattr(result, "txts", None) or ()
            found = [[text, _upright(result.boxes[n] / scale)] for n, text in enumerate(texts)]
            self._cache.put(key, found)
        return [Line(text, tuple(box)) for text, box in found]

    def glimpse(self, picture: Picture) -> int:
        """About how many lines there are, from a small copy, in a tenth of a second."""
        key = digest("glimpse", self.identity, picture.digest)
        if (count := self._cache.get(key)) is None:
            boxes = getattr(self._run(picture, _GLIMPSE_SIDE, recognise=False)[0], "boxes", None)
            count = 0 if boxes is None else len(boxes)
            self._cache.put(key, count)
        return int(count)

    def _run(self, picture: Picture, side: int, *, recognise: bool) -> tuple[Any, float]:
        from PIL import Image

        scale = side / max(picture.size)
        width, height = (max(1, round(length * scale)) for length in picture.size)
        # The engine enlarges a thin strip until it is 30 pixels thick, whatever that costs.
        canvas = Image.new("RGB", (max(width, 64), max(height, 64)), "white")
        canvas.paste(picture.open().resize((width, height), Image.Resampling.LANCZOS))
        return self._engine(canvas, use_rec=recognise), scale

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        return RapidOCR(params=_PARAMETERS)


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def _upright(corners: Any) -> list[int]:
    return [round(value) for value in enclosing((float(x), float(y), 0, 0) for x, y in corners)]
