"""Writes a file whole or not at all, and keeps two writers out of one folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from groundsight.core import strict_json
from groundsight.core.errors import GroundsightError, InputError

LOCK = ".lock"


@contextmanager
def replacing(path: Path, *, shared: bool = False) -> Iterator[Path]:
    """Gives a file to fill, which then takes the place of `path`. A reader never sees half.

    `shared` is for a file that several processes may write at once.
    """
    # A pipe, or /dev/stdout even when it leads to a file, is written to and never replaced.
    if path.exists() and (not path.is_file() or path.is_relative_to("/dev")):
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(
        f"{path.name}.{os.getpid()}.part" if shared else f"{path.name}.part"
    )
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def write_json(path: Path, value: Any) -> None:
    write_text(path, strict_json.dumps(value, indent=2) + "\n")


@contextmanager
def writing_to(path: Path, failure: type[GroundsightError] = InputError) -> Iterator[None]:
    """Turns the system's refusal into one line that names `path`."""
    try:
        yield
    except OSError as error:
        raise failure(f"cannot write to {path}: {error.strerror or error}") from error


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
