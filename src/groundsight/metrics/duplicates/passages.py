"""Near-duplicate passages: most runs of three words are shared, and no figure is changed."""

import string
import unicodedata
from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import combinations

from groundsight.core.patterns import lazy_regex

_LEAST_WORDS, _LEAST_RUNS = 0.5, 0.7
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_WIDE_BREAK = lazy_regex("[«»¡¿\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2000-\u206f\u3000-\u9fff]")
"""Punctuation beyond ASCII, and the scripts without spaces, which go a character at a time."""
_FIGURE = lazy_regex(r"\d+")


def copied_passages(texts: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """The pairs of keys whose texts are copies of each other."""
    words = {at: _words(text) for at, text in texts.items()}
    # Most passages never get past the first test, so the rest is worked out on demand.
    runs = cache(lambda at: _runs(words[at]))
    figures = cache(lambda at: set(_FIGURE.findall(texts[at])))
    vocabularies = [(at, set(each)) for at, each in words.items()]
    for (first, ours), (second, theirs) in combinations(vocabularies, 2):
        # Single words are far cheaper to compare, and rule out nearly every pair.
        if (
            _shared(ours, theirs) >= _LEAST_WORDS
            and not _figures_conflict(figures(first), figures(second))
            and _shared(runs(first), runs(second)) >= _LEAST_RUNS
        ):
            yield first, second


def _words(text: str) -> list[bytes]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    if not folded.isascii():
        folded = _WIDE_BREAK.sub(
            lambda found: f" {found[0]} " if found[0].isalnum() else " ", folded
        )
    # As bytes, because that is several times as quick as a pattern for words.
    return folded.encode(errors="replace").translate(_PUNCTUATION).split() or [
        text.encode(errors="replace")
    ]


def _runs(words: list[bytes]) -> set[tuple[bytes, ...]]:
    return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}


def _shared(ours: Set[object], theirs: Set[object]) -> float:
    return len(ours & theirs) / max(len(ours), len(theirs))


def _figures_conflict(ours: Set[str], theirs: Set[str]) -> bool:
    """Last year's report and this year's share a template, and are different evidence."""
    return not (ours <= theirs or theirs <= ours)
