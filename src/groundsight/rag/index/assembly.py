"""Joins the parts into a version of the index."""

import re
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from zipfile import BadZipFile

from groundsight.core import strict_json
from groundsight.core.errors import InputError, RunStopped
from groundsight.core.files import write_text
from groundsight.rag.corpus.documents import Skipped
from groundsight.rag.index.library import Library
from groundsight.rag.index.manifest import LIBRARY, SKIPPED, VERSION_PREFIX
from groundsight.rag.index.parts import Part, Rows
from groundsight.rag.index.vectors import TableWriter

PARTS = "encoded-parts"


@dataclass
class Contents:
    skipped: list[Skipped]
    documents: int = 0
    read_by_ocr: int = 0
    tables: dict[str, str] = field(default_factory=dict)


def assemble(
    parts: Sequence[Path],
    unread: list[Skipped],
    target: Path,
    *,
    factory: str | None = None,
    with_words: bool = True,
) -> Contents:
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    contents, widths = Contents(list(unread)), {}
    counts: Counter[str] = Counter()
    try:
        with closing(Library.create(target / LIBRARY)) as library:
            for part in map(_load, parts):
                for document in part.documents:
                    library.add(contents.documents, document, searchable=with_words)
                    contents.documents += 1
                    contents.read_by_ocr += document.text_is_ocr
                contents.skipped += part.skipped
                for name, rows in part.tables.items():
                    counts[name] += len(rows.vectors)
                    widths[name] = rows.vectors.shape[1]
    except sqlite3.OperationalError as error:
        raise RunStopped(f"cannot write to {target}: {error}") from error
    if not contents.documents:
        shutil.rmtree(target)
        raise nothing_readable(contents.skipped)
    for name, count in counts.items():
        writer = TableWriter(count, widths[name], factory)
        writer.train(_rows(parts, name))
        writer.write(_rows(parts, name), target / name)
        contents.tables[name] = writer.factory
    lines = (strict_json.dumps(asdict(item)) + "\n" for item in contents.skipped)
    write_text(target / SKIPPED, "".join(lines))
    return contents


def nothing_readable(skipped: Sequence[Skipped]) -> InputError:
    first = next((item for item in skipped if item.is_error), skipped[0] if skipped else None)
    why = f"; the first problem is {first.place}: {first.reason}" if first else ""
    return InputError(f"the corpus holds no document that can be indexed{why}")


def tidy(folder: Path, current: Path) -> None:
    """Removes the parts and every other version."""
    shutil.rmtree(folder / PARTS, ignore_errors=True)
    for path in folder.iterdir():
        if path != current and re.fullmatch(VERSION_PREFIX + "[0-9a-f]{32}", path.name):
            shutil.rmtree(path, ignore_errors=True)


def _load(path: Path) -> Part:
    try:
        return Part.load(path)
    except (BadZipFile, EOFError, KeyError, ValueError):
        path.unlink()
        raise RunStopped(f"{path} was damaged, and has to be encoded again") from None


def _rows(parts: Sequence[Path], table: str) -> Iterator[Rows]:
    """With each owner counted from the start of the corpus."""
    first = 0
    for part in map(_load, parts):
        if rows := part.tables.get(table):
            yield Rows(rows.vectors, rows.owners + first)
        first += len(part.documents)
