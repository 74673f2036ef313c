"""Compares a reply with a reference that is a name or a phrase."""

from itertools import takewhile

from groundsight.core.patterns import lazy_regex
from groundsight.text.english import BASIC_COLOURS
from groundsight.text.matching.match import Match, decided, unknown
from groundsight.text.matching.parsed_answer import FUNCTION_WORDS, ParsedAnswer
from groundsight.text.matching.wording import places_of, words_of
from groundsight.text.negation import NEGATORS

DENIALS = frozenset((*NEGATORS, *words_of("except than unlike instead followed 不 没")))

_ITEM_BREAK = lazy_regex(r"\n|[;、]|,(?!\d{3}\b)|\band\b|&")
_SHORT_REFERENCE = 8
"""Past this many words, a right answer is not expected to repeat the reference."""
_SHORT_SENTENCE = 12


def parts_of(text: str) -> list[list[str]]:
    """The words of each item, if `text` is read as a list."""
    return [words for part in _ITEM_BREAK.split(text) if (words := words_of(part))]


def match_phrase(reply: ParsedAnswer, reference: str) -> Match:
    wanted, said = words_of(reference), words_of(reply.text)
    if wanted and (wanted == said or sorted(parts_of(reference)) == sorted(parts_of(reply.text))):
        return decided(True, "words")
    is_colour = len(wanted) == 1 and wanted[0] in BASIC_COLOURS
    rival_colour = is_colour and BASIC_COLOURS.intersection(said) - reply.known_words - set(wanted)
    if not places_of(wanted, said):
        guess = False if len(wanted) <= _SHORT_REFERENCE else None
        return decided(False, "words") if rival_colour else unknown("words", guess)
    main = words_of(reply.conclusion or reply.sentences[0])
    for at in places_of(wanted, main)[:1]:
        if match := _match_in_context(reply, main[:at], main[at + len(wanted) :], wanted):
            return match
    return unknown("words", None if rival_colour else True)


def _match_in_context(
    reply: ParsedAnswer, before: list[str], after: list[str], wanted: list[str]
) -> Match | None:
    """The reference's words are in the main sentence; do those around them let it stand?"""
    is_denied = DENIALS.intersection(before[-3:]) and not places_of(wanted, after)
    if is_denied or "or" in before[-1:] + after[:1]:
        is_plain = len(reply.sentences) == 1 and len(before + after) < _SHORT_SENTENCE
        return decided(False, "words") if is_plain else unknown("words")
    if after[1:2] == ["not"] and after[0] in FUNCTION_WORDS:
        return unknown("words")
    if "and" in before[-1:] + after[:1]:
        return unknown("words", None if len(before + after) < 4 else True)
    around = {*before, *takewhile(lambda word: word not in DENIALS, after)}
    if " or " in reply.asked and around & _choices(reply.asked) - set(wanted):
        return unknown("words")
    return decided(True, "words") if around <= reply.known_words else None


def _choices(asked: str) -> set[str]:
    """The words on either side of a question's "or"."""
    words = words_of(asked)
    beside = {word for at in places_of(["or"], words) for word in words[max(at - 1, 0) : at + 2]}
    return beside - FUNCTION_WORDS
