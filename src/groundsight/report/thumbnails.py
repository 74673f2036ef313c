"""A run's previews, made small enough to travel inside one file."""

import base64
import io
import re
from pathlib import Path

from PIL import Image

from groundsight.run.storage.previews import preview_name

_DIGEST = re.compile("[0-9a-f]{32}")
_SIDES = ((40, 1024), (130, 640), (350, 420))
"""Up to so many pictures, each gets so long a side."""
_SMALLEST_SIDE = 300


def preview_path(run_folder: Path, digest: str) -> Path | None:
    """None unless it is a file in that folder: a run may have come from someone else."""
    if not _DIGEST.fullmatch(digest):
        return None
    path = (run_folder / preview_name(digest)).resolve()
    return path if path.is_relative_to(run_folder.resolve()) and path.is_file() else None


def thumbnail(run_folder: Path, digest: str, side: int) -> bytes | None:
    """A JPEG with no side longer than `side`, or None if the preview is missing or damaged."""
    if not (path := preview_path(run_folder, digest)):
        return None
    try:
        with Image.open(path, formats=["JPEG"]) as image:
            image.thumbnail((side, side), reducing_gap=1)
            image.save(smaller := io.BytesIO(), "JPEG", quality=74)
    except OSError:
        return None
    return smaller.getvalue()


class EmbeddedPictures:
    """Gives each picture's address for a page: its data the first time, and None after that.

    The page's script copies it to the later places. Once `budget` bytes are spent, addresses
    point into the run folder instead.
    """

    def __init__(self, run_folder: Path, count: int, budget: int) -> None:
        self._folder = run_folder
        self._side = next((side for most, side in _SIDES if count <= most), _SMALLEST_SIDE)
        self._budget = budget
        self._given: set[str] = set()
        self.linked = 0

    def __call__(self, digest: str) -> str | None:
        if digest in self._given or not preview_path(self._folder, digest):
            return None
        self._given.add(digest)
        if self._budget <= 0:
            self.linked += 1
            return preview_name(digest)
        data = base64.b64encode(thumbnail(self._folder, digest, self._side) or b"")
        self._budget -= len(data)
        return f"data:image/jpeg;base64,{data.decode()}" if data else None
