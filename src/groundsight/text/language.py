"""Stems of English words."""

import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from groundsight.text import english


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
