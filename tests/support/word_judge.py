"""A judge of passages and pictures, and of every kind of check, that only compares words."""

import re

from groundsight.core.check import Ground, Kind, Status, Verdict
from groundsight.core.errors import Failure
from groundsight.judges.base import ReadingJudge
from tests.support.scripted import COLOURS

_FILLER = {"a", "an", "and", "are", "is", "it", "the", "there"}
read = []
"""Each check that a `WordJudge` read in this process."""


def _words(text):
    return set(re.findall(r"\w+", text.lower())) - _FILLER


def _says(piece):
    words = _words(piece.text or "")
    if piece.picture:
        corner = piece.picture.open().getpixel((0, 0))
        words |= {"square"} | {name for name, colour in COLOURS.items() if colour == corner}
    return words


class WordJudge(ReadingJudge):
    """Supported if the evidence has all of the claim's words, partial from half of them.

    A picture says its colour and "square". A claim that says "garble" is an error.
    """

    kinds = frozenset(Kind)

    def signature(self):
        return {"name": "words"}

    def identity(self, check):
        return ["words", check.key]

    def read(self, checks):
        for position, check in enumerate(checks):
            read.append(check)
            wanted, said = _words(check.claim), [_says(piece) for piece in check.evidence]
            if check.kind is Kind.RELEVANCE:
                said = [_words(check.context or "")]
            if "garble" in wanted:
                yield position, Failure("garbled")
                continue
            best = max(range(len(said)), key=lambda at: len(said[at] & wanted))
            yield position, [len(wanted & set().union(*said)) / max(len(wanted), 1), best]

    def verdict(self, check, reading):
        share, best = reading
        status = Status.PARTIAL if share >= 0.5 else Status.UNSUPPORTED
        grounds = (Ground(best, check.evidence[best].text),) if check.evidence else ()
        return Verdict(Status.SUPPORTED if share == 1 else status, share, grounds=grounds)


def build(argument, settings, cache):
    return WordJudge(cache)
