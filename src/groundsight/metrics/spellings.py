"""Tells which ids are one picture's path, spelled differently. No file is opened."""

import os
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from groundsight.core.errors import RecordError
from groundsight.core.picture_sources import SUFFIXES, is_url, locate


def respellings(
    ids: Collection[str], pictures: Collection[str], base: Path | None
) -> dict[str, str]:
    """Maps each path among `ids` that repeats an earlier one to that earlier spelling.

    A path is one of `pictures`, or ends as a picture's name does. Only paths that share a file
    name cost a look at the disk.
    """
    joined = "\n".join(ids).lower()
    if not pictures and not ("." in joined and any(suffix in joined for suffix in SUFFIXES)):
        return {}
    by_file_name = defaultdict(list)
    for name in dict.fromkeys(ids):
        by_file_name[_file_name(name)].append(name)
    same = {}
    for names in by_file_name.values():
        if names[1:] and any(n in pictures or n.lower().endswith(SUFFIXES) for n in names):
            first: dict[str, str] = {}
            for name in names:
                if (earlier := first.setdefault(_place(name, base), name)) != name:
                    same[name] = earlier
    return same


@lru_cache(maxsize=2**16)
def _file_name(name: str) -> str:
    name = unquote(name) if name.startswith("file://") else name
    return name.replace("\\", "/").rpartition("/")[2]


def _place(name: str, base: Path | None) -> str:
    if is_url(name):
        return name
    try:
        return str(locate(name, base))
    except RecordError:  # rankings are often scored far from the pictures
        name = unquote(name.removeprefix("file://")) if name.startswith("file://") else name
        return os.path.normpath((base or Path.cwd()) / name.replace("\\", "/"))
