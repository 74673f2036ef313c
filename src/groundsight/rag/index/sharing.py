"""Encodes batches on a Ray cluster. Only the driver writes to the index."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from groundsight.cache import Cache
from groundsight.core.errors import Failure, RunStopped
from groundsight.core.picture_sources import split_page
from groundsight.rag.corpus.documents import Document
from groundsight.rag.index.encoders import Encoder, EncoderSpec
from groundsight.rag.index.encoding import encode_batch
from groundsight.rag.index.parts import Part
from groundsight.rag.locations import is_file_name
from groundsight.run.scoring.cluster import Workers
from groundsight.settings.cluster import ClusterSettings

Parcel = tuple[Sequence[Document], dict[str, bytes]]
"""A batch with its files, since a worker's machine may lack them. A PDF is there once."""


def encode_on_cluster(
    spec: EncoderSpec, batches: Sequence[Sequence[Document]], settings: ClusterSettings
) -> Iterator[tuple[int, Part]]:
    failure = None
    with Workers(settings, partial(_start, spec)) as workers:
        for at, part in workers.map(_Parcels(batches)):
            if isinstance(part, Failure):
                failure = f"the batch from {batches[at][0].id} on was not encoded: {part.message}"
            else:
                yield at, part
    if failure:
        raise RunStopped(failure)


class _Parcels(Sequence[Any]):
    """Reads a batch's files only when it is sent."""

    def __init__(self, batches: Sequence[Sequence[Document]]) -> None:
        self._batches = batches

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, at: Any) -> Any:
        batch, files = self._batches[at], {}
        for name in {split_page(it.image)[0] for it in batch if it.image}:
            with suppress(OSError, ValueError):  # the worker lists it as skipped
                if is_file_name(name) and Path(name).is_file():
                    files[name] = Path(name).read_bytes()
        return batch, files


def _start(spec: EncoderSpec) -> Callable[[Parcel], Part]:
    cache = Cache()
    encoder = Encoder(spec, cache)

    def work(parcel: Parcel) -> Part:
        batch, files = parcel
        with cache, tempfile.TemporaryDirectory() as folder:
            copies = {}
            for number, (name, content) in enumerate(files.items()):
                if not Path(name).is_file() or Path(name).read_bytes() != content:
                    copies[name] = str(Path(folder, f"{number}{Path(name).suffix}"))
                    Path(copies[name]).write_bytes(content)
            return encode_batch(encoder, batch, copies)

    return work
