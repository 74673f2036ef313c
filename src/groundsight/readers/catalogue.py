"""Turns whatever the user brought into a source of records."""

import os
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError
from groundsight.readers.adapting import Adapted
from groundsight.readers.collections import collection_source, is_collection
from groundsight.readers.data_sets import HUB_PREFIXES, data_files, read_from_hub, read_shards
from groundsight.readers.files import InputFile
from groundsight.readers.formats import read_file
from groundsight.readers.frames import read_objects
from groundsight.readers.mmrag_eval import mmrag_source
from groundsight.readers.source import RawRows, Source
from groundsight.readers.trec import trec_source
from groundsight.settings.reading import ReadingSettings


def open_source(data: Any, settings: ReadingSettings) -> Source:
    """`data` is a path, a URL, a table or records; None means `settings.data`."""
    data = settings.data if data is None else data
    if isinstance(data, Source):
        return data
    is_folder = isinstance(data, str | os.PathLike) and os.path.isdir(data)  # noqa: PTH112
    if is_folder and is_collection(Path(data)):
        return collection_source(Path(data), settings)
    if settings.qrels or settings.run or settings.retrieved or settings.answers:
        return _joined(data, settings)
    if data is None:
        raise InputError("name a file of records")
    if not isinstance(data, str | os.PathLike):
        return _source("records", read_objects(data), settings)
    name = os.fspath(data)
    if name.startswith(HUB_PREFIXES):
        return _source(name, read_from_hub(name, settings), settings)
    if is_folder:
        files = data_files(Path(name), settings)
        return _source(
            name, read_shards(files, settings), settings, files[0].absolute().parent, files
        )
    file = InputFile(name, settings.encoding)
    return _source(
        file.name, read_file(file, settings), settings, file.base, [file.path], file.store
    )


def _joined(data: Any, settings: ReadingSettings) -> Source:
    """Records whose parts lie in several files."""
    if settings.qrels or settings.run:
        if not settings.qrels or not settings.run or data is not None:
            raise InputError("--qrels and --run go together, and in place of a file of records")
        return trec_source(settings.qrels, settings.run, settings.drop_self_hits)
    if not settings.retrieved or not settings.answers or not isinstance(data, str | Path):
        raise InputError("--retrieved and --answers go together, with mmrag-eval's data set")
    return mmrag_source(Path(data), settings.retrieved, settings.answers, settings.allow_urls)


def _source(
    name: str,
    raw: RawRows,
    settings: ReadingSettings,
    base: Path | None = None,
    files: list[Path] | None = None,
    store: str | None = None,
) -> Source:
    adapted = Adapted(raw, name, base, settings)
    layout = adapted.layout.name if adapted.layout else None
    notices = [*raw.notices, *([f"Recognised the layout of {layout}."] if layout else [])]
    return Source(
        name,
        adapted.rows,
        base,
        tuple(files or ()),
        notices,
        allow_urls=settings.allow_urls,
        store=store,
        description=raw.description,
        layout=layout,
        left_out=lambda: adapted.left_out,
    )
