"""Near-duplicate passages: most runs of three words are shared, and no figure is changed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations

_LEAST_SHARED = 0.7
# Scripts that are written without spaces are taken a character at a time.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_FIGURE = re.compile(r"\d+")


def copied_passages(texts: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """The pairs of keys whose texts are copies of each other."""
    runs = {at: _runs(text) for at, text in texts.items()}
    for (first, ours), (second, theirs) in combinations(runs.items(), 2):
        is_close = len(ours & theirs) >= _LEAST_SHARED * max(len(ours), len(theirs))
        if is_close and not _figures_conflict(texts[first], texts[second]):
            yield first, second


@lru_cache(maxsize=1024)
def _runs(text: str) -> frozenset[int]:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold()) or [text.strip()]
    runs = zip(words, words[1:], words[2:], strict=False) if words[2:] else [tuple(words)]
    return frozenset(map(hash, runs))


def _figures_conflict(first: str, second: str) -> bool:
    """Last year's report and this year's share a template, and are different evidence."""
    ours, theirs = set(_FIGURE.findall(first)), set(_FIGURE.findall(second))
    return bool(ours - theirs and theirs - ours)
