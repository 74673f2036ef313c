"""The one way in for pictures."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from PIL import Image

from groundsight.core import picture_sources as sources
from groundsight.core.errors import RecordError, shorten
from groundsight.core.pixels import decode, pixel_digest


@dataclass(frozen=True, slots=True)
class _Facts:
    digest: str
    size: tuple[int, int]
    as_stored: bool


class Picture:
    """A picture from a path, `file://` URL, data URI, base64, bytes, PIL image or `{bytes, path}`.

    Nothing is read until it is needed; a missing or corrupt picture then raises `RecordError`.
    """

    def __init__(self, source: Any, base: Path | None = None, *, allow_urls: bool = False) -> None:
        if isinstance(source, Mapping):
            source = source.get("bytes") or source.get("path") or source.get("url")
        if isinstance(source, os.PathLike):
            source = os.fsdecode(source)
        elif isinstance(source, bytearray | memoryview):
            source = bytes(source)
        if isinstance(source, str):
            source = source.strip()
        if not isinstance(source, str | bytes | Image.Image) or not source:
            raise RecordError(
                "a picture must be a path, data URI, base64, bytes or PIL image, "
                f"not {shorten(repr(source))}"
            )
        self._source = source
        self._base = base
        self._allow_urls = allow_urls
        is_named = isinstance(source, str) and not sources.is_inline(source)
        self.name: str | None = str(source) if is_named else None
        """The path or URL as it was written; None for a picture given inline."""

    def __repr__(self) -> str:
        return f"Picture({self.name!r})" if self.name else "Picture(<inline>)"

    @property
    def path(self) -> Path | None:
        """The file that holds it, if one does."""
        return self._content if isinstance(self._content, Path) else None

    @property
    def digest(self) -> str:
        """A hash of the normalised pixels: the same whatever the name or the way in."""
        return self._facts.digest

    @property
    def size(self) -> tuple[int, int]:
        """Width and height when upright."""
        return self._facts.size

    @property
    def plain_path(self) -> Path | None:
        """`path`, if simply opening that file gives the pixels of `open`."""
        return self.path if self._facts.as_stored else None

    def open(self) -> Image.Image:
        """A fresh copy of the pixels: upright, RGB, transparency on white."""
        return decode(self._content, self._label)[0]

    @property
    def _label(self) -> str:
        return f"picture {shorten(self.name, 200)!r}" if self.name else "the inline picture"

    @cached_property
    def _content(self) -> Path | bytes | Image.Image:
        source = self._source
        if not isinstance(source, str):
            return source
        if self.name is None:
            return sources.decode_inline(source)
        if not sources.is_url(source):
            return sources.locate(source, self._base)
        if not self._allow_urls:
            raise RecordError(f"{self._label} is a URL; pass --allow-urls to fetch it")
        return sources.fetch(source)

    @cached_property
    def _facts(self) -> _Facts:
        content = self._content
        if not isinstance(content, Path):
            return _measure(content, self._label)
        stat = content.stat()
        return _measure_file(content, self._label, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


def _measure(content: Path | bytes | Image.Image, label: str) -> _Facts:
    image, as_stored = decode(content, label)
    return _Facts(pixel_digest(image), image.size, as_stored)


@lru_cache(maxsize=20_000)
def _measure_file(path: Path, label: str, *_version: int) -> _Facts:
    """Many records name one file; it is decoded again only once it has changed."""
    return _measure(path, label)
