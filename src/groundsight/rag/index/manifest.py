"""`index.json`: what an index holds, what made it, and which folder has its files.

A new version is written beside the old one, and takes over when this one file is replaced.
"""

import json
from pathlib import Path

from pydantic import BaseModel

from groundsight.core.errors import InputError
from groundsight.core.files import write_json
from groundsight.rag.index.encoders import Space

FORMAT = 1
MANIFEST = "index.json"
LIBRARY = "documents.sqlite"
SKIPPED = "skipped.jsonl"
VERSION_PREFIX = "version-"


class Manifest(BaseModel):
    format: int = FORMAT
    identity: str
    """A hash of the documents, the encoders and the settings."""
    modality: str
    models: dict[Space, str]
    query_prefix: str
    pooling_from_files: bool = False
    """Older indexes took the mean of a text's tokens whatever the encoder's files said."""
    documents: int = 0
    read_by_ocr: int = 0
    tables: dict[str, str] = {}
    """The FAISS factory string of each."""
    fingerprints: dict[Space, list[float]]

    def files(self, folder: Path) -> Path:
        return folder / f"{VERSION_PREFIX}{self.identity}"

    def publish(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"))


def read_manifest(folder: Path) -> Manifest | None:
    """None if no index has been finished there."""
    path = folder / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        version = int(fields["format"])
        manifest = Manifest.model_validate(fields) if version <= FORMAT else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged or not groundsight's; use another folder") from None
    if manifest is None:
        raise InputError(f"{folder} has format {version}, from a newer groundsight; upgrade")
    return manifest
