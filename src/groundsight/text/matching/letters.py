"""Reads the letters by which answers choose among options."""

import re

from groundsight.text.matching.parsed_answer import ParsedAnswer, plain
from groundsight.text.matching.wording import words_of
from groundsight.text.negation import NOT

_LETTER = re.compile(
    r"(?:(?i:option|choice|letter) )?(?:[(\[](?P<wrapped>[A-Ja-j])[)\]][.:]? ?"
    r"|(?P<plain>[A-J]|[a-j](?=[.)]?$))"
    r"(?:[.):,] |[.)]?$| [-–—] | (?=\(|is (?:the )?(?:correct|right)|because)))(?P<rest>.*)",
    re.S,
)
# "A" and "I" are also words.
_IN_PROSE = re.compile(
    r"(?:\b(?i:option|choice|choose|pick|select|go with|is|be|it's) \(?|\()([A-J])\b(?![-'’]\w)"
    r"(?!(?<=[AI]) (?!is\b|because\b|and\b|or\b)[a-z])"
)
_SEVERAL = re.compile(r"\(?[A-J]\)?(?:(?:,? (?:and|or|&) |[,/] ?)\(?[A-J]\)?)+\.?")
_DOUBT = re.compile(rf"(?:{NOT}|\b(?:incorrect|wrong|or))\b")


def opening_letter(text: str) -> tuple[str | None, str]:
    """The option letter that opens `text`, if one does, and what follows it."""
    found = None if _SEVERAL.fullmatch(text) else _LETTER.fullmatch(text)
    return ((found["wrapped"] or found["plain"]).upper(), found["rest"]) if found else (None, text)


def several_letters(text: str) -> set[str]:
    """The letters of a text such as "A, C and D"."""
    return set(re.findall(r"\b[A-J]\b", text)) if _SEVERAL.fullmatch(text) else set()


def chosen_letter(reply: ParsedAnswer) -> str | None:
    if letter := opening_letter(reply.text)[0]:
        return letter
    for text in filter(None, (reply.conclusion, reply.text)):
        letters: set[str] = set(_IN_PROSE.findall(text))
        if len(letters) == 1 and not _DOUBT.search(text):
            return letters.pop()
    return None


def mentions_letters(text: str) -> bool:
    return bool(_IN_PROSE.search(text))


def letter_of(text: str, options: dict[str, str]) -> str | None:
    """The letter of the one option that reads as `text`."""
    words = words_of(text)
    same = [letter for letter, option in options.items() if words_of(plain(option)) == words]
    return same[0] if len(same) == 1 else None
