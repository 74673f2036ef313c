"""A batch of documents with its vectors: the unit of work that a stopped `index` keeps."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from groundsight.core.files import replacing
from groundsight.rag.corpus.documents import Document, Skipped

FORMAT = 1
"""Part of each file's name, by way of its hash, so another version's parts are never read."""


@dataclass(frozen=True)
class Rows:
    vectors: NDArray[np.float16]
    owners: NDArray[np.int64]
    """For each vector, the position of its document. A long document has several."""


@dataclass(frozen=True)
class Part:
    documents: list[Document]
    skipped: list[Skipped] = field(default_factory=list)
    tables: dict[str, Rows] = field(default_factory=dict)
    """By `table_name`."""

    def save(self, path: Path) -> None:
        listing = [list(map(asdict, self.documents)), list(map(asdict, self.skipped))]
        arrays: dict[str, NDArray[np.generic]] = {
            "listing": np.frombuffer(json.dumps(listing).encode(), np.uint8)
        }
        for name, rows in self.tables.items():
            arrays |= {f"vectors.{name}": rows.vectors, f"owners.{name}": rows.owners}
        with replacing(path) as unfinished, unfinished.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            documents, skipped = json.loads(arrays["listing"].tobytes())
            names = [key.partition(".")[2] for key in arrays if key.startswith("owners.")]
            return cls(
                [Document(**fields) for fields in documents],
                [Skipped(**fields) for fields in skipped],
                {name: Rows(arrays[f"vectors.{name}"], arrays[f"owners.{name}"]) for name in names},
            )


def table_name(space: str, form: str) -> str:
    """Each form of document has its own vectors, so that each can be searched alone."""
    return f"{space}-{form}"
