"""The one way in for pictures."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from PIL import Image

from groundsight.core import picture_sources as sources
from groundsight.core import storage
from groundsight.core.errors import RecordError, shorten
from groundsight.core.pdf import is_pdf
from groundsight.core.pixels import decode, pixel_digest


@dataclass(frozen=True, slots=True)
class _Facts:
    digest: str
    size: tuple[int, int]
    as_stored: bool


class Picture:
    """A picture from a path, `file://` URL, data URI, base64, bytes, PIL image or `{bytes, path}`.

    `report.pdf#page=3` is a page of a PDF or TIFF. Relative names start from `base`, or from
    `store` if the records lie in object storage. Nothing is read until it is needed; a missing or
    corrupt picture then raises `RecordError`.
    """

    def __init__(
        self,
        source: Any,
        base: Path | None = None,
        *,
        allow_urls: bool = False,
        store: str | None = None,
    ) -> None:
        if isinstance(source, Mapping):
            source = source.get("bytes") or source.get("path") or source.get("url")
        if isinstance(source, os.PathLike):
            source = os.fsdecode(source)
        elif isinstance(source, bytearray | memoryview):
            source = bytes(source)
        if isinstance(source, str):
            source = sources.unquoted(source.strip())
        if not isinstance(source, str | bytes | Image.Image) or not source:
            raise RecordError(
                "a picture must be a path, data URI, base64, bytes or PIL image, "
                f"not {shorten(repr(source))}"
            )
        self._source = source
        self.base = base
        self.store = store
        self._allow_urls = allow_urls
        is_named = isinstance(source, str) and not sources.is_inline(source)
        self.name: str | None = str(source) if is_named else None
        """The path or URL as it was written; None for a picture given inline."""
        self.page = sources.split_page(self.name)[1] if self.name else None

    def __repr__(self) -> str:
        return f"Picture({self.name!r})" if self.name else "Picture(<inline>)"

    def __getstate__(self) -> dict[str, Any]:
        """A pickled picture carries its file's bytes, since another machine may lack the file."""
        return vars(self) | {
            "_content": self._content,
            "_carried": self.path and self.path.read_bytes(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        carried, path = state.pop("_carried"), state["_content"]
        if carried is not None and not (path.is_file() and path.read_bytes() == carried):
            state["_content"] = carried
        vars(self).update(state)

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
        self._refuse_if_changed()
        return self.path if self._facts.as_stored else None

    @property
    def pdf(self) -> Path | bytes | None:
        """The PDF that it is a page of, if it is one."""
        content = self._content
        return content if not isinstance(content, Image.Image) and is_pdf(content) else None

    def open(self) -> Image.Image:
        """A fresh copy of the pixels: upright, RGB, transparency on white."""
        image = decode(self._content, self._label, self.page)[0]
        self._refuse_if_changed()
        return image

    def _refuse_if_changed(self) -> None:
        """What is made of the new pixels would be cached under the digest of the old."""
        if "_facts" in vars(self) and self.path and self._measured().digest != self.digest:
            raise RecordError(f"{self._label} changed while it was being read")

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
        sources.refuse_if_inline_only()
        name = sources.split_page(source)[0]
        if self.store and "://" not in name and not Path(name).is_absolute():
            scheme, _, folder = self.store.partition("://")
            name = f"{scheme}://{posixpath.normpath(posixpath.join(folder, name))}"
        is_stored = storage.is_stored(name)
        if not is_stored and not sources.is_url(name):
            return sources.locate(name, self.base)
        beside_records = self.store and storage.bucket(name) == storage.bucket(self.store)
        if not self._allow_urls and not beside_records:
            raise RecordError(f"{self._label} is a URL; pass --allow-urls to fetch it")
        return sources.fetch_stored(name) if is_stored else sources.fetch(name)

    @cached_property
    def _facts(self) -> _Facts:
        return self._measured()

    def _measured(self) -> _Facts:
        content = self._content
        if not isinstance(content, Path):
            return _measure(content, self._label, self.page)
        try:
            stat = content.stat()
        except OSError as error:
            raise RecordError(f"{self._label} cannot be read: {error.strerror}") from error
        version = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return _measure_file(content, self._label, self.page, version)


def _measure(content: Path | bytes | Image.Image, label: str, page: int | None) -> _Facts:
    image, as_stored = decode(content, label, page)
    return _Facts(pixel_digest(image), image.size, as_stored)


@lru_cache(maxsize=20_000)
def _measure_file(path: Path, label: str, page: int | None, _version: tuple[int, ...]) -> _Facts:
    """Many records name one file; it is decoded again only once it has changed."""
    return _measure(path, label, page)
