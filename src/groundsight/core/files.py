"""Writes a file whole or not at all, and keeps two writers out of one folder."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import Any

from groundsight.core import strict_json
from groundsight.core.errors import GroundsightError, InputError, RunStopped

LOCK = ".lock"
DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to fill, which then takes the place of `path`. A reader never sees half."""
    # A pipe, or /dev/stdout even when it leads to a file, is written to and never replaced.
    if path.exists() and (not path.is_file() or path.is_relative_to("/dev")):
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = _new_file_beside(path)
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _new_file_beside(path: Path) -> Path:
    """The usual name may be taken by another writer, by an input, or by a link to one."""
    unfinished, number = path.with_name(f"{path.name}.part"), 0
    while not unfinished.is_char_device():  # which holds nothing to lose
        with suppress(FileExistsError):
            unfinished.touch(exist_ok=False)
            break
        number += 1
        unfinished = path.with_name(f"{path.name}.{number}.part")
    return unfinished


def spare_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Raises `InputError` if an output is one of the inputs, under any name or link."""
    written = {identity: path for path in outputs if path and (identity := _identity(path))}
    for file in inputs if written else ():
        if (identity := _identity(file)) and identity in written:
            raise InputError(
                f"this would write over its input {written[identity]}; name another place"
            )


def spare_code_and_pictures(reports: Iterable[Path | None]) -> None:
    """A run reads these too, and they are not listed beforehand. No report is either."""
    from groundsight.core.picture_sources import SUFFIXES

    for path in reports:
        if path and path.is_file() and path.resolve().suffix.lower() in (".py", *SUFFIXES):
            raise InputError(f"this would write a report over {path}; name another place")


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        if S_ISREG((found := path.stat()).st_mode):
            return found.st_dev, found.st_ino
    return None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def write_json(path: Path, value: Any) -> None:
    write_text(path, strict_json.dumps(value, indent=2) + "\n")


@contextmanager
def writing_to(path: Path, failure: type[GroundsightError] = InputError) -> Iterator[None]:
    """Turns the system's refusal into one line that names `path`. A full disk can be resumed."""
    try:
        yield
    except OSError as error:
        kind = RunStopped if error.errno in DISK_FULL else failure
        raise kind(f"cannot write to {path}: {error.strerror or error}") from error


@contextmanager
def locked(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Makes the folder and holds its lock. Raises `InputError` if that cannot be done."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK, timeout=-1 if wait else 0)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is writing to {folder}") from None
    try:
        yield
    finally:
        lock.release()
