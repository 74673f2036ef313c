"""Tells English from other languages, and gives the stems of its words."""

import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from groundsight.core.patterns import lazy_regex
from groundsight.text import english

_WORD = lazy_regex(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_QUOTATION = lazy_regex(r'(?<=\S )["“][^"“”]*["”]')
_END_OF_LATIN = "\u0370"
_LONGEST = 600
_MARGIN = 10
"""How much likelier another language must be, as a log ratio. A few words rarely reach it."""


def is_english(text: str) -> bool:
    """False only for a text that is plainly in another language, its names and quotations aside."""
    text = _QUOTATION.sub(" ", text[:_LONGEST])
    words = _WORD.findall(text)
    # A capital on the first word may mean nothing. Before a name, a short word is often an article.
    opens_with_name = len(words) > 1 and words[1][0].isupper() and len(words[0]) > 4
    common = [
        word for at, word in enumerate(words) if not (word[0].isupper() and (at or opens_with_name))
    ]
    latin = [word for word in common if without_accents(word)[:1] < _END_OF_LATIN]
    # In bytes, so that a Chinese character weighs more than a letter.
    if 2 * len("".join(latin).encode()) < len("".join(common).encode()):
        return False
    return len(words) < 2 or not (_is_foreign(" ".join(latin)) and _is_foreign(text))


def _is_foreign(text: str) -> bool:
    import py3langid

    ranked = py3langid.rank(text)
    language, likelihood = ranked[0]
    # "zxx" stands for figures and codes.
    return bool(language != "zxx" and likelihood - dict(ranked)["en"] > _MARGIN)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """One form for a word's inflections, without case or accents: "open" for "Opening"."""
    word = without_accents(word).casefold().replace("’", "'")
    # A stemmer keeps its word in itself, so threads cannot share one.
    return str(EnglishStemmer().stemWord(english.IRREGULAR_PLURALS.get(word, word)))


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
