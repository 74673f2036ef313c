"""Chooses the sentences of a text, however long, that bear on a claim."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from groundsight.core.record import Box
from groundsight.judges.local.words import words
from groundsight.text import split_sentences

_LONGEST_UNIT = 500
_LONGEST_TITLE = 150
REPEAT_WORTH = 0.3
_RELATED = 0.25


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, a line, or a value with its labels."""

    text: str
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """A passage, or the writing on a picture."""

    piece: int
    units: tuple[Unit, ...]
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Excerpt:
    premise: str
    """What the entailment model reads."""
    chosen: tuple[tuple[int, Unit], ...]
    """Its units with their pieces, weightiest first."""
    pool: tuple[Unit, ...]
    """All that they were chosen from."""


def excerpt(claim: str, sources: Sequence[Source], budget: int | None = None) -> Excerpt:
    """Draws on the source that best covers the claim, and on any other that is about it too.

    Unrelated sources stay out, so adding them cannot lend the claim a missing word.
    """
    terms = words(claim).terms
    best = max(sources, key=lambda source: coverage(claim, source))
    related = [
        source
        for source in sources
        if source is best
        or any(len(terms & words(u.text).terms) > _RELATED * len(terms) for u in source.units)
    ]
    pool = [(source, unit) for source in related for unit in source.units]
    budget = budget or min(250 + 5 * len(claim) // 2, 1000)
    chosen = _choose(claim, [unit for _, unit in pool], budget)
    read: list[Unit] = []
    for source, members in groupby(sorted(chosen), key=lambda n: pool[n][0]):
        read += [Unit(source.title[:_LONGEST_TITLE])] if source.title else []
        read += [pool[n][1] for n in members]
    return Excerpt(
        as_prose(read),
        tuple((pool[n][0].piece, pool[n][1]) for n in chosen),
        (*(unit for _, unit in pool), *(Unit(source.title) for source in related if source.title)),
    )


def coverage(claim: str, source: Source) -> float:
    """The share of the claim's terms in the source and in its best unit, averaged."""
    terms = words(claim).terms
    shared = [terms & words(unit.text).terms for unit in source.units]
    anywhere = frozenset().union(*shared)
    return (len(anywhere) + max(map(len, shared), default=0)) / (2 * len(terms) or 1)


@lru_cache(maxsize=256)
def units_of(passage: str) -> tuple[Unit, ...]:
    """All of a passage, in order, each unit worded exactly as in the passage."""
    return tuple(Unit(passage[start:end]) for start, end in sentence_spans(passage))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Its sentences, with any that is too long for a model cut between words."""
    for start, end in split_sentences(text):
        while end - start > _LONGEST_UNIT:
            space = text.rfind(" ", start + _LONGEST_UNIT // 2, start + _LONGEST_UNIT)
            cut = space if space > 0 else start + _LONGEST_UNIT
            yield start, cut
            start = cut + (space > 0)
        yield start, end


def _choose(claim: str, units: Sequence[Unit], budget: int) -> list[int]:
    """Positions of the units that together cover most of the claim, weightiest first.

    A term counts for more the rarer it is here, and for less once it is covered. What remains of
    the budget, in characters, goes to the chosen units' neighbours, which resolve their pronouns.
    """
    shared = [words(claim).terms & words(unit.text).terms for unit in units]
    counts = Counter(term for terms in shared for term in terms)
    worth = {term: math.log1p(len(units) / count) for term, count in counts.items()}
    candidates = [n for n, terms in enumerate(shared) if terms]
    chosen: list[int] = []
    while candidates:
        best = max(candidates, key=lambda n: math.fsum(worth[term] for term in shared[n]))
        chosen.append(best)
        budget -= len(units[best].text)
        for term in shared[best]:
            worth[term] *= REPEAT_WORTH
        said = words(units[best].text).terms
        candidates = [
            n
            for n in candidates
            if len(units[n].text) <= budget and not words(units[n].text).terms <= said
        ]
    neighbours = [n + step for n in chosen for step in (-1, 1)] or range(len(units))
    for n in neighbours:
        if 0 <= n < len(units) and n not in chosen and (len(units[n].text) <= budget or not chosen):
            chosen.append(n)
            budget -= len(units[n].text)
    return chosen


def as_prose(units: Sequence[Unit]) -> str:
    """The units as prose, which is what entailment models were trained on."""
    texts = (" ".join(unit.text.split()) for unit in units)
    return " ".join(f"{text}." if text[-1:].isalnum() else text for text in texts)
