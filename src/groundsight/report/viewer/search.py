"""Searches records by their words, by the same rules as the report's `filter.js`."""

import re

from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import Line

_PLAIN_WORD = re.compile(r"[a-z0-9_-]+")
_LETTER = "[a-z0-9\u00c0-\u052f]"
"""Of the scripts that put spaces between words."""
_EDGE = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"


class Search:
    def __init__(self, text: str) -> None:
        self._text = text.strip().lower()
        words = self._text.split()
        self._plain = [word.encode() for word in words if _PLAIN_WORD.fullmatch(word)]
        self._starts = [re.compile(_EDGE + re.escape(word)) for word in words]
        self._wholes = [re.compile(start.pattern + _EDGE) for start in self._starts]

    def rank(self, line: Line) -> int | None:
        """0 for its id, 1 for whole words, 2 for the starts of words, and None for no match."""
        # A plain word stands in JSON as it is, so most lines are ruled out unparsed.
        raw = (line.raw_result + line.raw_record).lower()
        if not all(word in raw for word in self._plain):
            return None
        if line.result["id"].lower() == self._text:
            return 0
        text = _text_of(line).lower()
        for rank, patterns in enumerate((self._wholes, self._starts), 1):
            if all(pattern.search(text) for pattern in patterns):
                return rank
        return None


def _text_of(line: Line) -> str:
    content, result = content_of(line), line.result
    parts = [result["id"], content.question, content.answer, *content.references, *result["errors"]]
    parts += [f"{tag}: {value}" for tag, value in result["tags"].items()]
    parts += [f"{it.id} {it.title} {it.text}" for it in content.images + content.evidence]
    exchanges = result.get("audit", {}).get("exchanges", ())
    return "\n".join([*parts, *(f"{it['prompt']} {it['reply']}" for it in exchanges)])
