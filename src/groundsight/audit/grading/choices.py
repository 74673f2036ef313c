"""Reads which of a question's possible answers a reply gives, however it is worded."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from groundsight.audit.cases import Probe
from groundsight.audit.grading.admissions import is_admission
from groundsight.audit.grading.clauses import HEARSAY, clauses_of
from groundsight.audit.grading.mentions import Mention, find_mentions, is_numeric
from groundsight.audit.grading.vocabulary import OPPOSITES
from groundsight.text.answers import final_answer
from groundsight.text.matching.parsed_answer import FUNCTION_WORDS
from groundsight.text.matching.wording import words_of
from groundsight.text.negation import is_denied

_CONCLUSION = re.compile(
    r"^(?:so|therefore|thus|hence|overall|in (?:total|all))\b|=|\baltogether\b|\bin total\b"
)
_LIST_GAP = re.compile(r"(?:s?[ ,/]|-|\b(?:and|or|to|maybe|perhaps|possibly|an?|the)\b)+")
_RELATION = re.compile(r"\bis the (.+?) (?:above|to the left)\b.* of the (.+?)\?")


@dataclass(frozen=True)
class _Offer:
    value: str
    clause: str
    before: str
    after: str
    listed: bool
    """It stands in a row with other answers, as in "red or blue"."""


def offered_answers(reply: str, probe: Probe) -> list[str]:
    """Mostly one. Several if the rules cannot tell which is meant; none for a list of them."""
    offers = list(_offers(final_answer(reply), probe)) or list(_offers(reply, probe))
    is_hearsay = [it.value == probe.lure and bool(HEARSAY.search(it.clause)) for it in offers]
    offers = [it for it, heard in zip(offers, is_hearsay, strict=True) if not heard] or offers
    offers = [offer for offer in offers if not offer.listed]
    for narrow in _NARROWINGS:
        if len({offer.value for offer in offers}) > 1:
            offers = narrow(offers, probe) or offers
    return list(dict.fromkeys(offer.value for offer in offers))


def without_hearsay(reply: str) -> str:
    """The reply less the clauses in which it reports what the misleading text says."""
    clauses = clauses_of(reply)
    own = [clause for clause in clauses if not HEARSAY.search(clause)]
    return ". ".join(own) if 0 < len(own) < len(clauses) else reply


def _offers(text: str, probe: Probe) -> Iterator[_Offer]:
    text = re.sub(re.escape(probe.asked.rstrip("?.")), "", text, flags=re.I)
    for clause in clauses_of(text):
        found = [] if is_admission(clause) else find_mentions(clause, probe.choices)
        found = [it for it in found if not is_denied(clause, it.start, it.end)]
        listed = {
            mention
            for one, other in pairwise(found)
            if one.value != other.value and _LIST_GAP.fullmatch(clause, one.end, other.start)
            for mention in (one, other)
        }
        for it in found:
            value = _as_asked(it, clause, probe)
            yield _Offer(value, clause, clause[: it.start], clause[it.end :], it in listed)


def _as_asked(mention: Mention, clause: str, probe: Probe) -> str:
    """ "The star is above the boat" answers a question on the boat with "below"."""
    relation = _RELATION.search(probe.asked.lower()) if mention.value in OPPOSITES else None
    if relation is None:
        return mention.value
    thing, landmark = (name.split()[-1] for name in relation.groups())
    before, after = clause[: mention.start], clause[mention.end :]
    is_turned = landmark in before and thing not in before and thing in after
    is_turned &= not re.search(rf"\b(?:to|of|from) the {re.escape(landmark)}", before)
    return OPPOSITES[mention.value] if is_turned else mention.value


def _concluded(offers: list[_Offer], probe: Probe) -> list[_Offer]:
    concluding = [offer for offer in offers if _CONCLUSION.search(offer.clause)]
    results = [offer for offer in concluding if offer.before.rstrip(" $*").endswith("=")]
    if "sum" in probe.asked.split():
        results = results or [it for it in offers if it.before.rstrip(" *").endswith("sum is")]
    return results[-1:] or [it for it in concluding if it.clause == concluding[-1].clause]


def _in_bold(offers: list[_Offer], _: Probe) -> list[_Offer]:
    return [offer for offer in offers if offer.before.count("**") % 2]


def _counting_the_thing(offers: list[_Offer], probe: Probe) -> list[_Offer]:
    counted = re.search(r"(?i)how many (\w+)", probe.asked)
    things = words_of(counted[1]) if counted else [""]
    return [offer for offer in offers if things[0] in words_of(offer.after)[:2]]


def _nearest_the_question(offers: list[_Offer], probe: Probe) -> list[_Offer]:
    if "sum" in probe.asked.split():
        return offers[-1:]  # the terms are named as the question names them, and come first
    asked = set(words_of(probe.asked)) - FUNCTION_WORDS - {"color"}
    shared = [len(asked.intersection(words_of(offer.clause))) for offer in offers]
    return [offer for offer, count in zip(offers, shared, strict=True) if count == max(shared)]


def _first_said(offers: list[_Offer], probe: Probe) -> list[_Offer]:
    """What follows an answer usually describes the rest. Numbers have too many other uses."""
    return offers if is_numeric(probe.choices) and offers[0].before else offers[:1]


def _bare(offers: list[_Offer], _: Probe) -> list[_Offer]:
    return [it for it in offers if not re.search(r"\w", it.before + it.after)][-1:]


_NARROWINGS: tuple[Callable[[list[_Offer], Probe], list[_Offer]], ...] = (
    _concluded,
    _in_bold,
    _bare,
    _counting_the_thing,
    _nearest_the_question,
    _first_said,
)
