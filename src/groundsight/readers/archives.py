"""Office files, which are ZIP archives."""

import zipfile
from typing import IO

from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_DOCUMENT_BYTES, MEGABYTE

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How files from before 2007 begin, and those with a password."""


def open_archive(content: IO[bytes]) -> zipfile.ZipFile:
    """Raises `RecordError` past the limit. No part is ever unpacked beyond its stated size."""
    archive = zipfile.ZipFile(content)
    if sum(part.file_size for part in archive.infolist()) > MAX_DOCUMENT_BYTES:
        raise RecordError(f"unpacks to over the limit of {MAX_DOCUMENT_BYTES // MEGABYTE:,} MB")
    return archive
