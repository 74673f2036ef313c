"""Compares a reply with a reference that is a number."""

import re

from groundsight.text import english
from groundsight.text.matching.match import Match, decided, unknown
from groundsight.text.matching.quantities import Quantity, find_quantities, same_amount
from groundsight.text.matching.reply import Reply, plain
from groundsight.text.matching.wording import words_of

NONE = re.compile(r"\b(?:none|no|not any|nothing|nobody)\b|n't (?:\w+ )?any\b", re.I)

_ROUGHLY = re.compile(r"^(?:about|approximately|around|roughly|[~≈]) ?", re.I)
_NOT_OFFERED = re.compile(
    r"(?:(?:\bnot|n't|\bnever|\bneither|\bnor|\bthan|\binstead of|\bat (?:least|most)|[<>≤≥]"
    r"|(?:^|\bis )(?:under|over|above|below))"
    r"(?: (?:be|have|exactly|in|equal to))? ?|\b(?:out of|page|figure|table|step|image|slide) )\Z",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:the|this|that|no|which) one\Z", re.I)
_ALTERNATIVE = re.compile(r",? (?:or|or maybe|maybe|to) |[-–]", re.I)
_EXPRESSION = re.compile(r"√|π|\\[a-z]|\d\^(?!\{?-?\d)")
_CUE = 24


def sole_quantity(text: str) -> tuple[Quantity, list[str]] | None:
    """The number that `text` is, with the word or two that say of what."""
    text = _ROUGHLY.sub("", text)
    found = find_quantities(text)
    if len(found) != 1 or found[0].start:
        return None
    rest = text[found[0].end :]
    return (found[0], words_of(rest)) if re.fullmatch(r"(?: [a-z]+){0,2}\.?", rest) else None


def match_number(reply: Reply, wanted: Quantity, counted: list[str]) -> Match:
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


def _deciding_parts(reply: Reply) -> list[str]:
    """Where a reply with several numbers puts the one that it means, likeliest first."""
    main = reply.conclusion or (reply.sentences[0] if len(reply.sentences) == 1 else "")
    bold = re.findall(r"\*\*([^*\n]{1,60})\*\*", reply.written)
    parts = [main, main.rpartition("=")[2], re.sub(r"\([^()]*\)|: .*", "", main)]
    parts += [" ".join(reply.sentences), plain("; ".join(bold))]
    if counted := re.search(r"(?i)how many (\w+)", reply.asked):
        noun = re.escape(english.singular(counted[1]))
        parts.append("; ".join(re.findall(rf"(?i)(?:not )?(?<!\S)\S+ {noun}", main)))
    return parts


def _offered(text: str, reply: Reply) -> list[Quantity]:
    """The numbers that `text` may be giving as its answer."""
    found = [
        quantity
        for quantity in find_quantities(text)
        if not _NOT_OFFERED.search(text, max(0, quantity.start - _CUE), quantity.start)
        and not _PRONOUN.search(text, max(0, quantity.start - _CUE), quantity.end)
    ]
    return [quantity for quantity in found if quantity.number not in reply.known_numbers] or found


def _wavers(text: str, offered: list[Quantity]) -> bool:
    if len(offered) != 2 or same_amount(offered[0], offered[1]) or re.search(r"\bfrom\b|=", text):
        return False
    return bool(_ALTERNATIVE.fullmatch(text, offered[0].end, offered[1].start))


def _match_without_number(reply: Reply, wanted: Quantity) -> Match:
    if mentioned := find_quantities(reply.text):
        is_denied = any(same_amount(found, wanted) for found in mentioned)
        return decided(False, "number") if is_denied else unknown("number", False)
    if NONE.search(reply.sentences[0]):
        return decided(wanted.number == 0, "number")
    return decided(False, "number") if len(reply.text) < 2 else unknown("number", False)
