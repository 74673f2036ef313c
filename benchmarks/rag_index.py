"""Indexes and searches as many vectors as MAVIS has documents, against exact search.

    python benchmarks/rag_index.py [WIDTH [FAISS_FACTORY]]

The vectors are made up: topics of uneven size in a space whose variance falls off by a power law,
as that of real embeddings does. They go through the files and classes that `rag index` uses.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from groundsight.rag.corpus.documents import Document, Form
from groundsight.rag.index.assembly import assemble
from groundsight.rag.index.encoders import unit
from groundsight.rag.index.library import Library
from groundsight.rag.index.manifest import LIBRARY
from groundsight.rag.index.parts import Part, Rows
from groundsight.rag.index.vectors import Table

COUNT, BATCH, QUERIES, DEPTH = 300_000, 1_000, 256, 100
TOPICS, VOCABULARY, WORDS_A_DOCUMENT, WORDS_A_QUERY = 3_000, 50_000, 60, 8
TABLE = "text-passage"


def made_up(width: int, sizes: list[int]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of vectors, with the ranks of each one's words."""
    random = np.random.default_rng(0)
    spread = (np.arange(1, width + 1) ** -0.5).astype(np.float32)
    topics = random.standard_normal((TOPICS, width), np.float32)
    weights = random.lognormal(size=TOPICS)
    for size in sizes:
        own = topics[random.choice(TOPICS, size, p=weights / weights.sum())]
        vectors = (own + random.standard_normal((size, width), np.float32)) * spread
        # Zipf's law, less the hundred commonest words, which are stop words.
        ranks = 100 * (VOCABULARY / 100) ** random.random((size, WORDS_A_DOCUMENT))
        yield unit(vectors), ranks.astype(int)


def text_of(ranks: np.ndarray) -> str:
    return " ".join(f"w{rank}" for rank in ranks.tolist())


def main(width: int = 768, factory: str | None = None) -> None:
    batches = made_up(width, [QUERIES] + [BATCH] * (COUNT // BATCH))
    queries, query_words = next(batches)
    cosines, exact_seconds = np.empty((QUERIES, COUNT), np.float32), 0.0
    with tempfile.TemporaryDirectory() as scratch:
        parts = []
        for start, (vectors, words) in zip(range(0, COUNT, BATCH), batches, strict=True):
            started = time.perf_counter()
            cosines[:, start : start + BATCH] = queries @ vectors.T
            exact_seconds += time.perf_counter() - started
            documents = [Document(str(start + at), text_of(it)) for at, it in enumerate(words)]
            rows = Rows(vectors.astype(np.float16), np.arange(BATCH))
            parts.append(Path(scratch, f"{start}.npz"))
            Part(documents, tables={TABLE: rows}).save(parts[-1])
        started = time.perf_counter()
        nearest = [np.argpartition(-row, DEPTH)[:DEPTH].copy() for row in cosines]
        exact = [ids[np.argsort(-row[ids])] for row, ids in zip(cosines, nearest, strict=True)]
        exact_seconds += time.perf_counter() - started
        del cosines

        folder, started = Path(scratch, "index"), time.perf_counter()
        kind = assemble(parts, [], folder, factory=factory).tables[TABLE]
        building = time.perf_counter() - started
        table, started = Table(folder / TABLE), time.perf_counter()
        found = [list(scores) for scores in table.search(queries, DEPTH)]
        searching = time.perf_counter() - started
        with closing(Library.open(folder / LIBRARY)) as library:
            started = time.perf_counter()
            for words in query_words:
                library.search(text_of(words[:WORDS_A_QUERY]), [Form.PASSAGE], DEPTH)
            matching = time.perf_counter() - started

    print(f"{COUNT:,} vectors of width {width}, as {kind}; indexed with BM25 in {building:.0f} s")
    print(f"queries a second: {QUERIES / searching:.0f}", end=" ")
    print(f"({exact_seconds / searching:.1f} × exact search in NumPy)")
    for k in (10, DEPTH):
        hits = [len(set(a[:k]) & set(b[:k].tolist())) for a, b in zip(found, exact, strict=True)]
        print(f"recall@{k} against exact search: {np.mean(hits) / k:.3f}")
    print(f"BM25 queries a second: {QUERIES / matching:.0f}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:3])
