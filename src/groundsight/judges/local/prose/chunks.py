"""Cuts passages into chunks of a few sentences, and chooses those that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from groundsight.core.check import Piece
from groundsight.documents.parts import Table
from groundsight.documents.passages import read_passage
from groundsight.documents.wording import row_sentences
from groundsight.judges.local.excerpts import REPEAT_WORTH, Unit, as_prose, units_of
from groundsight.judges.local.words import words

_CHUNK, _READ = 400, 1800
"""The characters in a chunk, and in all the chunks that are read for one claim."""
_HOURS = re.compile(r"(?<=: )(\d\d?):(\d\d?)-(\d\d?):(\d\d?)(?=\.$)")


@dataclass(frozen=True)
class Chunk:
    piece: int
    units: tuple[Unit, ...]

    @cached_property
    def text(self) -> str:
        return as_prose(self.units)

    @cached_property
    def terms(self) -> frozenset[str]:
        return words(self.text).terms


def chunks_of(evidence: Sequence[Piece]) -> list[Chunk]:
    return [
        chunk
        for position, piece in enumerate(evidence)
        if piece.text
        for chunk in _chunks(position, piece.text, piece.title)
    ]


def choose_chunks(claim: str, chunks: Sequence[Chunk]) -> list[Chunk]:
    """Those that together cover most of the claim, in reading order. Short evidence is read whole.

    A term counts for more the rarer it is here, and for less once it is covered.
    """
    shared = [words(claim).terms & chunk.terms for chunk in chunks]
    counts = Counter(term for terms in shared for term in terms)
    worth = {term: math.log1p(len(chunks) / count) for term, count in counts.items()}
    candidates, chosen, room = list(range(len(chunks))), [], _READ
    while candidates:
        best = max(candidates, key=lambda n: math.fsum(worth[term] for term in shared[n]))
        chosen.append(best)
        room -= len(chunks[best].text)
        for term in shared[best]:
            worth[term] *= REPEAT_WORTH
        candidates = [n for n in candidates if n != best and len(chunks[n].text) <= room]
    return [chunks[n] for n in sorted(chosen)]


@lru_cache(maxsize=256)
def _chunks(position: int, text: str, title: str | None) -> tuple[Chunk, ...]:
    document = read_passage(text)
    parts = [block.text for block in document.blocks]
    parts += [sentence for table in document.tables for sentence in _sentences(table)]
    units = [unit for part in parts for unit in units_of(part)]
    groups: list[list[Unit]] = []
    for unit in [*units_of(title or "")[:1], *units] if units else []:
        if not groups or sum(len(each.text) for each in (*groups[-1], unit)) > _CHUNK:
            groups.append([])
        groups[-1].append(unit)
    return tuple(Chunk(position, tuple(group)) for group in groups)


def _sentences(table: Table) -> Iterator[str]:
    """Its rows, under the nearest two of their labels, with hours as an answer would give them."""
    rows = [
        replace(row, headers=tuple(h for h in row.headers if not h.startswith("#"))[-2:])
        for row in table.rows
    ]
    for sentence in row_sentences(replace(table, rows=tuple(rows))):
        yield _HOURS.sub(lambda m: f"{_clock(m[1], m[2])} to {_clock(m[3], m[4])}", sentence.text)


def _clock(hours: str, minutes: str) -> str:
    return f"{(int(hours) - 1) % 12 + 1}:{int(minutes):02} {'AM' if int(hours) % 24 < 12 else 'PM'}"
