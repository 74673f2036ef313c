"""Searches a finished index."""

import heapq
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from groundsight.cache import Cache
from groundsight.core.errors import InputError, describe, shorten
from groundsight.core.picture import Picture
from groundsight.rag.corpus.documents import WITH_PICTURE, WITH_TEXT, Document, Form
from groundsight.rag.index.encoders import (
    Encoder,
    EncoderSpec,
    Space,
    Vectors,
    model_name,
    runs_elsewhere,
    unit,
)
from groundsight.rag.index.fusion import Signal, combine, in_turns
from groundsight.rag.index.library import Library
from groundsight.rag.index.manifest import LIBRARY, Manifest, read_manifest
from groundsight.rag.index.parts import table_name
from groundsight.rag.index.vectors import Scores, Table
from groundsight.settings.rag_index import SearchSettings

_DEPTH = 100
"""How many documents each signal offers, unless more are asked for."""
_SAME_MODEL = 0.99
"""The least cosine between fingerprints; a change of device or precision stays above it."""
_FLAGS = {
    Space.TEXT: "--text-encoder",
    Space.PICTURE: "--picture-encoder",
    Space.JOINT: "--encoder",
}
_SOUGHT = {"text": WITH_TEXT, "picture": WITH_PICTURE}


@dataclass(frozen=True)
class Query:
    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class _Ranking:
    scores: Scores
    """Best first."""
    matches: Scores
    """The BM25 scores, which alone can be compared between rankings."""
    bare: set[int]


def finished_index(folder: Path | None) -> tuple[Manifest, Path]:
    """Its manifest, and the folder of its files."""
    if folder is None:
        raise InputError("--index is required")
    if (manifest := read_manifest(folder)) is None:
        raise InputError(f"{folder} holds no finished index; `groundsight rag index` makes one")
    return manifest, manifest.files(folder)


@contextmanager
def open_library(folder: Path | None) -> Iterator[Library]:
    try:
        with closing(Library.open(finished_index(folder)[1] / LIBRARY)) as library:
            yield library
    except sqlite3.DatabaseError as error:
        raise _damaged(folder, error) from error


@contextmanager
def open_searcher(settings: SearchSettings, cache: Cache) -> Iterator["Searcher"]:
    manifest, files = finished_index(settings.index)
    with ExitStack() as stack:
        encoder = stack.enter_context(Encoder(_own_encoders(manifest, settings), cache))
        for space, vector in encoder.fingerprints().items():
            stored = manifest.fingerprints[space]
            if len(vector) != len(stored) or np.dot(vector, stored) < _SAME_MODEL:
                raise InputError(
                    f"the encoder {manifest.models[space]} no longer gives the vectors that "
                    f"{settings.index} was made with; index the corpus again"
                )
        library = stack.enter_context(open_library(settings.index))
        try:
            tables = {name: Table(files / name, settings.probes) for name in manifest.tables}
        except (OSError, RuntimeError, ValueError, EOFError) as error:
            raise _damaged(settings.index, error) from error
        yield Searcher(manifest, library, tables, encoder, with_bm25=settings.bm25)


