"""Finds where an answer wrote the words of a statement that was made from it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from groundsight.core.claim import Span
from groundsight.core.patterns import lazy_regex

Origins = tuple[tuple[int, int, int], ...]

# Scripts that are written without spaces are matched a character at a time.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u9fff"
_TOKEN = lazy_regex(rf"\d+|[^\W\d_{_UNSPACED}]+|\S")
_WORD = lazy_regex(r"[^\W_]")


def trace(statement: str, answer: str, sources: Sequence[Sequence[Span]]) -> Origins:
    """`Claim.origins` for a statement whose words come from `sources`, the likeliest first.

    A source is a passage of the answer, given as the spans that remain without its markers.
    """
    if verbatim := _verbatim(statement, answer, sources[0]):
        return verbatim
    unplaced = list(_TOKEN.finditer(statement))
    placed: list[tuple[int, int, int]] = []
    for source in sources:
        if not unplaced:
            break
        written = [token for span in source for token in _TOKEN.finditer(answer, *span)]
        found = {
            here.start(): there.span()
            for here, there in _pairs(unplaced, written)
            if len(here[0]) == len(there[0])
        }
        placed += [(here, start, end - start) for here, (start, end) in found.items()]
        unplaced = [token for token in unplaced if token.start() not in found]
    return _joined(sorted(placed), statement, answer)


def _verbatim(statement: str, answer: str, spans: Sequence[Span]) -> Origins:
    """The origins of the usual statement, which is its sentence less the markers. Else none."""
    stretches, here = [], 0
    for start, end in spans:
        part = answer[start:end].rstrip()[: len(statement) - here]
        if not statement.startswith(part, here):
            return ()
        stretches += [(here, start, len(part))] if part else []
        here += len(part)
    return tuple(stretches) if here == len(statement) else ()


def _pairs(
    wanted: Sequence[re.Match[str]], written: Sequence[re.Match[str]]
) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Equal tokens, longest runs first. Punctuation counts only beside a word."""
    words = [[token[0].lower() for token in tokens] for tokens in (wanted, written)]
    for here, there, size in SequenceMatcher(None, words[0], words[1]).get_matching_blocks():
        if any(map(_WORD.match, words[0][here : here + size])):
            yield from zip(wanted[here : here + size], written[there : there + size], strict=True)


def _joined(placed: Sequence[tuple[int, int, int]], statement: str, answer: str) -> Origins:
    stretches: list[tuple[int, int, int]] = []
    for here, there, length in placed:
        if stretches:
            first, source, size = stretches[-1]
            gap = statement[first + size : here]
            if here - first == there - source and answer.startswith(gap, source + size):
                stretches[-1] = (first, source, here + length - first)
                continue
        stretches.append((here, there, length))
    return tuple(stretches)
