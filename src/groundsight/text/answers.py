"""Matches an answer with references by rule, and says when rules cannot tell."""

import re
from collections.abc import Sequence
from dataclasses import replace

from groundsight.core.claim import REFUSAL
from groundsight.core.record import Evidence
from groundsight.text.inline import strip_citations
from groundsight.text.matching import letters
from groundsight.text.matching.final_answer import final_answer
from groundsight.text.matching.lists import match_list
from groundsight.text.matching.match import Correctness, Match, decided, unknown
from groundsight.text.matching.numbers import match_number, sole_quantity
from groundsight.text.matching.parsed_answer import ParsedAnswer, list_items, plain
from groundsight.text.matching.phrases import match_phrase
from groundsight.text.matching.polarity import POLAR, match_polarity
from groundsight.text.refusals import declines, is_refusal
from groundsight.text.thinking import spoken_part

__all__ = [
    "Correctness",
    "Match",
    "Outcome",
    "final_answer",
    "list_items",
    "match_answer",
    "means_unanswerable",
    "spoken_part",
]

Outcome = Correctness  # its released name


def match_answer(
    answer: str,
    references: Sequence[str],
    question: str | None = None,
    evidence: Sequence[Evidence] = (),
    *,
    tolerance: float = 0,
) -> Match:
    """Whether `answer` agrees with any one of `references`.

    `question` gives the options that letters stand for, and `evidence` the names of citation
    markers. A number may be off by a share `tolerance` of the reference, unless it is a year.
    """
    reply = ParsedAnswer(answer, question or "", evidence, tolerance)
    matches = [_match(reply, reference) for reference in references if reference.strip()]
    best = max(matches, key=_promise, default=unknown("no_reference"))
    return replace(
        best, answer=_for_judge(reply) if best.outcome is Correctness.UNKNOWN else reply.text
    )


def means_unanswerable(reference: str) -> bool:
    """Whether a reference says that the question has no answer, as "Not answerable" does."""
    text = reference.strip(" .\n").lower().replace("_", " ")
    return len(text.split()) <= 12 and declines(text)


def _promise(match: Match) -> tuple[int, int]:
    order = [Correctness.WRONG, Correctness.UNKNOWN, Correctness.RIGHT]
    return order.index(match.outcome), [False, None, True].index(match.guess)


def _for_judge(reply: ParsedAnswer) -> str:
    letter, meaning = letters.opening_letter(reply.text)
    if letter and not meaning:
        whole = strip_citations(spoken_part(reply.answer), reply.evidence)
        return reply.options.get(letter, whole)
    return reply.text


def _match(reply: ParsedAnswer, written: str) -> Match:
    reference = plain(written)
    if not reply.text:
        return decided(False, "no_answer")
    if reply.text.casefold().rstrip(".") == reference.casefold().rstrip("."):
        return decided(True, "exact")
    if option := _match_option(reply, reference):
        return option
    if means_unanswerable(reference):
        return _match_refusal(reply)
    items = list_items(written)
    if items is None or len(items) == 1:
        return _match_value(reply, items[0] if items else reference)
    return decided(False, "refusal") if is_refusal(reply.claims) else match_list(reply, items)


def _match_value(reply: ParsedAnswer, reference: str) -> Match:
    if is_refusal(reply.claims):
        return decided(False, "refusal")
    if (polar := POLAR.get(reference.casefold().rstrip(".!"))) is not None:
        return match_polarity(reply, polar)
    if quantity := sole_quantity(reference):
        return match_number(reply, *quantity)
    return match_phrase(reply, reference)


def _match_refusal(reply: ParsedAnswer) -> Match:
    declined = [claim.unchecked == REFUSAL for claim in reply.claims]
    if not any(declined) or is_refusal(reply.claims):
        return decided(any(declined), "refusal")
    # What follows a refusal may explain it, or may be a guess after all.
    only_explains = declined[0] and not re.search(r"\d|\b(?:However|But)\b", reply.text)
    return unknown("refusal", only_explains or None)


def _match_option(reply: ParsedAnswer, reference: str) -> Match | None:
    """None unless letters are involved."""
    if several := _match_several_options(reply, reference):
        return several
    wanted, meaning = letters.opening_letter(reference)
    if wanted and meaning and not reply.options and reference[1] == ".":
        return None  # as likely an initial: "A. Einstein"
    if not (wanted := wanted or letters.letter_of(reference, reply.options)):
        return _match_without_label(reply, reference)
    if chosen := letters.chosen_letter(reply):
        return decided(chosen == wanted, "option")
    if wanted in reply.options:
        return _match_option_in_words(reply, wanted)
    if meaning or is_refusal(reply.claims):
        return _match_value(reply, meaning)
    return unknown("option", None if letters.mentions_letters(reply.text) else False)


def _match_several_options(reply: ParsedAnswer, reference: str) -> Match | None:
    """None unless the reference or the reply chooses more than one."""
    listed = ", ".join(list_items(reference) or [reference])
    # Letters on one side show that a run on the other, such as "AC", is no word.
    options = reply.options or letters.several_letters(listed) | letters.several_letters(reply.text)
    wanted, chosen = (
        set() if letters.letter_of(text, reply.options) else letters.several_letters(text, options)
        for text in (listed, reply.text)
    )
    if chosen:
        if not wanted and (items := list_items(reference)) and reply.options:
            wanted = {letters.letter_of(item, reply.options) or item for item in items}
        return decided(chosen == wanted and " or " not in reply.text, "option")
    if not wanted:
        return None
    if named := letters.named_options(reply):
        return decided(named == wanted, "option")
    letter, rest = letters.opening_letter(reply.text)
    is_wrong = (letter and not rest) or is_refusal(reply.claims)
    return decided(False, "option") if is_wrong else unknown("option")


def _match_without_label(reply: ParsedAnswer, reference: str) -> Match | None:
    letter, meaning = letters.opening_letter(reply.text)
    if letter is None:
        return None
    if meaning := meaning or reply.options.get(letter, ""):
        return _match(ParsedAnswer(meaning[:200], reply.asked, (), reply.tolerance), reference)
    return unknown("option")


def _match_option_in_words(reply: ParsedAnswer, wanted: str) -> Match:
    if exact := letters.letter_of(reply.text, reply.options):
        return decided(exact == wanted, "option")
    matches = {letter: _match_value(reply, plain(text)) for letter, text in reply.options.items()}
    named = [letter for letter, match in matches.items() if match.outcome is Correctness.RIGHT]
    if len(named) > 1:
        return unknown("option")
    return decided(named == [wanted], "option") if named else matches[wanted]
