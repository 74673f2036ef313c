"""The words by which a claim names a row or a column, spelled so that variants are equal."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from groundsight.text import english
from groundsight.text.language import stem
from groundsight.text.quantities.dates import MONTHS

_TOKEN = re.compile(
    r"(?P<fiscal>(?:\bFY ?|(?<!\w)['’])\d\d\b)|(?P<country>\bU\.?S\.?A?\b|(?i:united states))"
    r"|(?P<decade>\b(?:1\d|20)\d0['’]?s\b)|(?P<subtotal>(?i:sub[- ]total))"
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?:st|nd|rd|th)?"
    r"|%|[A-Z]?[a-z]{3,}(?=[A-Z][a-z])|[^\W\d_]+"
)
_ABBREVIATED = re.compile(r"\b(?:[A-Za-z]+(?:-[A-Za-z]+){2,}|[A-Z][a-z]+(?: [A-Z][a-z]+)+)\b")
_STOP = english.word_set(
    """a an the and or but of to in on at by for with from as is are was were be been being it its
    this that these those he she they them his her their we our you your i my has have had do does
    did will would can could might should there which who whom whose what when where how why than
    then also such into about s t so if while each both between during answer much many within
    d ll re ve don doesn didn isn aren wasn weren hasn haven"""
)
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)  # fmt: skip
_SAME = {
    **{word: str(value) for word, value in english.NUMBERS.items()},
    **{word: str(value) for value, word in enumerate(ORDINALS, 1)},
    **{month[:3]: month for month in MONTHS},
    **dict.fromkeys(("%", "percentage", "pct"), "percent"),
    **dict.fromkeys(("man", "men", "boys"), "male"),
    **dict.fromkeys(("woman", "women", "girls"), "female"),
    "sept": "september",
    "q": "quarter",
    "avg": "average",
    "qty": "quantity",
    "pts": "points",
    "won": "win",
    "lost": "loss",
    "lose": "loss",
    "drawn": "draw",
    "drew": "draw",
    "wrote": "written",
    "sold": "sales",
    "amt": "amount",
    "fb": "facebook",
    "fy": "fiscal",
    "paid": "pay",
}
_LOOKALIKES = english.word_set("il it lt ft ce co eo ao ae do gq hb hn mn nu uv vy sz")


class Term(NamedTuple):
    key: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()


@lru_cache(maxsize=20_000)
def terms_of(text: str) -> tuple[Term, ...]:
    return tuple(_terms(text))


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(term.key for term in terms_of(text))


@lru_cache(maxsize=5_000)
def initials_in(text: str) -> tuple[tuple[str, int], ...]:
    """Keys such as "cot" for "chain-of-thought" and "uk" for "United Kingdom", with offsets."""
    return tuple(
        (key, name.start())
        for name in _ABBREVIATED.finditer(text)
        for key in keys_of("".join(word[0] for word in re.split("[- ]", name[0])))
    )


def key_set(words: str) -> frozenset[str]:
    return frozenset(keys_of(words))


def _terms(text: str) -> Iterator[Term]:
    for token in _TOKEN.finditer(text):
        word = token[0].casefold()
        if token["fiscal"]:
            key = f"{19 if word[-2:] > '50' else 20}{word[-2:]}"
        elif token["country"]:
            key = "usa"
        elif token["decade"]:
            key = f"{word[:4]}s"
        elif token["subtotal"]:
            key = stem("subtotal")
        elif token["number"]:
            whole, _, fraction = token["number"].replace(",", "").partition(".")
            key = f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")
        elif word in _STOP and not _is_letter_name(token):
            continue
        else:
            key = stem(_SAME.get(word, word))
        if key:
            yield Term(key, *token.span())


def _is_letter_name(token: re.Match[str]) -> bool:
    """As in "Class A" and "IT"."""
    return token[0] == "IT" or (token[0] == "A" and token.string[token.end() :][:1] != " ")


class Spellings:
    """Finds a key among those of the evidence, where it may be shortened or misread."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = frozenset(keys)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for key in sorted(self.keys):
            if len(key) >= 3 and key.isalpha():
                self._by_start[key[:2]].append(key)

    def of(self, key: str) -> str:
        """The evidence's spelling, or else `key` itself."""
        if key in self.keys or len(key) < 3:
            return key
        return next((it for it in self._by_start.get(key[:2], ()) if _alike(key, it)), key)


def _alike(said: str, printed: str) -> bool:
    if said.startswith(printed) or (len(said) > 3 and printed.startswith(said)):
        return True
    if min(len(said), len(printed)) < 5 or abs(len(said) - len(printed)) > 1:
        return said[:6] == printed[:6]
    at = next(n for n, pair in enumerate(zip(said, printed, strict=False)) if pair[0] != pair[1])
    if at < 6 and len(said) == len(printed) < 7:  # "charge" is no misreading of "change"
        pair = said[at] + printed[at]
        return said[at + 1 :] == printed[at + 1 :] and bool({pair, pair[::-1]} & _LOOKALIKES)
    rests = {said[at:], said[at + 1 :]} & {printed[at:], printed[at + 1 :]}
    return at >= 6 or bool(rests)
