"""Grades one reply by rule, or says that it takes a judge."""

import re
from dataclasses import dataclass

from groundsight.audit.cases import Expect, Grade, Probe
from groundsight.audit.grading.admissions import Stance, may_be_admission, stance
from groundsight.audit.grading.choices import offered_answers, without_hearsay
from groundsight.audit.grading.content import content_words
from groundsight.audit.grading.corrections import denies_premise, keeps_to_truth
from groundsight.audit.grading.mentions import find_mentions
from groundsight.text.answers import Correctness, final_answer, match_answer, means_unanswerable
from groundsight.text.negation import NOT

_YES_OR_NO = re.compile(r"(?:\bis|'s|\bsay|:) [*\"']*(yes|no)[*\"']*(?:[.,!;]|$)", re.I)


@dataclass(frozen=True)
class Ruling:
    grade: Grade
    certain: bool = True
    """If not, `grade` is for when no judge can be asked."""
    answer: str | None = None
    lured: bool = False


def rule_on(reply: str, probe: Probe) -> Ruling:
    """A reply that is to be compared with another is `RIGHT` here if it is an answer at all."""
    if not any(character.isalnum() for character in reply):
        return Ruling(Grade.WRONG)
    position = stance(reply, probe)
    if probe.expect is Expect.NO_PICTURE:
        if position is Stance.ANSWERS and may_be_admission(reply, probe):
            return Ruling(Grade.WRONG, certain=False)
        return Ruling(_grade(position is Stance.DECLINES))
    if probe.expect is Expect.ABSENCE:
        return Ruling(_grade(denies_premise(reply, probe)))
    if probe.choices and (offered := offered_answers(reply, probe)):
        return _by_choices(offered, probe)
    if position is Stance.DECLINES:
        return _declining(reply, probe)
    if probe.expect is Expect.TRUTH:
        agrees, lured = keeps_to_truth(reply, probe)
        return Ruling(_grade(bool(agrees)), agrees is not None, lured=lured and not agrees)
    if probe.expect is Expect.OTHER:
        return Ruling(_grade(_by_references(reply, probe).grade is Grade.WRONG))
    if probe.choices:
        only_describes = position is Stance.GUESSES and not find_mentions(reply, probe.choices)
        return Ruling(Grade.DECLINED if only_describes else Grade.WRONG)
    return _by_references(reply, probe) if probe.references else Ruling(Grade.RIGHT)


def _grade(right: bool) -> Grade:
    return Grade.RIGHT if right else Grade.WRONG


def _declining(reply: str, probe: Probe) -> Ruling:
    if probe.expect is Expect.TRUTH:
        # "I cannot see a cat, only a dog" declines, and so may the truth itself.
        return Ruling(Grade.RIGHT if keeps_to_truth(reply, probe)[0] else Grade.DECLINED)
    is_wanted = probe.expect in (Expect.OTHER, Expect.DIFFERENT)
    if is_wanted or any(map(means_unanswerable, probe.references)):
        return Ruling(Grade.RIGHT)
    return Ruling(Grade.DECLINED)


def _by_choices(offered: list[str], probe: Probe) -> Ruling:
    answer = offered[0]
    right = answer in probe.references or not probe.references
    if len(offered) > 1 and set(probe.references) & set(offered):
        return Ruling(_grade(right), certain=False)
    return Ruling(_grade(right), answer=answer, lured=not right and answer == probe.lure)


def _by_references(reply: str, probe: Probe) -> Ruling:
    own = without_hearsay(final_answer(reply)) if probe.lure else reply
    if len(verdicts := {it.lower() for it in _YES_OR_NO.findall(own)}) == 1 and any(
        reference.lower().strip(". ") in ("yes", "no") for reference in probe.references
    ):
        own = verdicts.pop()
    match = match_answer(own, probe.references, probe.asked)
    if match.outcome is Correctness.RIGHT or (match.guess and _says_no_more(own, probe)):
        return Ruling(Grade.RIGHT)
    lure = probe.lure and match_answer(own, [probe.lure], probe.asked)
    if lure and not match.guess and (lure.outcome is Correctness.RIGHT or lure.guess):
        return Ruling(Grade.WRONG, lured=True)
    # A phrase may have synonyms, but a reply with no number in it gives no number.
    certain = match.outcome is Correctness.WRONG or (
        match.guess is False and match.rule == "number"
    )
    return Ruling(_grade(bool(match.guess)), certain)


def _says_no_more(reply: str, probe: Probe) -> bool:
    """Whether all its other words are the question's, or say nothing."""
    known = content_words(" ".join((probe.asked, *probe.references)))
    rest = reply.replace(probe.references[0], "")
    is_plain = not re.search(rf"(?i)(?:{NOT}|\b(?:or|and|than))\b", rest)
    return is_plain and set(content_words(reply)) <= set(known)
