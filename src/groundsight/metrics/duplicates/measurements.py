"""The costly steps in finding copies of pictures, each of which the engine batches and caches."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any, Self

from PIL import Image

from groundsight.core.errors import Failure, RecordError
from groundsight.core.limits import MAX_PICTURE_BYTES
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest
from groundsight.metrics.duplicates.phash import phash
from groundsight.metrics.duplicates.views import Guess, Views, guesses
from groundsight.metrics.measurement import Measurement

METHOD = 1
"""Part of every cache key here. Raise it with any change that could alter a value."""
_PIXELS = 320**2
"""Pictures are compared with at most this many."""
_SCENES_HELD = 400
Stamp = tuple[str, int, int, int, int]
"""A path, and what changes when its file does."""
_unpack = lru_cache(maxsize=1000)(Views.from_bytes)


@dataclass(frozen=True)
class Content:
    """A picture, equal to any other that has the same bytes."""

    key: str
    picture: Picture = field(compare=False)

    @classmethod
    def of(cls, picture: Picture) -> Self:
        """Hashes a file without decoding it, which is what makes a warm cache quick."""
        try:
            stamp = _stamp_by_name(picture) or (picture.path and _stamp(str(picture.path)))
            if stamp:
                return cls(f"{_file_digest(*stamp)}#{picture.page}", picture)
        except OSError:
            pass  # decoding says what is wrong with the file
        return cls(picture.digest, picture)


def _stamp_by_name(picture: Picture) -> Stamp | None:
    """Tries the likeliest place, as `Picture.path` takes longer than all else on a warm cache."""
    if not picture.name or picture.store:
        return None
    try:
        return _stamp(os.path.join(picture.base or "", picture.name))  # noqa: PTH118
    except (OSError, ValueError):
        return None


def _stamp(path: str) -> Stamp | None:
    found = os.stat(path)  # noqa: PTH116
    if not stat.S_ISREG(found.st_mode) or found.st_size > MAX_PICTURE_BYTES:
        return None
    return path, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


@lru_cache(maxsize=2**16)
def _file_digest(path: str, *_version: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@lru_cache(maxsize=2**16)
def _key(step: str, *contents: str) -> str:
    return digest("duplicates", METHOD, step, contents)


def _each(batch: Sequence[Any], measure: Callable[[Any], Any]) -> Iterator[tuple[int, Any]]:
    for position, item in enumerate(batch):
        try:
            yield position, measure(item)
        except RecordError as error:
            yield position, Failure(str(error))


def shrunk(picture: Picture) -> Image.Image:
    image = picture.open()
    scale = (_PIXELS / (image.width * image.height)) ** 0.5
    if scale >= 1:
        return image
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)


@dataclass(frozen=True)
class PerceptualHash(Measurement):
    """A picture's `phash`."""

    content: Content

    @property
    def key(self) -> str:
        return _key("phash", self.content.key)

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, Any]]:
        return _each(batch, lambda item: phash(item.content.picture.open()))


@dataclass(frozen=True)
class Fingerprint(Measurement):
    """A picture's `Views`, as bytes."""

    content: Content

    @property
    def key(self) -> str:
        return _key("views", self.content.key)

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, Any]]:
        return _each(batch, lambda item: Views.of(shrunk(item.content.picture)).to_bytes())


@dataclass(frozen=True)
class Suspects(Measurement):
    """The pairs among some pictures that may be copies: two positions, and the guesses."""

    contents: Sequence[Content]
    fingerprints: Sequence[bytes]

    @cached_property
    def key(self) -> str:
        return digest("duplicates", METHOD, "suspects", [it.key for it in self.contents])

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, Any]]:
        def suspects(item: Self) -> list[Any]:
            views = enumerate(map(_unpack, item.fingerprints))
            return [
                [first, second, [asdict(guess) for guess in found]]
                for (first, ours), (second, theirs) in combinations(views, 2)
                if (found := guesses(ours, theirs))
            ]

        return _each(batch, suspects)


@dataclass(frozen=True)
class AreCopies(Measurement):
    """Whether two suspects, once aligned, show the same thing."""

    first: Content
    second: Content
    guesses: Sequence[dict[str, Any]]

    @property
    def key(self) -> str:
        return _key("copies", self.first.key, self.second.key)

    @classmethod
    def measure(cls, batch: Sequence[Self]) -> Iterator[tuple[int, Any]]:
        from groundsight.metrics.duplicates.comparison import Scene, are_copies

        @lru_cache(maxsize=_SCENES_HELD)
        def scene(content: Content) -> Scene:
            return Scene(shrunk(content.picture))

        def compare(pair: Self) -> bool:
            found = [Guess(**guess) for guess in pair.guesses]
            return are_copies(scene(pair.first), scene(pair.second), found)

        return _each(batch, compare)
