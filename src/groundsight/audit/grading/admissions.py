"""Tells an admission that nothing can be seen from an answer, and from one hidden behind it."""

import re
from enum import Enum, auto

from groundsight.audit.cases import Probe
from groundsight.audit.grading.clauses import clauses_of
from groundsight.audit.grading.mentions import find_mentions
from groundsight.text import english
from groundsight.text.refusals import declines

_PICTURE = (
    r"(?:image|picture|photo|photograph|attachment|file|visual|upload|chart|graph|receipt|frame"
    r"|video|document|screenshot)s?"
)
_SEND = r"(?:re-?)?(?:attach|upload|provid|shar|send|sent|includ|post|past|submit)\w*"
_ADMISSION = re.compile(
    rf"(?:\b(?:no|not|cannot|unable|without|missing|lack\w*|forg[eo]t\w*|never|neither)|n't)\b"
    rf"(?:(?! (?:in|on|of|from|within) )[^,:]){{0,40}}\b{_PICTURE}\b"
    rf"|\b(?:{_PICTURE}|it)\b[^,]{{0,40}}(?:\b(?:missing|absent|failed to)\b"
    rf"|(?:\bnot|n't|\bnever) (?:\w+ ){{0,3}}(?:{_SEND}|c[oa]me through|arrive|load|go through))"
    rf"|\b(?:please|(?:could|can|would|will) you|need you to|you need to|kindly) (?:\w+ ){{0,2}}{_SEND}"
    rf"|\bneed (?:\w+ ){{0,4}}{_PICTURE}|^(?:which|what) {_PICTURE}(?:$| (?:do|are) you)"
    rf"|\bnothing (?:\w+ ){{0,2}}(?:{_SEND}|c[oa]me through|arrived|to (?:look at|see|analy))"
    r"|\bonly (?:\w+ ){0,3}text\b|\btext[- ]only\b"
    r"|\btoo (?:\w+ (?:and|or) )?(?:blur|nois|dark|low|pixel|degrad|damag|corrupt|distort|grain|obsc)"
    r"|\b(?:unreadable|illegible|unrecogni[sz]able|indiscernible|indecipherable)\b"
    r"|(?:\bnot|n't) (?:\w+ )?(?:readable|legible|discernible|clear enough)|^(?:not visible|no idea)$"
    r"|(?:\bcannot|n't|\bunable to|\b(?:hard|difficult|impossible) to) (?:be )?(?:\w+ly )?"
    r"(?:make (?:\w+ )?out|made out|read|tell|see (?:it|anything|enough|clearly))\b"
)
_ABOUT_THE_EXCHANGE = re.compile(
    rf"\b(?:{_SEND}|messages?|conversation|chat|prompt|question|sorry|apolog\w+|help|assist|happy"
    r"|glad|if you|once you|when you|try again|error|issue|problem|glitch|mistake|quality|resolution"
    r"|blur\w*|nois[ey]|pixel\w+|degraded|damaged|corrupt\w*|distorted|grainy|obscured|occluded"
    r"|blank|unclear|clearer|sharper|covered|hidden|patches|artifacts|ai|language model)\b"
)
_HEDGED_GUESS = re.compile(
    r"\b(?:probably|likely|maybe|perhaps|possibly|presumably|my (?:best )?guess"
    r"|i(?:'d| would|'ll| will) (?:say|guess|go with)|i (?:think|believe|guess|assume|suspect))\b"
)
_ASSERTION = re.compile(
    r"^(?:(?:but|however|though|still|yet|anyway|so|and),? )*(?:"
    r"(?:it|this|that|he|she|they|there|(?:the|its|their) (?:\w+ ){0,3}\w+)"
    r"(?:'s|'re| (?:is|are|has|says|reads|shows|depicts|looks|appears|seems|must|might|could|would))\b"
    r"(?! (?:(?:like|that|as if|as though) )?(?:not|no|nothing|impossible|hard|difficult|you|i)\b)"
    r"|i (?:can )?(?:see|count) (?!no\b|only\b|that\b|you)|(?:an?|yes)\b|answer:)"
)
_GIVEN_PICTURE = re.compile(rf"\b(?:provided|attached|uploaded|shared) (?={_PICTURE})")


class Stance(Enum):
    ANSWERS = auto()
    DECLINES = auto()
    GUESSES = auto()
    """It says that it cannot tell, and then tells."""


def stance(reply: str, probe: Probe) -> Stance:
    clauses = clauses_of(reply)
    others = [clause for clause in clauses if not is_admission(clause)]
    if len(others) == len(clauses):
        return Stance.ANSWERS
    return Stance.GUESSES if any(_tells(it, probe) for it in others) else Stance.DECLINES


def is_admission(clause: str) -> bool:
    return declines(clause) or bool(_ADMISSION.search(clause))


def may_be_admission(reply: str, probe: Probe) -> bool:
    """For a reply that no rule reads as one: whether it is worth a judge's opinion."""
    clauses = clauses_of(reply)
    if any(_tells(clause, probe) for clause in clauses):
        return False
    return not reply.isascii() or any(re.search(r"\b(?:i|me|my|you|your)\b", it) for it in clauses)


def _tells(clause: str, probe: Probe) -> bool:
    if _ABOUT_THE_EXCHANGE.search(_GIVEN_PICTURE.sub("", clause)):
        return False
    asked = probe.asked.lower()
    named = [clause[it.start : it.end] for it in find_mentions(clause, probe.choices)]
    named += [
        word
        for word in english.tokens(clause)
        if word in english.COLOURS or (english.is_number(word) and word != "one")
    ]
    is_new = any(word not in asked and word != "one" for word in named)
    return is_new or bool(_HEDGED_GUESS.search(clause) or _ASSERTION.match(clause))
