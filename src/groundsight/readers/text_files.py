"""Opens text files, whatever their Unicode encoding and line ends."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from groundsight.core.encodings import unicode_encoding
from groundsight.core.errors import InputError
from groundsight.core.limits import MAX_LINE_BYTES

_UNDECODED = re.compile("[\udc80-\udcff]")


def open_text(path: Path) -> TextIO:
    """Bytes that are not UTF-8 survive as escapes, so that `is_undecoded` can fail their line."""
    try:
        with path.open("rb") as file:
            encoding = unicode_encoding(file.read(4))
        errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
        return path.open(encoding=encoding, errors=errors)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def is_undecoded(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """Each line that is not blank; None stands for one over the size limit."""
    number = 0
    while line := file.readline(MAX_LINE_BYTES):
        number += 1
        if len(line) == MAX_LINE_BYTES and not line.endswith("\n"):
            while (rest := file.readline(2**20)) and not rest.endswith("\n"):
                pass
            yield number, None
        elif not line.isspace():
            yield number, line
