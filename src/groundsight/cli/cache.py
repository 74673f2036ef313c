"""Show where the cache is and how large it is, or prune or clear it. Whatever is removed is
computed again, and paid for again, when a run next needs it."""

import argparse
from pathlib import Path

from pydantic import ByteSize

from groundsight.cache import Cache
from groundsight.cache.database import FILE_NAME
from groundsight.cli.flags import add_flags, settings_from
from groundsight.cli.status import Exit
from groundsight.core.errors import InputError
from groundsight.core.printable import printable
from groundsight.settings.cache import CacheSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, CacheSettings, without={"cache", "device"})


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, CacheSettings).model_copy(update={"cache": True})
    has_limit = settings.max_size is not None or settings.older_than is not None
    if has_limit and settings.action != "prune":
        raise InputError("--max-size and --older-than go with `groundsight cache prune`")
    folder = settings.cache_folder
    if folder is None or not (folder / FILE_NAME).exists():
        print(printable(f"{folder}: 0 entries, 0 B"))
        return Exit.DONE
    with Cache(folder) as cache:
        before = cache.count()
        if settings.action != "show":
            cache.prune(0 if settings.action == "clear" else settings.max_size, settings.older_than)
            for file in _damaged_copies(folder):
                file.unlink()
        count = cache.count()
    if settings.action != "show":
        print(f"Removed {before - count:,} entries.")
    print(printable(f"{folder}: {count:,} entries, {_size([folder / FILE_NAME])}"))
    if damaged := _damaged_copies(folder):
        print(f"Damaged copies take {_size(damaged)}; `groundsight cache prune` removes them.")
    return Exit.DONE


def _damaged_copies(folder: Path) -> list[Path]:
    return list(folder.glob(f"{FILE_NAME}.damaged-*"))


def _size(files: list[Path]) -> str:
    total = ByteSize(sum(file.stat().st_size for file in files))
    return total.human_readable(decimal=True, separator=" ")
