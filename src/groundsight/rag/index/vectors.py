"""A table of vectors in FAISS, each belonging to a document."""

import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from faiss import PyCallbackIOReader, PyCallbackIOWriter  # type: ignore[attr-defined]

from groundsight.core.errors import InputError, shorten
from groundsight.rag.index.encoders import Vectors
from groundsight.rag.index.parts import Rows

_EXACT_BYTES = 2**30
_FEWEST_TO_TRAIN = 10_000
"""A smaller table is searched exactly whatever was asked for, since that is quick anyway."""
_TRAINING_ROWS_A_CELL = 40
_SHARE_PROBED = 1 / 8
_ROWS_A_PASS = 4_096

Scores = dict[int, float]
"""By the document's number."""


def _share_openmp_with_torch() -> None:
    """On macOS each bundles its own, and FAISS's threads then crash. The limit is by thread."""
    if sys.platform == "darwin":
        faiss.omp_set_num_threads(1)


def check_factory(factory: str, width: int) -> None:
    try:
        faiss.index_factory(width, factory, faiss.METRIC_INNER_PRODUCT)
    except RuntimeError as error:
        problem = shorten(str(error).rpartition("failed: ")[2], 120)
        raise InputError(f"--faiss-factory {factory!r} cannot be used: {problem}") from None


class TableWriter:
    """Takes two passes over the rows, so that only the finished index is ever whole in memory."""

    def __init__(self, count: int, width: int, factory: str | None) -> None:
        _share_openmp_with_torch()
        self.factory = _factory(count, width, factory)
        self._count = count
        self._index: Any = faiss.index_factory(width, self.factory, faiss.METRIC_INNER_PRODUCT)

    def train(self, batches: Iterable[Rows]) -> None:
        if self._index.is_trained:
            return
        cells = faiss.try_extract_index_ivf(self._index)
        size = max(_FEWEST_TO_TRAIN, _TRAINING_ROWS_A_CELL * (cells.nlist if cells else 0))
        drawn = np.random.default_rng(0).permutation(self._count) < size
        sample = np.empty((int(drawn.sum()), self._index.d), np.float32)
        seen = filled = 0
        for rows in batches:
            chosen = rows.vectors[drawn[seen : seen + len(rows.vectors)]]
            sample[filled : filled + len(chosen)] = chosen
            seen, filled = seen + len(rows.vectors), filled + len(chosen)
        try:
            self._index.train(sample)
        except RuntimeError as error:
            raise InputError(
                f"--faiss-factory {self.factory!r} cannot be trained on {self._count:,} vectors"
            ) from error

    def write(self, batches: Iterable[Rows], stem: Path) -> None:
        owners, waiting = [], []
        for rows in batches:
            owners.append(rows.owners)
            waiting.append(rows.vectors)
            if sum(map(len, waiting)) >= _ROWS_A_PASS:
                self._index.add(np.concatenate(waiting, dtype=np.float32))
                waiting.clear()
        if waiting:
            self._index.add(np.concatenate(waiting, dtype=np.float32))
        np.save(stem.with_suffix(".npy"), np.concatenate(owners))
        # Through Python's own file, FAISS copes with any path and a full disk is an OSError.
        with stem.with_suffix(".faiss").open("wb") as file:
            faiss.write_index(self._index, PyCallbackIOWriter(file.write))


class Table:
    def __init__(self, stem: Path, probes: int | None = None) -> None:
        with stem.with_suffix(".faiss").open("rb") as file:
            self._index: Any = faiss.read_index(PyCallbackIOReader(file.read))
        self._owners = np.load(stem.with_suffix(".npy"))
        if cells := faiss.try_extract_index_ivf(self._index):
            cells.nprobe = probes or math.ceil(cells.nlist * _SHARE_PROBED)
        self._rows_a_document = len(self._owners) / len(np.unique(self._owners))

    def search(self, queries: Vectors, depth: int) -> list[Scores]:
        """The `depth` nearest documents to each query, each by its nearest vector."""
        _share_openmp_with_torch()
        found: list[Scores] = [{} for _ in queries]
        wanting, rows = np.arange(len(queries)), math.ceil(depth * self._rows_a_document)
        while len(wanting):
            rows = min(rows, len(self._owners))
            cosines, hits = self._index.search(queries[wanting], rows)
            for query, its_cosines, its_hits in zip(wanting, cosines, hits, strict=True):
                found[query] = self._best_by_document(its_cosines, its_hits, depth)
            # One long document can fill the whole list with its passages.
            has_more = (hits[:, -1] >= 0) & (rows < len(self._owners))
            wanting = wanting[has_more & np.array([len(found[at]) < depth for at in wanting])]
            rows *= 4
        return found

    def _best_by_document(self, cosines: Any, hits: Any, depth: int) -> Scores:
        owners, cosines = self._owners[hits[hits >= 0]], cosines[hits >= 0]
        firsts = np.sort(np.unique(owners, return_index=True)[1])[:depth]
        return dict(zip(owners[firsts].tolist(), cosines[firsts].tolist(), strict=True))


def _factory(count: int, width: int, asked: str | None) -> str:
    if count < _FEWEST_TO_TRAIN:
        return "Flat"
    if asked:
        return asked
    if count * width * 4 <= _EXACT_BYTES:
        return "Flat"
    return f"IVF{2 ** round(math.log2(count) / 2)},SQ8"
