"""Compares a reply with a reference that is a list. Order is free; every item counts."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text.matching.amounts import match_amount
from groundsight.text.matching.match import Correctness, Match, decided, unknown
from groundsight.text.matching.numbers import NONE, sole_quantity
from groundsight.text.matching.parsed_answer import ParsedAnswer, plain
from groundsight.text.matching.phrases import DENIALS, parts_of
from groundsight.text.matching.wording import places_of, words_of
from groundsight.text.quantities import Quantity, find_quantities

_BRACKETED_NUMBERS = lazy_regex(r"\[\d+, ?\d")
_LONGEST_ITEM = 3


def match_list(reply: ParsedAnswer, items: list[str]) -> Match:
    if not items:
        return decided(bool(NONE.match(reply.text)), "list")
    text = reply.conclusion or "\n".join(reply.sentences)
    if not reply.evidence and _BRACKETED_NUMBERS.search(reply.written):
        text = plain(reply.written)  # with nothing to cite, they belong to the answer
    numbers = [number[0] for item in items if (number := sole_quantity(item))]
    if len(numbers) == len(items) and not any(number.date for number in numbers):
        return _match_numbers(reply, numbers, text)
    words, missing = words_of(text), False
    for phrase in sorted(map(words_of, items), key=len, reverse=True):
        if places := places_of(phrase, words):
            del words[places[0] : places[0] + len(phrase)]
        missing |= not places
    extra = set(words) - (reply.known_words - DENIALS - {"or"})
    if not extra:
        return decided(not missing, "list")
    if missing:
        return unknown("list", False)
    if extra & DENIALS:
        return unknown("list")
    wanted = {word for item in items for word in words_of(item)}
    others = [part for part in parts_of(text) if part[-1] in extra and wanted.isdisjoint(part)]
    if any(len(part) <= _LONGEST_ITEM and extra.issuperset(part) for part in others):
        return decided(False, "list")
    return unknown("list", None if others else True)


def _match_numbers(reply: ParsedAnswer, wanted: list[Quantity], text: str) -> Match:
    left = find_quantities(re.sub(r",(?!\d{3}\b)", ", ", text))
    for quantity in wanted:
        matches = [match_amount(found, quantity, reply).outcome for found in left]
        if Correctness.RIGHT not in matches:
            return unknown("list") if Correctness.UNKNOWN in matches else decided(False, "list")
        del left[matches.index(Correctness.RIGHT)]
    if all(found.number in reply.known_numbers for found in left):
        return decided(True, "list")
    return unknown("list") if len(reply.sentences) > 1 else decided(False, "list")
