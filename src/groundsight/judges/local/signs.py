"""Holds the names, numbers and quotations in a claim against the writing in a photograph."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from groundsight.judges.local.details import Detail
from groundsight.models.ocr import Line

_QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]")
_WORD = re.compile(r"[^\W_]{2,}")
_LIKE = 0.5
_MOST_WORDS = 40


def written_words(claim: str) -> list[re.Match[str]]:
    """Words that the claim may have copied from a sign: quoted, capitalised or with a digit."""
    quoted = [quote.span() for quote in _QUOTED.finditer(claim)]
    return [
        word
        for word in _WORD.finditer(claim)
        if any(start <= word.start() < end for start, end in quoted)
        or not word[0].isalpha()
        or word[0].isupper()
        or (word[0].istitle() and re.search(r"[a-z] $", claim[: word.start()][-2:]))
    ][:_MOST_WORDS]


def misquotations(claim: str, lines: Sequence[Line]) -> Iterator[Detail]:
    """Words that no line has, though one comes close.

    Text recognition misses much in a photograph, so a word with no such line proves nothing.
    """
    words = written_words(claim)
    texts = [_plain(line.text) for line in lines]
    for word in words:
        if not texts or any(_plain(word[0]) in text for text in texts):
            continue
        # Its neighbours find the line where a whole word was swapped.
        near = "".join(each[0] for each in words if abs(each.start() - word.start()) <= 12)
        likeness = [max(_likeness(_plain(it), text) for it in (word[0], near)) for text in texts]
        if max(likeness) >= _LIKE:
            line = lines[likeness.index(max(likeness))]
            reason = f'The judge reads "{line.text}" in the picture, not "{word[0]}".'
            yield Detail("misquoted", -1.0, word.span(), reason, region=line.box)


def _plain(text: str) -> str:
    """Without what text recognition often gets wrong: spaces, case, and O for 0 or I for 1."""
    return re.sub(r"[\W_]", "", text.casefold()).translate(str.maketrans("oil", "011"))


def _likeness(said: str, text: str) -> float:
    return SequenceMatcher(None, said, text).ratio()
