"""Inspect AI's `.eval` logs: a ZIP archive with a JSON file for each sample."""

import json
import sys
from collections.abc import Iterator
from functools import partial

from groundsight.core.errors import InputError, describe
from groundsight.core.limits import MAX_LINE_BYTES, MEGABYTE
from groundsight.readers.files import InputFile
from groundsight.readers.source import RawRows, Row

# Inspect compresses with Zstandard, which the standard library reads from Python 3.14.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile


def is_inspect_log(file: InputFile) -> bool:
    return file.suffix == ".eval" or b"_journal/start.json" in file.head(100)


def read_inspect_log(file: InputFile) -> RawRows:
    return RawRows("an Inspect AI log", partial(_samples, file))


def _samples(file: InputFile) -> Iterator[Row]:
    try:
        with file.binary() as content, zipfile.ZipFile(content) as archive:
            # A sample that was run again is stored again, and its name then means the later one.
            for name in dict.fromkeys(archive.namelist()):
                if not name.startswith("samples/") or not name.endswith(".json"):
                    continue
                place, size = f"{file.name}, {name}", archive.getinfo(name).file_size
                if size > MAX_LINE_BYTES:
                    yield Row(place, None, f"is over the limit of {MAX_LINE_BYTES // MEGABYTE} MB")
                    continue
                try:
                    yield Row(place, json.loads(archive.read(name)), size=size)
                except (ValueError, RecursionError) as error:
                    yield Row(place, None, f"not valid JSON: {describe(error)}")
    except (zipfile.BadZipFile, ZstdError) as error:
        raise InputError(f"{file.name} is not a valid Inspect log: {describe(error)}") from error
