"""Cuts a claim into the phrases that can be looked for in a photograph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from groundsight.core.claim import Span
from groundsight.text import english

_LINKS = english.word_set(
    """not also too very quite just only all one there's it's that's he's she's they're be been
    being still even then now mostly partly probably perhaps possibly likely maybe rather fairly
    almost nearly slightly somewhat well together away beyond past plus including such something
    itself themselves else other others most much either further farther nearby overhead yes
    someone ahead alongside forward high low wide close sure see seen make shown visible lot couple
    pair bit few kind sort type things thing nearest made held ready apart i'd i'll
    softly"""
)
_PLACES = english.PICTURE_WORDS | english.word_set(
    """left right top bottom middle center centre front back side sides edge corner end far upper
    lower foreground background distance half part view shot close-up left-hand right-hand top-left
    top-right bottom-left bottom-right"""
)
_ABSTRACT = english.word_set(
    """atmosphere mood vibe vibes feel feeling sense touch look style charm effect impression moment
    appearance setting overall detail details way time day place area spot"""
)
# Each of these opens a remark on mood, purpose or the world at large, up to the next punctuation.
_ASIDE = re.compile(
    r"""\b(?:(?:the \s (?:\w+ \s)? (?:mood|atmosphere|vibe)) | feels? | felt | evok\w+ | convey\w*
    | suggest\w* | hint(?:s|ing) | impl(?:ies|ying) | indicat(?:es|ing) | as \s (?:if|though)
    | (?:add(?:s|ing)? | giv(?:es|ing) | lend(?:s|ing)? | creat(?:es?|ing))
      \s (?:an?|it|to|the \s (?:whole|room|scene))
    | (?<=,\s) (?:perhaps|probably|possibly|maybe|likely|presumably|so|though)
    | (?:perfect|ideal|great|good) \s for | typical | would | might | could | should
    )\b[^,;:.!?]*""",
    re.IGNORECASE | re.VERBOSE,
)
_GENERAL = re.compile(
    r"\b(?:usually|typically|generally|often|commonly|traditionally|tend to|known (?:for|to)"
    r"|native to|in general)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;:](?!\d)|,? (?:while|whereas) |, (?:and|with|but) ")
_TRIMMED = re.compile(r"[^\s.,](?:.*[^\s.,])?", re.DOTALL)
_MORE_VERBS = english.word_set(
    """fill line lay stretch curve wait lounge perch peek poke stick gather surround frame add feel
    list lift raise pose smile crouch kneel bend stare gaze graze drift float glow pass move travel
    head tower top sport grip swing hit kick serve wave climb cut pour talk turn keep spell"""
)
_VERBS = english.VERBS | _MORE_VERBS
_THIRD_PERSONS = frozenset(map(english.third_person, _VERBS))


@dataclass(frozen=True, slots=True)
class Phrase:
    """A thing with its attributes, such as "a red striped shirt"; an action; or a clause."""

    text: str
    start: int
    end: int
    is_action: bool = False


def phrases_in(claim: str) -> list[Phrase]:
    """In order. Words that only say where, such as "the far left", are no phrase.

    Nor is anything in a remark that no photograph can settle, such as "feels like a lazy Sunday".
    """
    asides = asides_in(claim)
    found = list(english.TOKEN.finditer(claim))
    words = [each[0].lower().replace("’", "'") for each in found]
    phrases = []
    for first, last, is_action in _runs(words):
        if _PLACES.issuperset(words[first:last]) or words[last - 1] in _ABSTRACT:
            continue
        first -= first > 0 and words[first - 1] in ("a", "an")
        start, end = found[first].start(), found[last - 1].end()
        if not any(opens < end <= closes for opens, closes in asides):
            phrases.append(Phrase(claim[start:end], start, end, is_action))
    return phrases


def things_in(claim: str) -> list[Phrase]:
    return [phrase for phrase in phrases_in(claim) if not phrase.is_action]


def clauses_in(claim: str) -> list[Phrase]:
    """The parts of a claim that each say something to be seen. An aside ends one."""
    asides = asides_in(claim)
    cuts = sorted([(0, 0), *asides, *(it.span() for it in _CLAUSE_END.finditer(claim))])
    clauses, start = [], 0
    for end, after in [*cuts, (len(claim), len(claim))]:
        if (found := _TRIMMED.search(claim, start, end)) and len(found[0].split()) > 2:
            clauses.append(Phrase(found[0], *found.span()))
        start = max(start, after)
    return clauses


def is_remark(claim: str) -> bool:
    """Whether there is an aside, and nothing else to look for."""
    return bool(asides_in(claim)) and not things_in(claim)


def without_asides(claim: str) -> str:
    """What is left to see: "It is wet." of "It is wet, so it may have rained"."""
    asides = asides_in(claim)
    kept = (mark for at, mark in enumerate(claim) if not any(a <= at < b for a, b in asides))
    return re.sub(r"[\s,;:]+(?=[,;:.!?]|$)", "", "".join(kept)).lstrip(" ,;:") if asides else claim


def asides_in(claim: str) -> list[Span]:
    """Mood, guesses and general knowledge, as far as their wording gives them away."""
    clauses = re.finditer(r"[^,;:]+", claim)
    general = [clause.span() for clause in clauses if _GENERAL.search(clause[0])]
    return general + [aside.span() for aside in _ASIDE.finditer(claim)]


def _runs(words: list[str]) -> Iterator[tuple[int, int, bool]]:
    """Stretches of content words, cut around each verb."""
    first = 0
    for at, word in enumerate([*words, "."]):
        is_verb = _is_content(word) and _is_verb(words, at, at > first)
        if is_verb or not (_is_content(word) or (at > first and _joins_adjectives(words, at))):
            if at > first:
                yield first, at, False
            if is_verb:
                yield at, at + 1, True
            first = at + 1


def _is_content(word: str) -> bool:
    return word[0].isalnum() and word not in english.FUNCTION_WORDS and word not in _LINKS


def _joins_adjectives(words: list[str], at: int) -> bool:
    return (
        at + 1 < len(words)
        and words[at] in ("and", ",")
        and words[at - 1] in english.ADJECTIVES
        and words[at + 1] in english.ADJECTIVES
    )


def _is_verb(words: list[str], at: int, in_phrase: bool) -> bool:
    word, before = words[at], words[at - 1] if at else ""
    after = words[at + 1] if at + 1 < len(words) else "."
    if before in english.DETERMINERS - {"this", "that"} or before in english.ADJECTIVES:
        return False
    if english.is_participle(word):
        return in_phrase or not _is_content(after) or before in english.AUXILIARIES
    if before in ("left", "right") and word in _THIRD_PERSONS:
        return True
    if not after[0].isalnum() or before in english.PREPOSITIONS - {"to"}:
        return False
    if word in _THIRD_PERSONS:
        return bool(before) and not english.is_number(before or "a")
    if word in _VERBS and (english.is_plural(before) or before in ("to", "they", "that")):
        return True
    return in_phrase and after in english.DETERMINERS
