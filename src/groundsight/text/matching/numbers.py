"""Compares a reply with a reference that is a number."""

import re

from groundsight.text import english
from groundsight.text.matching.match import Match, decided, unknown
from groundsight.text.matching.parsed_answer import ParsedAnswer, plain
from groundsight.text.matching.wording import words_of
from groundsight.text.negation import is_denied
from groundsight.text.quantities import Bound, Form, Quantity, find_quantities, same_amount

NONE = re.compile(r"\b(?:none|no|not any|nothing|nobody)\b|n't (?:\w+ )?any\b", re.I)

_ROUGHLY = re.compile(r"^(?:about|approximately|around|roughly|[~≈]) ?", re.I)
_LIMITS = (Bound.OVER, Bound.UNDER, Bound.AT_LEAST, Bound.AT_MOST)
_BACKGROUND = re.compile(r"\b(?:than|out of) \Z", re.I)
_ALTERNATIVE = re.compile(r",? (?:or|or maybe|maybe|to) |[-–]", re.I)
_EXPRESSION = re.compile(r"√|π|\\[a-z]|\d\^(?!\{?-?\d)")
_CUE = 24


def sole_quantity(text: str) -> tuple[Quantity, list[str]] | None:
    """The number that `text` is, with the word or two that say of what."""
    text = _ROUGHLY.sub("", text)
    found = find_quantities(text)
    if len(found) != 1 or found[0].start or found[0].form in (Form.DATE, Form.TIME):
        return None
    rest = text[found[0].end :]
    return (found[0], words_of(rest)) if re.fullmatch(r"(?: [a-z]+){0,2}\.?", rest) else None


def match_number(reply: ParsedAnswer, wanted: Quantity, counted: list[str]) -> Match:
    if len(reply.text) < 40 and _EXPRESSION.search(reply.text):
        return unknown("number", False)
    everywhere = [found for text in reply.sentences for found in _offered(text, reply)]
    if not everywhere:
        return _match_without_number(reply, wanted)
    if not any(same_amount(found, wanted, reply.tolerance) for found in everywhere):
        may_mean_zero = wanted.number == 0 and NONE.search(reply.text)
        return unknown("number") if may_mean_zero else decided(False, "number")
    for text in _deciding_parts(reply):
        offered = _offered(text, reply)
        if _wavers(text, offered):
            return decided(False, "number")
        agree = {same_amount(found, wanted, reply.tolerance) for found in offered}
        if agree == {True} and counted and not set(counted) & set(words_of(text)):
            is_bare = set(words_of(text[offered[-1].end :])) <= reply.known_words
            return decided(True, "number") if is_bare else unknown("number")
        if len(agree) == 1:
            return decided(agree.pop(), "number")
    return unknown("number")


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
        is_rejected = any(same_amount(found, wanted) for found in mentioned)
        return decided(False, "number") if is_rejected else unknown("number", False)
    if NONE.search(reply.sentences[0]):
        return decided(wanted.number == 0, "number")
    return decided(False, "number") if len(reply.text) < 2 else unknown("number", False)
