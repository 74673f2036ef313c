"""Reads Hugging Face data sets: by name, or from a folder in any of the forms that they take."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from groundsight.core.errors import InputError, describe, import_extra, shorten, unknown_name
from groundsight.core.patterns import lazy_regex
from groundsight.readers.files import InputFile
from groundsight.readers.formats import read_file
from groundsight.readers.frames import read_objects
from groundsight.readers.source import RawRows, Row
from groundsight.settings.formats import FormatSettings

HUB_PREFIXES = ("hf://datasets/", "hf:")
_SPLIT = lazy_regex(r"(?:^|[/_.-])(train|test|validation|valid|val|dev)(?=$|[/_.-])")
_SHARD = lazy_regex(r"(?:^|/)(?:([^/]+)/data|([^/]+))-\d+-of-\d+[^/]*$")
_FORMS = ("*.arrow", "*.parquet", "metadata.jsonl", "metadata.csv")


def read_from_hub(name: str, settings: FormatSettings) -> RawRows:
    datasets = import_extra("datasets", "datasets")
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False  # it would report each use
    path = next(name.removeprefix(prefix) for prefix in HUB_PREFIXES if name.startswith(prefix))
    try:
        splits = datasets.load_dataset(path, settings.subset)
    except Exception as error:  # not found, gated, offline: the library has an error for each
        raise InputError(
            f"cannot load the data set {path}: {shorten(describe(error), 300)}"
        ) from error
    split = choose_split(list(map(str, splits)), settings.split, name)
    return replace(
        read_objects(splits[split]), description=f"a Hugging Face data set, split {split}"
    )


def data_files(folder: Path, settings: FormatSettings) -> list[Path]:
    """One split's shards: from `save_to_disk`, the Hub's Parquet, or a picture folder."""
    if (folder / "run.json").is_file() and (folder / "records.jsonl").is_file():
        return [folder / "records.jsonl"]  # a run folder
    root = folder / settings.subset if settings.subset else folder
    for form in _FORMS:
        by_split: dict[str, list[Path]] = {}
        for file in sorted(root.rglob(form)):
            relative = file.relative_to(root).as_posix()
            if not file.name.startswith("cache-") and not re.search(r"(^|/)\.", relative):
                by_split.setdefault(_split_of(relative), []).append(file)
        if by_split:
            files = by_split[choose_split(list(by_split), settings.split, str(folder))]
            if len(homes := {file.parent.relative_to(root).as_posix() for file in files}) > 1:
                raise InputError(f"{folder} holds {', '.join(sorted(homes))}; choose with --subset")
            return files
    raise InputError(f"{root} is a folder with no data set in it; name a file of records")


def read_shards(files: list[Path], settings: FormatSettings) -> RawRows:
    shards = [read_file(InputFile(file, settings.encoding), settings) for file in files]
    is_picture_folder = files[0].stem == "metadata"

    def rows() -> Iterator[Row]:
        for row in chain.from_iterable(shard.rows() for shard in shards):
            if is_picture_folder and isinstance(row.data, dict) and "file_name" in row.data:
                row.data.setdefault("image", row.data["file_name"])
            yield row

    description = f"a data set's folder: {len(files)} × {shards[0].description}"
    return replace(shards[0], description=description, rows=rows)


def _split_of(path: str) -> str:
    if shard := _SHARD.search(path):
        name = shard[1] or shard[2]
        return "all" if name == "data" else name
    named = _SPLIT.search(path)
    return named[1] if named else "all"


def choose_split(splits: list[str], wanted: str | None, name: str) -> str:
    if wanted and wanted not in splits:
        raise InputError(f"{name}: {unknown_name('split', wanted, splits)}")
    if wanted or len(splits) == 1 or "test" in splits:
        return wanted or ("test" if "test" in splits else splits[0])
    raise InputError(f"{name} has the splits {', '.join(splits)}; choose with --split")
