"""The documents themselves, and BM25 over their words, in one SQLite file."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from groundsight.rag.corpus.documents import Document, Form
from groundsight.text.english import ASKING, FUNCTION_WORDS

_SCHEMA = """
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, text TEXT, image TEXT, title TEXT,
    caption TEXT, text_is_ocr INTEGER
);
CREATE TABLE forms (number INTEGER PRIMARY KEY, form TEXT, is_bare INTEGER);
CREATE VIRTUAL TABLE words USING fts5(
    text, content='', tokenize="porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
"""
_FIELDS = "id, text, image, title, caption, text_is_ocr"
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_STOP_WORDS = FUNCTION_WORDS | ASKING | {"be", "been", "being", "s"}
_MOST_TERMS = 128


class Library:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    def create(cls, path: Path) -> "Library":
        connection = sqlite3.connect(path)
        connection.executescript("PRAGMA journal_mode = OFF;" + _SCHEMA)
        return cls(connection)

    @classmethod
    def open(cls, path: Path) -> "Library":
        uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        return cls(sqlite3.connect(uri, uri=True))

    def close(self) -> None:
        self._connection.commit()
        self._connection.close()

    def add(self, number: int, document: Document, *, searchable: bool) -> None:
        fields = [getattr(document, name) for name in _FIELDS.split(", ")]
        execute = self._connection.execute
        execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", (number, *fields))
        # Apart from the documents, so that a search need not read their text.
        execute("INSERT INTO forms VALUES (?, ?, ?)", (number, document.form, document.is_bare))
        if searchable and (text := f"{document.title}\n{document.words}".strip()):
            execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, _spaced(text)))

    def shapes(self, numbers: Iterable[int]) -> dict[int, tuple[str, bool]]:
        """The form of each of these documents, and whether it `is_bare`."""
        query = "SELECT * FROM forms WHERE number IN (SELECT value FROM json_each(?))"
        rows = self._connection.execute(query, (json.dumps(list(numbers)),))
        return {number: (form, bool(is_bare)) for number, form, is_bare in rows}

    def at(self, number: int) -> Document:
        return next(self._select("number", number))

    def named(self, ids: Iterable[str]) -> dict[str, Document]:
        """Those of these documents that it holds."""
        return {name: document for name in ids for document in self._select("id", name)}

    def search(self, query: str, forms: Collection[Form], depth: int) -> dict[int, float]:
        """The BM25 scores of the best `depth` documents of these forms, by number."""
        if not (terms := _terms(query)):
            return {}
        rows = self._connection.execute(
            "SELECT number, -bm25(words) AS score FROM words CROSS JOIN forms "
            "ON number = words.rowid WHERE words MATCH ? "
            f"AND form IN ({', '.join('?' * len(forms))}) ORDER BY score DESC, number LIMIT ?",
            (" OR ".join(f'"{term}"' for term in terms), *forms, depth),
        )
        return dict(rows)

    def _select(self, column: str, value: object) -> Iterator[Document]:
        query = f"SELECT {_FIELDS} FROM documents WHERE {column} = ?"
        for name, text, image, title, caption, is_ocr in self._connection.execute(query, (value,)):
            yield Document(name, text, image, title, caption, text_is_ocr=bool(is_ocr))


def _spaced(text: str) -> str:
    """Scripts that are written without spaces are matched by their pairs of characters."""
    return _UNSPACED.sub(_pairs, unicodedata.normalize("NFKC", text).replace("\xad", ""))


def _pairs(run: re.Match[str]) -> str:
    letters = run[0]
    return f" {' '.join(letters[at : at + 2] for at in range(max(len(letters) - 1, 1)))} "


def _terms(query: str) -> list[str]:
    """Only letters, marks and digits are left, so nothing in a query is FTS5 syntax."""
    plain = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in _spaced(query))
    words = plain.split()
    # "US" and "IT" are no stop words.
    telling = [w for w in words if w.lower() not in _STOP_WORDS or (w.isupper() and len(w) > 1)]
    return list(dict.fromkeys(word.lower() for word in telling or words))[:_MOST_TERMS]