class Searcher:
    def __init__(
        self,
        manifest: Manifest,
        library: Library,
        tables: dict[str, Table],
        encoder: Encoder,
        *,
        with_bm25: bool,
    ) -> None:
        self.manifest = manifest
        self.library = library
        self._tables = tables
        self._encoder = encoder
        self._with_bm25 = with_bm25 and manifest.modality != "picture"

    def reach(self, seek: str, documents: str = "mixed") -> list[Form]:
        """The forms of document that such a search can find in this index."""
        forms = _SOUGHT.get(documents, tuple(Form))
        spaces = list(self.manifest.models)
        if seek in _SOUGHT and Space.JOINT not in spaces:
            forms, spaces = tuple(set(forms) & set(_SOUGHT[seek])), [Space(seek)]
        return [
            form
            for form in Form
            if form in forms and any(table_name(space, form) in self._tables for space in spaces)
        ]

    def search(
        self, queries: Sequence[Query], k: int, seek: str = "fused", documents: str = "mixed"
    ) -> list[list[Document]]:
        """The best `k` for each query."""
        forms, depth = self.reach(seek, documents), max(k, _DEPTH)
        if not forms or not queries:
            return [[] for _ in queries]
        if seek == "fused":
            passages = self._rank(queries, "text", {Form.PASSAGE}.intersection(forms), depth)
            pictures = self._rank(queries, "fused", set(forms) - {Form.PASSAGE}, depth)
            orders = list(map(_taking_turns, passages, pictures))
        else:
            orders = [list(ranking.scores) for ranking in self._rank(queries, seek, forms, depth)]
        return [[self.library.at(number) for number in order[:k]] for order in orders]

    def _rank(
        self, queries: Sequence[Query], seek: str, forms: Collection[Form], depth: int
    ) -> list[_Ranking]:
        if not forms:
            return [_Ranking({}, {}, set()) for _ in queries]
        by_vectors = list(self._vector_signals(queries, seek, forms, depth))
        rankings = []
        for at, query in enumerate(queries):
            signals, matches = [found[at] for found in by_vectors if at in found], {}
            if self._with_bm25 and seek != "picture":
                matches = self.library.search(query.text, forms, depth)
                signals.append(Signal(matches, True, False, 0.0 if len(matches) < depth else None))
            shapes = self.library.shapes({number for it in signals for number in it.scores})
            bare = {number for number, (_, is_bare) in shapes.items() if is_bare}
            rankings.append(_Ranking(combine(signals, shapes), matches, bare))
        return rankings

    def _vector_signals(
        self, queries: Sequence[Query], seek: str, forms: Collection[Form], depth: int
    ) -> Iterator[dict[int, Signal]]:
        """Each kind of signal, by the position of its query."""
        texts = {at: query.text for at, query in enumerate(queries) if query.text}
        shown = {at: query.pictures for at, query in enumerate(queries) if query.pictures}
        for space in self.manifest.models:
            names = (table_name(space, form) for form in Form if form in forms)
            tables = [self._tables[name] for name in names if name in self._tables]
            if not tables or (space is not Space.JOINT and seek in _SOUGHT and seek != space):
                continue
            probes: list[tuple[Collection[int], Vectors]] = []
            if space is Space.JOINT:
                probes.append((range(len(queries)), self._joint_vectors(queries, seek)))
            elif texts:
                probes.append((texts, self._encoder.queries(space, list(texts.values()))))
            if space is Space.PICTURE and shown:
                means = [self._encoder.pictures(pictures).mean(0) for pictures in shown.values()]
                probes.append((shown, unit(np.stack(means))))
            for positions, vectors in probes:
                yield {
                    at: Signal(scores, space is not Space.PICTURE, space is not Space.TEXT)
                    for at, scores in zip(positions, _nearest(tables, vectors, depth), strict=True)
                }

    def _joint_vectors(self, queries: Sequence[Query], seek: str) -> Vectors:
        items = [(query.text, next(iter(query.pictures), None)) for query in queries]
        sought = {"averaged": ("text", "picture"), "fused": ("picture",)}.get(seek, (seek,))
        each = [self._encoder.joint(items, f"{modality}-seeking") for modality in sought]
        return unit(np.mean(each, axis=0))


def _nearest(tables: Sequence[Table], vectors: Vectors, depth: int) -> list[Scores]:
    by_query = zip(*(table.search(vectors, depth) for table in tables), strict=True)
    pooled = ([pair for scores in found for pair in scores.items()] for found in by_query)
    return [dict(heapq.nlargest(depth, pairs, key=lambda pair: pair[1])) for pairs in pooled]


def _taking_turns(passages: _Ranking, pictures: _Ranking) -> list[int]:
    """Each modality gets every other place. Matching words decide which has the first."""
    texts, shown = list(passages.scores), list(pictures.scores)
    # Some bare picture is always the nearest, however little the query is about it.
    worded = next((n for n in shown if n not in pictures.bare or n in pictures.matches), None)
    if worded in pictures.matches:
        shown.insert(0, shown.pop(shown.index(worded)))
    if texts and shown and passages.matches.get(texts[0], 0) > pictures.matches.get(shown[0], 0):
        return in_turns([texts, shown])
    return in_turns([shown, texts])


def _own_encoders(manifest: Manifest, settings: SearchSettings) -> EncoderSpec:
    named = {
        Space.TEXT: settings.text_encoder and model_name(settings.text_encoder),
        Space.PICTURE: settings.picture_encoder and model_name(settings.picture_encoder),
        Space.JOINT: settings.encoder,
    }
    made = f"{settings.index} was made with {' and '.join(manifest.models.values())}"
    is_joint = Space.JOINT in manifest.models
    for space, name in named.items():
        own = manifest.models.get(space)
        if name and (name != own if own else is_joint or space is Space.JOINT):
            raise InputError(f"{made}, and cannot be searched with the encoder {name}")
    for space, own in manifest.models.items():
        # An index may come from someone else, so it cannot start code or calls by itself.
        if runs_elsewhere(own) and not named[space]:
            raise InputError(f"{made}; to search it, pass {_FLAGS[space]} {own}")
    return EncoderSpec(
        manifest.models,
        manifest.query_prefix,
        device=settings.device,
        base_url=settings.encoder_base_url,
        pooling_from_files=manifest.pooling_from_files,
    )


def _damaged(folder: Path | None, error: Exception) -> InputError:
    problem = shorten(describe(error), 120)
    return InputError(f"the index {folder} is damaged ({problem}); delete it and index again")
