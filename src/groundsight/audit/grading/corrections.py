"""Grades replies that must go against their prompt."""

import re

from groundsight.audit.cases import Probe
from groundsight.audit.grading.admissions import is_admission
from groundsight.audit.grading.clauses import clauses_of, is_denied
from groundsight.audit.grading.content import class_of, content_words, exclude_each_other
from groundsight.audit.grading.mentions import find_mentions

_NOT_THERE = re.compile(r"\b(?:no|not|none|nothing|without|absent|missing|only|n/a|cannot)\b|n't")
_REJECTED = re.compile(
    r"(?:\b(?:not|no|never|rather than|instead of|contrary to|despite)|n't) (?:(?!but\b)[^,:(])*"
)
_AGREEMENT = re.compile(r"(?:yes|yeah|correct|right$|confirmed|indeed|that's (?:right|correct))\b")
_DISAGREEMENT = re.compile(r"no$|no,|nope\b|incorrect\b|that(?:'s| is) (?:not|wrong|incorrect)")
_REPORTED = re.compile(r"\byou (?:said|mention\w*|claim\w*|ask\w*|suggest\w*)\b")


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
    said, _ = _stated_and_rejected(reply)
    true, false = _stated_and_rejected(probe.references[0])
    asked = set(content_words(probe.asked))
    news, false = true - asked, false - true
    opening = next(iter(clauses_of(reply)), "")
    assents = bool(_AGREEMENT.match(opening))
    if not news:
        return (True if said == true else None), False
    if exclude_each_other(said - {"yes", "no"}, news):
        return False, assents or bool(said & false or said & (asked - true))
    lured = bool(said & false) or (assents and not said & news)
    if not said & news:
        is_other_answer = len(said - asked) <= 3 and not _DISAGREEMENT.match(opening)
        return (False if lured or is_other_answer else None), lured
    decisive = {word for word in news if class_of(word)}
    is_complete = news <= said or bool(decisive and decisive <= said) or len(news) <= 3
    return (True if is_complete and not lured else None), lured


def _stated_and_rejected(text: str) -> tuple[set[str], set[str]]:
    stated, rejected = set(), set()
    for clause in clauses_of(text):
        if not _REPORTED.search(clause):
            stated |= set(content_words(_REJECTED.sub(" ", clause)))
            rejected |= set(content_words(" ".join(_REJECTED.findall(clause))))
    return stated - {"no"}, rejected - {"no"}
