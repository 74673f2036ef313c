"""Reduces a short answer to the words that matter when it is compared with another."""

import re
import unicodedata
from collections.abc import Sequence

from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.quantities.dates import find_dates

_INITIALS = lazy_regex(r"\b(?:[a-z]\.){2,}")
_IDEOGRAPH = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = lazy_regex(
    rf"[{_IDEOGRAPH}]|(?:(?<![\w%])-)?\d+(?:[.:]\d+)*|(?:[^\W\d_{_IDEOGRAPH}]|[\u0900-\u0dff])+[+#]*"
    r"|[√π^<>=]|(?<=\d)[/+]"
)
_ARTICLES = frozenset({"a", "an", "the"})
_SPELLINGS = {"grey": "gray", "colour": "color"} | {
    word: str(value) for word, value in english.NUMBERS.items()
}


def words_of(text: str) -> list[str]:
    """Without case, accents, punctuation, articles and plurals; dates and numbers in digits."""
    text = re.sub("[\u0300-\u036f\u200b-\u200d]", "", unicodedata.normalize("NFKD", text))
    text = text.casefold().replace("’", "'").replace("&", " and ").replace("\\sqrt", "√")
    text = re.sub(r"'s\b", "", text.replace("n't", " not"))
    text = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", text)
    text = re.sub(r"(?<=\d) to (?=\d)", "-", text)
    for start, end, (year, month, day, is_ambiguous) in reversed(find_dates(text)):
        if year and day and not is_ambiguous:
            text = f"{text[:start]}{year}-{month:02}-{day:02}{text[end:]}"
    words = _WORD.findall(text)
    kept = [word for word in words if word not in _ARTICLES] or words
    # A last "a" is no article: "vitamin A".
    kept += ["a"] if words[-1:] == ["a"] and kept is not words and kept[-1] != "a" else []
    return [english.singular(_SPELLINGS.get(word, word)) for word in kept]


def places_of(phrase: Sequence[str], words: Sequence[str]) -> list[int]:
    """Each position in `words` at which `phrase` starts."""
    return [
        at
        for at, word in enumerate(words)
        if phrase and word == phrase[0] and words[at : at + len(phrase)] == phrase
    ]
