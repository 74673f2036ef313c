"""The words of a text that carry its content, in a form that survives inflection."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from groundsight.text import english
from groundsight.text.language import stem, without_accents

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"\d{{1,3}}(?:,\d{{2,3}})*,\d{{3}}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
    rf"|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
)
_STOP = english.word_set(
    """a an the and or but of to in on at by for with from as is are was were be been being it its
    this that these those he she they them his her their we our you your i me my has have had do
    does did will would can could may might should there which who whom whose what when where how
    why than then also such into about over s t so if while not no however additionally furthermore
    moreover therefore thus overall well both each other some any very including include includes
    st nd rd th percent per cent according"""
)
_NUMBERS = {word: str(value) for word, value in english.NUMBERS.items() if 2 <= value <= 20}
_MONTHS = english.word_set(
    "january february march april june july august september october november december"
)
_SHORT_MONTHS = {month[:3]: month for month in _MONTHS} | {"sept": "september"}


@dataclass(frozen=True)
class Words:
    terms: frozenset[str]
    """Stems and numbers, without function words."""
    numbers: frozenset[str]
    names: frozenset[str]
    """The terms written with a capital, the first word aside."""
    pairs: frozenset[tuple[str, str]]
    """Terms that follow one another."""


@lru_cache(maxsize=50_000)
def words(text: str) -> Words:
    terms, numbers, names = [], set(), set()
    for position, token in enumerate(_TOKEN.findall(without_accents(text))):
        word = token.casefold()
        word = _NUMBERS.get(word) or _SHORT_MONTHS.get(word) or word
        if word[0].isdigit():
            terms.append(_number(word))
            numbers.add(terms[-1])
        elif word not in _STOP:
            terms.append(stem(word))
            if position and token[0].isupper():
                names.add(terms[-1])
    return Words(frozenset(terms), frozenset(numbers), frozenset(names), frozenset(pairwise(terms)))


def _number(token: str) -> str:
    whole, _, fraction = token.replace(",", "").partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")
