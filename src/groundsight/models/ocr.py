"""Reads the text of a picture, with the box of each word. The models come in rapidocr's wheel."""

import math
import os
import re
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from groundsight.cache import Cache
from groundsight.core.errors import InputError, describe
from groundsight.core.picture import Picture
from groundsight.core.record import Box
from groundsight.core.strict_json import digest

_METHOD = 2
"""Raised when the lines of a picture come out differently."""
_GLIMPSE_SIDE = 448
_SIDES = (960, 1600)
"""The long side of the copy that is read, at least and at most."""
_TALL_WIDTH, _TALL_HEIGHT = 1024, 40_000
"""A tall picture is not made narrower than this, unless it would then be taller than this."""
_STRIP, _OVERLAP = 1920, 160
_LEAST_SCORE, _SURE_SCORE = 0.5, 0.95
_MOST_READERS = 8
_THREADS = "EngineConfig.onnxruntime.intra_op_num_threads"
_PARAMETERS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.return_word_box": True,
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
    words: tuple["Line", ...] = ()
    angle: float = 0.0
    """Degrees anticlockwise: 90 for an axis title that runs upwards."""


class Ocr:
    """Results are cached by content, and the models load only when one is missing."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._lock = threading.Lock()  # the detector keeps each call's options on itself

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides its results, the picture aside."""
        return digest("rapidocr", version("rapidocr"), _METHOD, _PARAMETERS, _SIDES, _GLIMPSE_SIDE)

    def lines(self, picture: Picture) -> list[Line]:
        """Every line, from the top down. This takes seconds on a full page."""
        key = digest("lines", self.identity, picture.digest)
        if (found := self.cache.get(key)) is None:
            found = list(self._recognise(picture))
            self.cache.put(key, found)
        return [
            Line(text, tuple(box), tuple(Line(word, tuple(at)) for word, at in words), angle)
            for text, box, words, angle in found
        ]

    def glimpse(self, picture: Picture) -> int:
        """About how many lines there are, from a small copy, in a tenth of a second."""
        key = digest("glimpse", self.identity, picture.digest)
        if (count := self.cache.get(key)) is None:
            width, height = picture.size
            top = picture.open().crop((0, 0, width, min(height, 3 * width)))
            count = len(self._detect(_scaled(top, _GLIMPSE_SIDE / max(top.size))))
            self.cache.put(key, count)
        return int(count)

    def _recognise(self, picture: Picture) -> Iterator[list[Any]]:
        width, height = picture.size
        scale = min(max(width, height, _SIDES[0]), _SIDES[1]) / max(width, height)
        if height > 2 * width:
            scale = max(scale, min(1, _TALL_WIDTH / width, _TALL_HEIGHT / height))
        pixels = _scaled(picture.open(), scale)
        # One line is too little work to share between cores, so each core reads its own.
        with ThreadPoolExecutor(_threads() or min(os.cpu_count() or 1, _MOST_READERS)) as pool:
            read = list(pool.map(partial(_lines, self._recogniser, pixels), self._detect(pixels)))
        for score, text, words, corners in chain.from_iterable(read):
            if score < _LEAST_SCORE or not text.strip():
                continue
            corners = corners / scale
            run, rise = (corners[1] - corners[0]).tolist()
            yield [
                text.strip(),
                _stretch(corners, 0, 1),
                [[word, _stretch(corners, start, end)] for word, start, end in words],
                round(math.degrees(math.atan2(-rise, run)), 2),
            ]

    def _detect(self, pixels: np.ndarray) -> list[np.ndarray]:
        """The corners of each line, clockwise from the top left. Tall pictures go in strips."""
        found, step, margin = [], _STRIP - _OVERLAP, _OVERLAP // 2
        tops = range(0, max(1, len(pixels) - _OVERLAP), step)
        for top in tops:
            with self._lock:
                result = self._detector(pixels[top : top + _STRIP], use_det=True, use_rec=False)
            first = margin if top else -math.inf
            last = margin + step if top != tops[-1] else math.inf
            boxes = getattr(result, "boxes", None)
            for corners in () if boxes is None else boxes:
                if first <= corners[:, 1].mean() < last:
                    found.append(np.asarray(corners + np.array([0, top]), dtype=np.float32))
        return found

    @cached_property
    def _detector(self) -> Any:
        return _engine(_threads())

    @cached_property
    def _recogniser(self) -> Any:
        return _engine(threads=1)


