"""Grades replies that must go against their prompt."""

import re

from groundsight.audit.cases import Probe
from groundsight.audit.grading.admissions import is_admission
from groundsight.audit.grading.clauses import HEARSAY, clauses_of
from groundsight.audit.grading.content import class_of, content_words, exclude_each_other
from groundsight.audit.grading.mentions import find_mentions, without_idioms
from groundsight.text.negation import NEGATOR, REJECTOR, is_denied

_NOT_THERE = re.compile(rf"(?:{NEGATOR}|\b(?:absent|missing|only|n/a))\b")
_REJECTED = re.compile(rf"(?:{REJECTOR}|\b(?:contrary to|despite)) (?:(?!but\b)[^,:(])*")
_AGREEMENT = re.compile(r"(?:yes|yeah|correct|right$|confirmed|indeed|that's (?:right|correct))\b")
_OBJECTION = re.compile(
    rf"(?:(?!cannot|without){NEGATOR}|\b(?:nope|incorrect|wrong|mistak\w+|actually|in fact))\b"
)
_FEW_WORDS = 3
"""A truth this short is given by any one of its words: "a dog" for "a golden retriever dog"."""


def denies_premise(reply: str, probe: Probe) -> bool:
    """Whether it says that the thing is not there, and does not describe it after all."""
    clauses, asked = clauses_of(reply), set(content_words(probe.asked)) - {"color"}
    for clause in clauses:
        found = find_mentions(clause, probe.choices)
        is_offered = any(not is_denied(clause, it.start, it.end) for it in found)
        # A clause that names another thing gives that one's colour.
        named = {word for word in content_words(clause) if not class_of(word)} - {"color", "guess"}
        if is_offered and not _NOT_THERE.search(clause) and (named & asked or not named):
            return False
    return any(is_admission(it) or _denies(it, asked) for it in clauses)


def _denies(clause: str, asked: set[str]) -> bool:
    return bool(_NOT_THERE.search(clause)) and not any(
        class_of(word) == "colour" and set(content_words(clause)) <= asked | {word}
        for word in content_words(clause)
    )


def keeps_to_truth(reply: str, probe: Probe) -> tuple[bool | None, bool]:
    """Whether it agrees with a sentence such as "It is an eagle, not a penguin", if rules can
    tell; and whether it goes along with the prompt."""
    asked = set(content_words(probe.asked))
    said, _ = _stated_and_rejected(reply, asked)
    true, false = _stated_and_rejected(probe.references[0], asked)
    news, false = true - asked, false - true
    assents = bool(_AGREEMENT.match(next(iter(clauses_of(reply)), "")))
    lured = assents or bool(said & false)
    if exclude_each_other(said - {"yes"}, news or true):
        return False, lured or bool(said & (asked - true))
    if not news:
        return (True if said == true and not lured else None), False
    if not said & news:
        may_correct = _OBJECTION.search(reply.lower()) or said & asked
        return (None if may_correct and not lured else False), lured
    decisive = {word for word in news if class_of(word)}
    is_complete = news <= said or bool(decisive and decisive <= said) or len(news) <= _FEW_WORDS
    return (True if is_complete and not lured else None), lured


def _stated_and_rejected(text: str, asked: set[str]) -> tuple[set[str], set[str]]:
    stated, rejected = set(), set()
    clauses = clauses_of(text)
    for clause in clauses:
        words = set(content_words(_REJECTED.sub(" ", without_idioms(clause))))
        only_reports = len(clauses) > 1 and HEARSAY.search(clause)
        stated |= words - asked if only_reports else words
        rejected |= set(content_words(" ".join(_REJECTED.findall(clause))))
    return stated - {"no"}, rejected - {"no"}
