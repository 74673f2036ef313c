"""Compares a reply with a reference that is yes or no."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import questions
from groundsight.text.matching.match import Match, decided, unknown
from groundsight.text.matching.parsed_answer import CONCLUDES, ParsedAnswer
from groundsight.text.matching.wording import places_of, words_of

POLAR = {"yes": True, "true": True, "no": False, "false": False}

_OPENING = lazy_regex(
    r"(?:(?P<yes>yes|yeah|yep|是的?|对|(?:true|correct)(?=[.,!:;]|$))"
    r"|no|nope|不是?|否|(?:false|incorrect)(?=[.,!:;]|$))(?![\w-]| (?:and|or) no|/no)",
    re.I,
)
_CHANGES_THE_SENSE = {"if", "whether", "or", "no", "not", "may", "might", "could"}


def match_polarity(reply: ParsedAnswer, wanted: bool) -> Match:
    said = _polarity(reply)
    return unknown("yes_no") if said is None else decided(said == wanted, "yes_no")


def _polarity(reply: ParsedAnswer) -> bool | None:
    first, last = reply.sentences[0], reply.sentences[-1]
    concluded = CONCLUDES.sub("", reply.conclusion or "", count=1)
    for text in (concluded, reply.text, first):
        if said := _OPENING.match(text):
            return bool(said["yes"])
    # Further in, "no" may only open a phrase: "…, no clouds in sight".
    for text in (last, first.partition(", ")[2]):
        if (said := _OPENING.match(text)) and text[said.end() : said.end() + 1] != " ":
            return bool(said["yes"])
    return _restated(reply, words_of(concluded or first)) if reply.asked else None


def _restated(reply: ParsedAnswer, stated: list[str]) -> bool | None:
    """Reads "There is no dog" as the answer to "Is there a dog?"."""
    harmless = reply.known_words - _CHANGES_THE_SENSE
    for word in ("no", "yes"):
        statement = words_of(questions.declarative(reply.asked, word) or "")
        if places_of(statement, stated) and set(stated) - set(statement) <= harmless:
            return POLAR[word]
    return None
