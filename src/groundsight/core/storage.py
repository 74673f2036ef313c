"""Files in object storage, through fsspec."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from groundsight.core.errors import InputError, describe, shorten

# fsspec's other schemes reach further than a store, into SSH hosts or other URLs.
_SCHEMES = ("s3", "s3a", "gs", "gcs", "az", "abfs", "abfss", "adl", "oci", "hdfs", "memory")


def is_stored(name: str) -> bool:
    scheme, found, _ = name[:10].partition("://")
    return bool(found) and scheme in _SCHEMES and "::" not in name


def bucket(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


@contextmanager
def open_stored(url: str) -> Iterator[IO[bytes]]:
    """Raises `OSError` for a file that cannot be read, and `InputError` for a missing driver."""
    import fsspec

    try:
        system, path = fsspec.url_to_fs(url, expand=False)
        with system.open(path, "rb") as file:
            yield file
    except ImportError as error:
        raise InputError(f"{shorten(url, 200)} needs a driver: {error}") from error
    except FileNotFoundError as error:
        raise OSError(f"{shorten(url, 200)} was not found") from error
    except Exception as error:  # each driver has its own
        raise OSError(f"{shorten(url, 200)} could not be read: {describe(error)}") from error
