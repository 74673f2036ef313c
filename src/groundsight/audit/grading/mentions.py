"""Finds where a text names one of a question's possible answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from groundsight.audit.grading.vocabulary import SYNONYMS
from groundsight.text.english import BASIC_COLOURS
from groundsight.text.quantities import find_quantities

_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_PICTURE = r"(?:image|picture|photo|photograph|question|frame|scene|chart)"
_IDIOMS = re.compile(
    r"\b(?:(?:that's|that is|you're|you are|all|not quite|is not|isn't) right(?! of)"
    r"|(?:caption|colleague|note|text|label) (?:is|was) right|right(?= (?:there|here|now|answer"
    rf"|away|next|beside|above|below|under))|{_PICTURE} (?:above|below)|(?:above|below) {_PICTURE}"
    r"|(?:at|the) first (?:glance|sight|look)|(?:shows?|turns?|ends?|adds?|sums?|looking) up"
    r"|look(?:ing|ed)? over|over (?=time|the (?:frames|course|video)|on|to)|final answer"
    r"|from (?:the )?(?:left|right|top|bottom|smaller|larger|bigger)(?= (?:\w+ ){0,4}to)"
    r"|(?:the|this|that|each|which|no|every) one|one of|one by one|(?:step|page) \d+)\b"
    r"|\bno (?=doubt|question|problem)|^\W*\d+[.)] (?=\S)|^right[,!] ",
    re.I | re.M,
)


@dataclass(frozen=True)
class Mention:
    value: str
    start: int
    end: int


def is_numeric(choices: Sequence[str]) -> bool:
    return bool(choices) and all(_NUMERAL.fullmatch(choice) for choice in choices)


def without_idioms(text: str) -> str:
    """Blanks out phrases such as "that's right", whose words only look like answers."""
    return _IDIOMS.sub(lambda idiom: "_" * len(idiom[0]), text)


def find_mentions(text: str, choices: Sequence[str]) -> list[Mention]:
    """Where the choices are numbers or colours, any other number or colour is found too."""
    if not choices:
        return []
    text = without_idioms(text)
    if is_numeric(choices):
        spelled = {float(choice): choice for choice in choices}
        return [
            Mention(spelled.get(it.number, f"{it.number:g}"), it.start, it.end)
            for it in find_quantities(text)
        ]
    pattern, meanings = _finder(tuple(choices))
    return [Mention(meanings[it[1].lower()], *it.span()) for it in pattern.finditer(text)]


@lru_cache(maxsize=512)
def _finder(choices: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    names = BASIC_COLOURS if BASIC_COLOURS.issuperset(choices) else choices
    meanings = {word.lower(): name for name in names for word in SYNONYMS.get(name, (name,))}
    meanings |= {name.lower(): name for name in names}
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W_])({words})(?:e?s)?(?![^\W_])", re.I | re.A), meanings
