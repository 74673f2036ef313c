"""The WebQA distractors, as UniVL-DR packaged them."""

import base64
from collections.abc import Iterator
from pathlib import Path

from groundsight.core.errors import InputError
from groundsight.core.strict_json import Json
from groundsight.rag.mavis.sources import json_objects

_TEXTS, _CAPTIONS, _PICTURES, _OFFSETS = _FILES = (
    *("all_docs.json", "all_imgs.json", "imgs.tsv", "imgs.lineidx.new"),
)


class WebQa:
    def __init__(self, folder: Path) -> None:
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise InputError(f"--webqa: {folder} lacks {', '.join(missing)}")
        self._folder = folder

    def texts(self) -> Iterator[Json]:
        for row in json_objects(self._folder / _TEXTS):
            yield {"did": row.get("snippet_id"), "text": row.get("fact")}

    def captions(self) -> Iterator[Json]:
        for row in json_objects(self._folder / _CAPTIONS):
            yield {"did": row.get("image_id"), "caption": row.get("caption")}

    def pictures(self) -> Iterator[tuple[str, bytes]]:
        offsets = self._folder / _OFFSETS
        with offsets.open("rb") as lines, (self._folder / _PICTURES).open("rb") as table:
            for number, line in enumerate(lines, 1):
                if line.isspace():
                    continue
                try:
                    name, offset = line.decode().split("\t")
                    table.seek(int(offset))
                    yield name, base64.b64decode(table.readline().split(b"\t")[1])
                except (ValueError, IndexError, OSError):
                    problem = f"does not lead to a picture in {_PICTURES}"
                    raise InputError(f"{offsets}, line {number}: {problem}") from None
