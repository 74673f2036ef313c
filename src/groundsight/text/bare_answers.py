"""Recognises a reply that says nothing without its question, such as "3" or "I think so"."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.negation import NOT

LETTER = lazy_regex(r"(?:(?i:option|choice) )?\(?([A-J])(?:\)|[.:]|$) ?(.*)")
_ANNOUNCEMENT = lazy_regex(
    r"(?:(?:so|thus|therefore|hence),? )?(?:(?:the|my) )?(?:(?:final|correct|right|best) )?"
    r"(?:answer|option|choice)(?: is:?|:) |(?:so|thus|therefore|hence), (?=\S+$)",
    re.I,
)
_ECHO = (
    r"(?:,? (?:it|there|they|he|she|i|that)(?: (?:is|are|was|were|do|does|did|can|has|have)|'s|'re)"
    r"(?:n't|'t|not| not)?)?"
)
_VERDICT = r"(?:(?:that|this|it|(?:the|this|that) (?:statement|claim))(?: is|'s) )?"
_YES = lazy_regex(
    rf"(?:yes|yeah|yep|{_VERDICT}(?:true|correct)){_ECHO}|(?:it|there) is|(?:they|there) are", re.I
)
_NO = lazy_regex(
    rf"(?:no|nope|{_VERDICT}(?:false|incorrect|untrue|not (?:true|correct))){_ECHO}"
    r"|(?:it|there) is(?:n't| not)",
    re.I,
)
# These have a verb, or seem to, but leave out the very thing that they say.
_ELLIPTICAL = lazy_regex(
    rf"(?:(?:yes|no),? )?(?:i(?:'d| would| do)?{NOT}? (?:not )?(?:think|believe|guess|say|suppose)"
    r" (?:so|not|yes|no)|i doubt it|(?:it |that )?(?:\w+ly |sure )?(?:looks|seems|appears|would"
    r" seem) (?:so|not|like it|that way))"
    r"|(?:(?:very|quite|fairly|not|too|highly|somewhat|pretty|extremely|slightly|well) )+\w+ed"
    r"|(?:\S+ ){1,3}(?:do|does|did|is|are|was|were|has|have|can|will)(?:n't| not)?"
    r"|(?:\w+ ){1,2}(?:names|lists|mentions|shows|count|see) (?:one|two|three|four|five|six)"
    r"|there (?:are|were) \w+(?: \w+ ones)?|\w+, i (?:think|believe)",
    re.I,
)
_UNSPACED = lazy_regex(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_NO_PHRASE = lazy_regex(
    r"(?:sorry|unable|please|depends|yes)\b|(?:ask|contact|try|call|consult|refer|see|check|go"
    r"|visit"
    r"|wait) (?-i:[a-z])|.*\b(?:not|(?:i|it|they|he|she|we|you)\b(?!\.))\b",
    re.I,
)


def bare_answer(text: str) -> str | None:
    """The answer itself if `text` says nothing without its question: "B" for "The answer is B."."""
    if len(text) > 120:
        return None
    announced = _ANNOUNCEMENT.match(text)
    answer = text[announced.end() if announced else 0 :].rstrip(".!。！ ").replace("’", "'")
    answer = " ".join(answer.split())
    if not answer or answer.endswith(":"):
        return None
    if polarity(answer) is not None or _ELLIPTICAL.fullmatch(answer):
        return answer
    if _UNSPACED.search(answer):
        return answer if len(_UNSPACED.findall(answer)) <= 4 else None
    if re.search(r"(?i)\b(?:i|it|they|he|she|we|you)'(?:d|ll|ve) ", answer):
        return None
    if ": " in answer and not LETTER.fullmatch(answer):
        return None
    # A longer phrase with an article is a caption, which stands alone.
    is_caption = answer.lower().startswith(("a ", "an ", "the ")) and not announced
    longest = 2 if re.search(r"[^\W\x00-\x7f]", answer) else 4 if is_caption else 8
    return answer if len(answer.split()) <= longest and not english.has_verb(answer) else None


def is_announced(text: str) -> bool:
    """Whether `text` opens as "So the answer is" does."""
    return bool(_ANNOUNCEMENT.match(text))


def polarity(answer: str) -> bool | None:
    """True for a plain yes, False for a plain no, and None for anything else."""
    return True if _YES.fullmatch(answer) else False if _NO.fullmatch(answer) else None


def is_phrase(answer: str) -> bool:
    """Whether it can surely stand inside a sentence, as "Ask the driver" cannot."""
    words = answer.split()
    if _NO_PHRASE.match(answer) or (_ELLIPTICAL.fullmatch(answer) and len(words) > 2):
        return False
    first = words[0].lower()
    if words[1:] and first.endswith("s") and english.is_finite(first) and words[1].islower():
        return False
    return words[-1] not in english.AUXILIARIES and not any(
        _may_be_verb(words, at) for at in range(1, len(words) - 1)
    )


def is_sentence(answer: str, asked: str) -> bool:
    """Whether it has a verb after all, as "Box 1 holds apples" has the verb of its question."""
    words, question = answer.split(), re.findall(r"\w+", asked.lower())
    if len(words) >= 4 and re.findall(r"\w+", answer.lower())[:2] == question[-2:]:
        return True
    return any(
        _may_be_verb(words, at)
        and (english.is_finite(words[at]) or english.singular(words[at]) == question[-1])
        for at in range(1, len(words) - 1)
        if question
    )


def _may_be_verb(words: list[str], at: int) -> bool:
    """Whether a word in -s stands between what could be its subject and its object."""
    before, word, after = words[at - 1].lower(), words[at], words[at + 1].lower()
    if not (word.isalpha() and word.islower() and english.is_plural(word)):
        return False
    counts = english.is_number(before) and (at == 1 or words[at - 2] in english.FUNCTION_WORDS)
    if counts or before in english.FUNCTION_WORDS | english.ADJECTIVES or not before[-1].isalnum():
        return False
    continues = after in english.PREPOSITIONS | english.CONJUNCTIONS or english.is_participle(after)
    return after[0].isalnum() and not continues
