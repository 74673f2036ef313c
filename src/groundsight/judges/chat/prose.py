"""Tells a verdict in plain words from a pleasantry or a gateway's message that opens like one."""

import re

from groundsight.text import english

_WORD = re.compile(r"[^\W_]+")
# "Yes, I can help", "No: the model is not loaded"
_ABOUT_THE_EXCHANGE = english.word_set(
    """i me my we our you your please sorry help assist assistant ai model request requests prompt
    server service upstream backend gateway endpoint api key error failed failure timeout timed
    limit quota token tokens unavailable available unable cannot loaded busy overloaded down retry
    try again response reply input output format content policy allowed permitted blocked access
    provided attached received missing"""
)
_ABOUT_EVIDENCE = english.word_set("source sources passage passages evidence shows says states")
_DESCRIBING = english.word_set("the there they he she")
_COMMON = english.word_set("a an the it this that is are was were be of to in on and or not no")


def explains_verdict(rest: str, claim: str, *, agrees: bool) -> bool:
    """Whether the words after a yes or a no, if there are any, are about the claim.

    A yes must show that it is. A no may also just describe what is there instead.
    """
    words, claimed = _WORD.findall(rest.casefold()), set(_WORD.findall(claim.casefold()))
    if not words:
        return True
    if "?" in rest or (set(words) - claimed) & _ABOUT_THE_EXCHANGE:
        return False
    is_on_topic = set(words) & ((claimed - _COMMON) | _ABOUT_EVIDENCE)
    return bool(is_on_topic) or (not agrees and words[0] in _DESCRIBING)
