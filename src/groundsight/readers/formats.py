"""Chooses the reader for a file: by its first bytes where they tell, else by its name."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, describe
from groundsight.plugins import Registry
from groundsight.readers.archives import OLD_OFFICE
from groundsight.readers.files import InputFile
from groundsight.readers.frames import read_arrow, read_parquet
from groundsight.readers.json_files import read_json
from groundsight.readers.logs.archives import is_inspect_log, read_inspect_log
from groundsight.readers.separated import read_separated
from groundsight.readers.source import RawRows, Row
from groundsight.readers.workbooks import read_workbook
from groundsight.settings.formats import FormatSettings

Reader = Callable[[Path, FormatSettings], Iterable[Any]]
"""Gives a file's records as dicts. It is called again for each pass over the file."""

READERS: Registry[Reader] = Registry("reader", {})
"""Plugins' readers, by the file suffix that each one takes. Our own formats go by content."""


def read_file(file: InputFile, settings: FormatSettings) -> RawRows:
    if (suffix := file.suffix.lstrip(".")) in READERS.names():
        return _by_plugin(READERS.load(suffix), file, settings)
    head, mapped = file.head(4096), list(settings.map.values())
    if head.startswith(b"PAR1"):
        return read_parquet(file)
    if head.startswith((b"ARROW1", b"\xff\xff\xff\xff")):
        return read_arrow(file)
    if head.startswith(b"PK\x03\x04"):
        if is_inspect_log(file):
            return read_inspect_log(file)
        return read_workbook(file, mapped, settings.sheet)
    if head.startswith(OLD_OFFICE):
        raise InputError(f"{file.name} is an old or password-protected workbook; save it as .xlsx")
    with file.text() as text:
        start = text.read(4096)
    if start.count("\0") > 2:  # one or two may have strayed into text
        raise InputError(f"{file.name} is not text, a workbook, Parquet or Arrow")
    named_json = file.suffix in (".json", ".jsonl", ".ndjson")
    opens_as_json = start.lstrip("\ufeff \t\n").startswith(("{", "["))
    if named_json or (opens_as_json and file.suffix not in (".csv", ".tsv")):
        return read_json(file)
    return read_separated(file, mapped)


def _by_plugin(reader: Reader, file: InputFile, settings: FormatSettings) -> RawRows:
    def rows() -> Iterator[Row]:
        try:
            for number, item in enumerate(reader(file.path, settings), 1):
                yield item if isinstance(item, Row) else Row(f"{file.name}, record {number}", item)
        except Exception as error:
            raise InputError(f"the reader of {file.name} failed: {describe(error)}") from error

    return RawRows(f"a {file.suffix} file, read by a plugin", rows)
