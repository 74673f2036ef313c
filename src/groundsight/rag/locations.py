"""Names for pictures that stay valid when a record moves to another file."""

from pathlib import Path

from groundsight.core.errors import RecordError
from groundsight.core.picture_sources import is_inline, is_url, locate, split_page
from groundsight.core.storage import is_stored


def is_file_name(name: str) -> bool:
    return not (is_inline(name) or is_url(name) or is_stored(name))


def absolute(name: str, base: Path | None) -> str:
    """`name` as it can be found from anywhere. A missing file is taken to lie under `base`."""
    if not is_file_name(name):
        return name
    file, page = split_page(name)
    try:
        return str(locate(file, base)) + (f"#page={page}" if page else "")
    except RecordError:
        return name if name.startswith("file://") else str((base or Path()).absolute() / name)


def seen_from(folder: Path, name: str) -> str:
    """An absolute name, made relative if it lies in `folder`, so that the two can move together."""
    if is_file_name(name) and Path(name).is_relative_to(folder):
        return Path(name).relative_to(folder).as_posix()
    return name


def stamp(name: str) -> tuple[int, int] | None:
    """Changes when the file behind an absolute name does."""
    try:
        stat = Path(split_page(name)[0]).stat()
    except (OSError, ValueError):
        return None
    return stat.st_size, stat.st_mtime_ns
