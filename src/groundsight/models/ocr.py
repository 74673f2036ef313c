"""Reads the text of a picture, with the box of each line. The models come in rapidocr's wheel."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

from PIL import Image

from groundsight.cache import Cache
from groundsight.core.errors import InputError, describe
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
            found = self._recognise(picture)
            self._cache.put(key, found)
        return [Line(text, tuple(box)) for text, box in found]

    def glimpse(self, picture: Picture) -> int:
        """About how many lines there are, from a small copy, in a tenth of a second."""
        key = digest("glimpse", self.identity, picture.digest)
        if (count := self._cache.get(key)) is None:
            result = self._engine(_scaled(picture, _GLIMPSE_SIDE), use_det=True, use_rec=False)
            boxes = getattr(result, "boxes", None)
            count = 0 if boxes is None else len(boxes)
            self._cache.put(key, count)
        return int(count)

    def _recognise(self, picture: Picture) -> list[tuple[str, list[int]]]:
        side = min(max(*picture.size, _SIDES[0]), _SIDES[1])
        image = _scaled(picture, side)
        result = self._engine(image, use_det=True, use_rec=True)
        found = []
        for n, text in enumerate(getattr(result, "txts", None) or ()):
            x, y, width, height = box = enclosing((x, y, 0, 0) for x, y in result.boxes[n].tolist())
            if height >= 1.5 * width:
                # The engine reads upright lines from the top down, but axis labels run upwards.
                turned = image.crop((x, y, x + width, y + height)).rotate(-90, expand=True)
                again = self._engine(turned, use_det=False, use_rec=True)
                if getattr(again, "txts", None) and again.scores[0] > result.scores[n]:
                    text = again.txts[0]
            found.append((text, [round(value * max(picture.size) / side) for value in box]))
        return found

    @cached_property
    def _engine(self) -> Any:
        try:
            from rapidocr import RapidOCR
        except ImportError as error:
            raise InputError(
                f"text recognition could not be loaded ({describe(error)}); if libGL is missing, "
                "replace opencv-python with opencv-python-headless"
            ) from error
        return RapidOCR(params=_PARAMETERS)


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def _scaled(picture: Picture, side: int) -> Image.Image:
    width, height = (max(1, round(length * side / max(picture.size))) for length in picture.size)
    # The engine enlarges a thin strip until it is 30 pixels thick, whatever that costs.
    canvas = Image.new("RGB", (max(width, 64), max(height, 64)), "white")
    canvas.paste(picture.open().resize((width, height), Image.Resampling.LANCZOS))
    return canvas
