"""Compares a reply with a reference that is a number."""

import re
from itertools import pairwise

from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.matching.amounts import match_amount
from groundsight.text.matching.match import Correctness, Match, decided, unknown
from groundsight.text.matching.parsed_answer import ParsedAnswer, plain
from groundsight.text.matching.wording import words_of
from groundsight.text.negation import find_negations, is_denied
from groundsight.text.quantities import (
    Bound,
    Form,
    Quantity,
    directions_in,
    find_quantities,
    same_amount,
)

NONE = lazy_regex(r"\b(?:none|no|not any|nothing|nobody)\b|n't (?:\w+ )?any\b", re.I)

_PREAMBLE = lazy_regex(r"(?:(?:about|approximately|around|roughly|[~≈]) ?)?", re.I)
_LIMITS = (Bound.OVER, Bound.UNDER, Bound.AT_LEAST, Bound.AT_MOST)
_BACKGROUND = lazy_regex(r"\b(?:than|out of) \Z", re.I)
_ALTERNATIVE = lazy_regex(r",? (?:or|or maybe|maybe|to) |[-–]", re.I)
_EXPRESSION = lazy_regex(r"√|π|\\[a-z]|\d\^(?!\{?-?\d)")
_AND_A_PART = lazy_regex(r"\b(?:an?|one|\d+) [a-z]+ and a (?:half|quarter)\b", re.I)
_CUE = 24


def sole_quantity(text: str) -> tuple[Quantity, list[str]] | None:
    """The number that `text` is, with the word or two that say of what."""
    found = find_quantities(text)
    if len(found) != 1 or found[0].bound in _LIMITS:
        return None
    before, rest = text[: found[0].start], text[found[0].end :]
    # A change may be written out: "a net loss of $240", "3.1% increase".
    is_change = found[0].direction and len(before.split()) <= 4 and not find_negations(before)
    if not (is_change or _PREAMBLE.fullmatch(before)):
        return None
    counted = [word for word in words_of(rest) if not directions_in(word)]
    return (found[0], counted) if re.fullmatch(r"(?: [a-z]+){0,2}\.?", rest) else None


def match_number(reply: ParsedAnswer, wanted: Quantity, counted: list[str]) -> Match:
    if len(reply.text) < 40 and _EXPRESSION.search(reply.text):
        return unknown("number", False)
    everywhere = [found for text in reply.sentences for found in _offered(text, reply)]
    if not everywhere:
        return _match_without_number(reply, wanted)
    matches = [match_amount(found, wanted, reply) for found in everywhere]
    if not any(match.outcome is Correctness.RIGHT for match in matches):
        if (wanted.number == 0 and NONE.search(reply.text)) or _is_compound(reply.text):
            return unknown("number")
        doubts = (match for match in matches if match.outcome is Correctness.UNKNOWN)
        return next(doubts, decided(False, "number"))
    for text in _deciding_parts(reply):
        offered = _offered(text, reply)
        if _wavers(text, offered):
            return decided(False, "number")
        outcomes = {match_amount(found, wanted, reply).outcome for found in offered}
        if outcomes == {Correctness.RIGHT} and counted and not set(counted) & set(words_of(text)):
            is_bare = set(words_of(text[offered[-1].end :])) <= reply.known_words
            return decided(True, "number") if is_bare else unknown("number")
        if len(outcomes) == 1:
            return Match(outcomes.pop(), "number")
    return unknown("number")


def _is_compound(text: str) -> bool:
    """One amount in two parts, such as "1 hour 30 minutes" or "a mile and a half"."""
    return bool(_AND_A_PART.search(text)) or any(
        first.measure
        and first.measure == second.measure
        and first.unit != second.unit
        and text[first.end : second.start].strip() in ("", "and")
        for first, second in pairwise(find_quantities(text))
    )


def _deciding_parts(reply: ParsedAnswer) -> list[str]:
    """Where a reply with several numbers puts the one that it means, likeliest first."""
    main = reply.conclusion or (reply.sentences[0] if len(reply.sentences) == 1 else "")
    bold = re.findall(r"\*\*([^*\n]{1,60})\*\*", reply.written)
    parts = [main, main.rpartition("=")[2], re.sub(r"\([^()]*\)|: .*", "", main)]
    parts += [" ".join(reply.sentences), plain("; ".join(bold))]
    if counted := re.search(r"(?i)how many (\w+)", reply.asked):
        noun = re.escape(english.singular(counted[1]))
        parts.append("; ".join(re.findall(rf"(?i)(?:not )?(?<!\S)\S+ {noun}", main)))
    return parts


def _offered(text: str, reply: ParsedAnswer) -> list[Quantity]:
    """The numbers that `text` may be giving as its answer."""
    found = [
        quantity
        for quantity in find_quantities(text)
        if quantity.form is not Form.LABEL
        and quantity.bound not in _LIMITS
        and not is_denied(text, quantity.start, quantity.end)
        and not _BACKGROUND.search(text, max(0, quantity.start - _CUE), quantity.start)
    ]
    return [quantity for quantity in found if quantity.number not in reply.known_numbers] or found


def _wavers(text: str, offered: list[Quantity]) -> bool:
    if len(offered) != 2 or same_amount(offered[0], offered[1]) or re.search(r"\bfrom\b|=", text):
        return False
    return bool(_ALTERNATIVE.fullmatch(text, offered[0].end, offered[1].start))


def _match_without_number(reply: ParsedAnswer, wanted: Quantity) -> Match:
    if mentioned := find_quantities(reply.text):
        same = [found for found in mentioned if same_amount(found, wanted)]
        # "Up to 3 days" may be all that a reference of 3 means.
        if any(found.bound in (Bound.AT_LEAST, Bound.AT_MOST) for found in same):
            return unknown("number")
        return decided(False, "number") if same else unknown("number", False)
    if NONE.search(reply.sentences[0]):
        return decided(wanted.number == 0, "number")
    return decided(False, "number") if len(reply.text) < 2 else unknown("number", False)
