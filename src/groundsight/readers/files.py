"""An input file, wherever it lies and however it is packed, made readable more than once."""

import gzip
import io
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from groundsight.core import storage
from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import InputError, describe
from groundsight.core.limits import MAX_LINE_BYTES, MEGABYTE
from groundsight.core.patterns import lazy_regex

STANDARD_INPUT = "-"
_UNDECODED = lazy_regex("[\udc80-\udcff]")


class InputFile:
    def __init__(self, name: str | Path, encoding: str | None = None) -> None:
        """Standard input, pipes and object storage are copied to a temporary file first."""
        self.name = "standard input" if str(name) == STANDARD_INPUT else str(name)
        self.encoding = encoding
        self.store = self.name.rpartition("/")[0] if storage.is_stored(self.name) else None
        self.path = Path(name)
        self.base: Path | None = None
        try:
            if str(name) == STANDARD_INPUT:
                self._copy(sys.stdin.buffer)
            elif self.store:
                with storage.open_stored(self.name) as file:
                    self._copy(file)
            elif self.path.is_file():
                self.base = self.path.absolute().parent
            else:
                with self.path.open("rb") as file:
                    self._copy(file)
            with self.path.open("rb") as file:
                self.is_gzip = file.read(2) == b"\x1f\x8b"
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror or error}") from error

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def head(self, size: int) -> bytes:
        with self.binary() as file:
            return file.read(size)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self.path) if self.is_gzip else self.path.open("rb") as file:
                yield file  # type: ignore[misc]
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise InputError(f"cannot read {self.name}: {describe(error)}") from error

    @contextmanager
    def text(self, encoding: str | None = None) -> Iterator[IO[str]]:
        """Bytes that do not decode survive as escapes, so that `is_undecoded` can fail a row.

        In UTF-16 and UTF-32 they cannot, and the file is refused.
        """
        encoding = encoding or self.encoding or unicode_encoding(self.head(4))
        errors = "strict" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        with self.binary() as file:
            yield io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding, errors)

    def lines(self, encoding: str | None = None) -> Iterator[str]:
        with self.text(encoding) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), ""), 1):
                if len(line) == MAX_LINE_BYTES:
                    limit = MAX_LINE_BYTES // MEGABYTE
                    raise InputError(f"{self.name}, line {number}: over the limit of {limit} MB")
                yield line

    def _copy(self, source: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="groundsight-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(source, copy)


def is_undecoded(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None
