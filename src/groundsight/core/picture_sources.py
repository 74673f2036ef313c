"""Where a picture's bytes are: in a file, inline as base64, or behind a URL."""

import base64
import binascii
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote_to_bytes

from groundsight.core.errors import RecordError, describe, shorten
from groundsight.core.limits import MAX_PICTURE_BYTES
from groundsight.core.storage import open_stored

SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg"),
    *(".png", ".tif", ".tiff", ".webp"),
)
_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00{4}|....ftyp",
    re.DOTALL,
)
_FETCH_SECONDS = 60
_inline_only: list[bool] = []


@contextmanager
def inline_only() -> Iterator[None]:
    """In this block no thread opens, or even looks for, a file that a record names."""
    _inline_only.append(True)
    try:
        yield
    finally:
        _inline_only.pop()


def is_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def is_inline(text: str) -> bool:
    """Whether `text` is a data URI, or base64 that opens as picture files do."""
    if text[:5].lower() == "data:":
        return re.match(r"data:[\w.+/;=-]*,", text[:200], re.IGNORECASE) is not None
    if len(text) < 32 or "." in text[-6:]:
        return False
    try:
        return _MAGIC.match(base64.b64decode(text[:16], b"-_", validate=True)) is not None
    except ValueError:
        return False


def names_picture(text: str, base: Path | None) -> bool:
    """Whether a bare string among the evidence is a picture rather than a passage.

    `gone.png` is one even when the file is missing; `See chart.png` is prose unless a file has
    that very name.
    """
    if is_inline(text) or text.startswith("file://"):
        return True
    text, page = split_page(unquoted(text))
    name = text.partition("?")[0] if is_url(text) else text
    if "\n" in text or not name.lower().endswith((*SUFFIXES, ".pdf") if page else SUFFIXES):
        return False
    first_word = text.split()[0]
    if first_word == text and text.isascii():
        return True
    return bool(re.search(r"[/\\]", first_word)) or _existing(_candidates(text, base)) is not None


def unquoted(name: str) -> str:
    """Windows's "Copy as path" puts a name in quotes."""
    return name[1:-1] if name[:1] == name[-1:] == '"' and name.count('"') == 2 else name


def split_page(name: str) -> tuple[str, int | None]:
    """`report.pdf#page=3` as its file and its page."""
    file, found, page = name.rpartition("#page=")
    is_page = found and re.fullmatch(r"[1-9][0-9]{0,6}", page)
    return (file, int(page)) if is_page else (name, None)


def decode_inline(text: str) -> bytes:
    if text[:5].lower() == "data:":
        header, _, text = text.partition(",")
        if not header.lower().endswith(";base64"):
            return unquote_to_bytes(text)
    try:
        # Surplus padding is ignored, so this also reads base64 that has none.
        return base64.b64decode(text + "==", b"-_")
    except (binascii.Error, ValueError) as error:
        raise RecordError(f"the inline picture is not valid base64 ({error})") from error


def locate(name: str, base: Path | None, kind: str = "picture") -> Path:
    """The file that `name` means: from `base`, then from the working directory."""
    refuse_if_inline_only()
    if found := _existing(_candidates(name, base)):
        return found
    folders = dict.fromkeys(shorten(str(path.parent), 200) for path in _candidates(name, base))
    raise RecordError(f"{kind} {shorten(name, 200)!r} not found in {' or '.join(folders)}")


def refuse_if_inline_only() -> None:
    if _inline_only:
        raise RecordError(
            "no file or URL is read here; send text as `text`, and a picture inline, as a data URI"
        )


def fetch(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_FETCH_SECONDS) as response:
            return bytes(response.read(MAX_PICTURE_BYTES + 1))
    except (OSError, ValueError, HTTPException) as error:
        raise RecordError(f"could not fetch {shorten(url, 200)}: {describe(error)}") from error


def fetch_stored(url: str) -> bytes:
    try:
        with open_stored(url) as file:
            return file.read(MAX_PICTURE_BYTES + 1)
    except OSError as error:
        raise RecordError(f"picture {error}") from error


def _candidates(name: str, base: Path | None) -> Iterator[Path]:
    if name.startswith("file://"):
        from urllib.request import url2pathname

        # Split by hand, since `urlsplit` takes the brackets in a folder's name for an address.
        name = url2pathname(re.sub(r"^file://(?:localhost(?=/))?|[?#].*", "", name))
    # Files written on Windows have backslashes in their relative paths.
    spellings = dict.fromkeys([name, name.replace("\\", "/")])
    if name.startswith("~/"):
        spellings = {str(Path.home() / name[2:]): None}
    if base:
        yield from ((base / spelling).absolute() for spelling in spellings)
    yield from (Path.cwd() / spelling for spelling in spellings)


def _existing(candidates: Iterator[Path]) -> Path | None:
    for path in () if _inline_only else candidates:
        try:
            if path.is_file():
                return path.resolve() if ".." in path.parts else path
        except (OSError, ValueError):  # too long for a name, or holds a NUL
            continue
    return None
