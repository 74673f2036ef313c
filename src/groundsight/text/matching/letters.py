"""Reads the letters by which answers choose among options."""

import re
from collections.abc import Collection

from groundsight.core.patterns import lazy_regex
from groundsight.text.matching.parsed_answer import ParsedAnswer, plain
from groundsight.text.matching.wording import places_of, words_of
from groundsight.text.negation import NOT

_LETTER = lazy_regex(
    r"(?:(?i:option|choice|letter) )?(?:[(\[](?P<wrapped>[A-Ja-j])[)\]][.:]? ?"
    r"|(?P<plain>[A-J]|[a-j](?=[.)]?$))"
    r"(?:[.):,] |[.)]?$| [-–—] | (?=\(|is (?:the )?(?:correct|right)|because)))(?P<rest>.*)",
    re.S,
)
# "A" and "I" are also words.
_IN_PROSE = lazy_regex(
    r"(?:\b(?i:option|choice|choose|pick|select|go with|is|be|it's) \(?|\()([A-J])\b(?![-'’]\w)"
    r"(?!(?<=[AI]) (?!is\b|because\b|and\b|or\b)[a-z])"
)
_SEVERAL = lazy_regex(
    r"(?i:(?:both )?(?:options?|choices?) |both )?\(?[A-J]\)?"
    r"(?:(?:,? (?:and|or|&) |[,/;、和] ?| |(?<=\)))(?i:option )?\(?[A-J]\)?)+"
    r"(?: are (?:both |all )?(?:correct|right|true))?\.?"
)
_LABEL = lazy_regex(r"(?<![\w'’-])\(?([A-J])(?:[.):]|(?= \()) ?")
_DOUBT = lazy_regex(rf"(?:{NOT}|\b(?:incorrect|wrong|or))\b", re.I)


def opening_letter(text: str) -> tuple[str | None, str]:
    """The option letter that opens `text`, if one does, and what follows it."""
    found = None if _SEVERAL.fullmatch(text) else _LETTER.fullmatch(text)
    return ((found["wrapped"] or found["plain"]).upper(), found["rest"]) if found else (None, text)


def several_letters(text: str, options: Collection[str] = ()) -> set[str]:
    """The letters of a text such as "A, C and D", or of a run of `options` such as "ACD"."""
    if _SEVERAL.fullmatch(text):
        return set(re.findall(r"(?<![A-Za-z])[A-J](?![A-Za-z])", text))
    run = re.sub(r"[ ,.()]", "", text)
    # In lower case, "bad" is a word.
    letters = (
        set(run.upper()) if run.isupper() or "," in text or run == "".join(sorted(run)) else ()
    )
    return set(letters) if 1 < len(run) == len(letters) and set(options) >= set(letters) else set()


def named_options(reply: ParsedAnswer) -> set[str]:
    """The options of a reply that only lists them, by their texts, their labels or both."""
    labelled = set(_LABEL.findall(reply.text)) & reply.options.keys()
    words, named = words_of(_LABEL.sub(" ", reply.text)), set()
    phrases = {letter: words_of(plain(text)) for letter, text in reply.options.items()}
    for letter, phrase in sorted(phrases.items(), key=lambda option: -len(option[1])):
        for at in places_of(phrase, words)[:1]:
            named.add(letter)
            del words[at : at + len(phrase)]
    only_lists = set(words) <= reply.known_words and not _DOUBT.search(reply.text)
    return labelled | named if only_lists else set()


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