def _threads() -> int | None:
    """ONNX Runtime takes every core, unless it is told what torch and NumPy read from here."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return int(threads) if threads.isdecimal() else None


def _engine(threads: int | None) -> Any:
    """It loads each of its models at first use."""
    try:
        from rapidocr import RapidOCR
    except ImportError as error:
        raise InputError(
            f"text recognition could not be loaded ({describe(error)}); if libGL is missing, "
            "replace opencv-python with opencv-python-headless"
        ) from error
    return RapidOCR(params=_PARAMETERS | ({_THREADS: threads} if threads else {}))


class _Reading(NamedTuple):
    score: float
    text: str
    words: list[tuple[str, float, float]]
    """Each with where it starts and ends along the line."""
    corners: np.ndarray
    """In reading order."""


def _lines(engine: Any, pixels: np.ndarray, corners: np.ndarray) -> list[_Reading]:
    """Usually one. The detector takes the close ticks of an axis for one line that runs upwards."""
    whole = _read(engine, pixels, corners)
    width, height = (math.dist(corners[0], corners[n]) for n in (1, 3))
    if height < 1.2 * width or (whole.score >= _SURE_SCORE and not re.search(r"\d \d", whole.text)):
        return [whole]
    rows = [_read(engine, pixels, row) for row in _rows(pixels, corners)]
    ticks = [int(it.text) for it in rows if it.text.isdecimal() and it.score > 0.8]
    falling = sum(above > below for above, below in pairwise(ticks))
    return rows if falling >= max(1, 0.6 * (len(rows) - 1)) and max(ticks) >= 10 else [whole]


def _rows(pixels: np.ndarray, corners: np.ndarray) -> Iterator[np.ndarray]:
    """The corners of each band of ink across an upright box."""
    left, top = np.maximum(corners.min(axis=0), 0).astype(int)
    right, bottom = corners.max(axis=0).astype(int)
    grey = pixels[top : bottom + 1, left : right + 1].mean(axis=2)
    ink = abs(grey - np.median(grey)).sum(axis=1)
    edges = np.flatnonzero(np.diff(ink > 0.3 * np.percentile(ink, 90), prepend=False, append=False))
    for start, end in (top + edges).reshape(-1, 2):
        if end - start >= 6:
            above, below = start - (end - start) / 5, end + (end - start) / 5
            yield np.array([[left, above], [right, above], [right, below], [left, below]], "f4")


def _read(engine: Any, pixels: np.ndarray, corners: np.ndarray) -> _Reading:
    width, height = (math.dist(corners[0], corners[n]) for n in (1, 3))
    # A narrow box holds a lone digit, or a label that runs upwards or downwards.
    turns = (0,) if height < 1.2 * width else (0, 1, -1) if height < 2.2 * width else (1, -1)
    readings = []
    for turn in turns:
        turned = np.roll(corners, turn, axis=0)
        result = engine.recognize_txt([_straightened(pixels, turned)])
        text, score = result.txts[0], result.scores[0]
        if turn and 0 in turns and len(text) < 2:
            continue
        readings.append(_Reading(score, text, _words(result.word_results[0]), turned))
        if score >= _SURE_SCORE:
            break
    return max(readings, key=lambda reading: reading.score)


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def _words(read: Any) -> list[tuple[str, float, float]]:
    """The recogniser gives the step at which it read each letter, and a letter takes about two."""
    steps = read.line_txt_len
    return [
        ("".join(letters), max(0, (at[0] - 0.9) / steps), min(1, (at[-1] + 1.2) / steps))
        for letters, at in zip(read.words, read.word_cols, strict=True)
    ]


def _stretch(corners: np.ndarray, start: float, end: float) -> list[float]:
    """The box of a stretch of a line, between two shares of its length."""
    points = [
        (corners[left] + (corners[right] - corners[left]) * share).tolist()
        for left, right in ((0, 1), (3, 2))
        for share in (start, end)
    ]
    return [round(value, 1) for value in enclosing((x, y, 0, 0) for x, y in points)]


def _straightened(pixels: np.ndarray, corners: np.ndarray) -> np.ndarray:
    import cv2

    width, height = (max(1, int(math.dist(corners[0], corners[n]))) for n in (1, 3))
    upright = np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)
    warp = cv2.getPerspectiveTransform(corners, upright)
    return cv2.warpPerspective(
        pixels, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def _scaled(image: Image.Image, scale: float) -> np.ndarray:
    """Its pixels as the engine takes them: blue, green, red."""
    width, height = (max(1, round(length * scale)) for length in image.size)
    # The engine enlarges a thin strip until it is 30 pixels thick, whatever that costs.
    canvas = Image.new("RGB", (max(width, 64), max(height, 64)), "white")
    canvas.paste(image.resize((width, height), Image.Resampling.LANCZOS))
    return np.ascontiguousarray(np.asarray(canvas)[..., ::-1])
