"""Finds documents by id, in an index or a corpus."""

from collections.abc import Collection
from pathlib import Path

from groundsight.core.errors import InputError, shorten
from groundsight.rag.corpus.documents import Document
from groundsight.rag.corpus.reading import read_corpus


def look_up(
    ids: Collection[str], index: Path | None, corpus: str | Path | None
) -> dict[str, Document]:
    """Those of these documents that exist."""
    if not ids:
        return {}
    if index is not None:
        from groundsight.rag.index.searching import open_library

        with open_library(index) as library:
            return library.named(ids)
    if corpus is None:
        raise InputError("documents are named by id here; pass --index or --corpus to look them up")
    return {it.id: it for it in read_corpus(corpus) if isinstance(it, Document) and it.id in ids}


def no_such_documents(ids: Collection[str]) -> str:
    first = shorten(next(iter(ids)))
    others = f" (nor do {len(ids) - 1:,} more)" if len(ids) > 1 else ""
    return f"the id {first!r} names no document{others}"
