"""Takes off the words that only say where a statement came from, or how politely it is meant."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import english

_GIVEN = r"(?:provided|given|above|available|retrieved|supplied|attached|structured|json)"
_NUMBERS = r" \d{1,2}(?:(?:,| and|, and) (?:passage )?\d{1,2})*"
_TEXT = (
    rf"(?:(?:(?:the|these|this|your|both) )?(?:{_GIVEN} )*(?:(?:information|details) "
    rf"(?:{_GIVEN} )?(?:in|from) (?:the )?(?:{_GIVEN} )*)?(?:(?:passage|document|source|excerpt)s?"
    rf"(?:{_NUMBERS})?|context|information|data|text|article|search results)"
    rf"(?: {_GIVEN}| you \w+ed)?)"
)
_PASSAGE = rf"(?:(?:the|these|this|both) (?:{_GIVEN} )?(?:passages?|context)|passages?{_NUMBERS})"
_SAID = r"(?:stated|mentioned|described|noted|explained|indicated|outlined|suggested|shown)"
_ATTRIBUTION = (
    rf"(?:based (?:solely |only )?(?:on|upon)|according to|going by|as per|as {_SAID} (?:in|by))"
)
_CONNECTIVE = (
    r"(?:(?:additionally|also|however|therefore|so|thus|overall|furthermore|moreover|finally"
    r"|in (?:addition|summary|conclusion|short)), )?"
)
_OPENING = lazy_regex(
    rf"{_CONNECTIVE}(?:{_ATTRIBUTION} {_TEXT}[,:] |(?:from|in) {_PASSAGE}, "
    rf"|(?:{_PASSAGE}|the (?:article|text)) (?:also |further )?(?:state|mention|note|say|explain"
    r"|indicate|suggest|report|add)s? that,? "
    r"|it(?: is|['’]s) (?:also )?(?:worth (?:noting|mentioning)|important to note) that,? "
    r"|it (?:should be noted|can be (?:concluded|inferred)) that,? |(?:please )?note that,? "
    r"|note: |(?:sure|certainly|of course|okay), )(?=\S)",
    re.I,
)
_CLOSING = lazy_regex(
    rf"(?:, {_ATTRIBUTION} {_TEXT}| {_ATTRIBUTION} {_PASSAGE}| \({_ATTRIBUTION} {_TEXT}\))"
    r"(?=[.:!]?$)",
    re.I,
)


def without_frame(sentence: str) -> str:
    """ "The fare is 4 euros." for "Based on the passages, the fare is 4 euros."."""
    start = 0
    while frame := _OPENING.match(sentence, start):
        start = frame.end()
    rest = sentence[start:]
    rest = _CLOSING.sub("", rest) if len(rest) < 1_000 else rest
    if not re.search(r"[^\W_]", rest):
        return sentence
    return english.capitalised(rest) if start and rest[1:2].islower() else rest
