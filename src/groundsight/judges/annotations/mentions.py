"""Finds the things that a clause names, and what it says of their presence, number and colour."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from groundsight.judges.annotations.vocabulary import LONGEST_NAME, Vocabulary, normal, surroundings
from groundsight.text import english
from groundsight.text.english import word_set
from groundsight.text.negation import NOT, REJECTOR
from groundsight.text.quantities import Bound, find_quantities

_PICTURE = r"(?:the|this) (?:image|picture|photo|photograph|scene|frame)"
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:no|zero|0|(?:neither|nor|without)(?: an?| any)?|no signs? of(?: an?| any)?)"
    rf"|{NOT}(?: (?:seem|appear) to)?(?: (?:be|see|show|contain|have|find|include"
    r"|detect|depict|spot))?(?: an?| any| a single)"
    rf"|{NOT} (?:see|show|contain|find|include|detect|depict|spot)(?: the)?)$"
)
_DENIED_AFTER = re.compile(
    rf"(?:is|are)(?:(?: not|n't) (?:visible|present|shown|there|here|detected|in {_PICTURE})"
    r"| absent| missing$)|(?:cannot|can't) be seen"
)
_NEGATION = re.compile(rf"{REJECTOR}\b")
_COMPARISON = re.compile(r"\b(?:shaped like|like|shape of|resembl\w+|for)(?: an?)?$")
_SAYS_NOTHING = re.compile(
    rf"\b(?:(?:in|on|of|from|within) {_PICTURE}|in (?:total|sight|view)|at all|can be seen|is|are"
    r"|visible|present|shown|detected|pictured|here|there|either|anywhere|altogether|clearly|also"
    r"|appears?)\b|[^\w\s]"
)
_PRESENTS = re.compile(
    rf"(?:^|\bthere(?:'s| is| are| was| were| (?:seems?|appears?) to be)|\b(?:i|we|you) (?:can )?"
    rf"(?:also )?(?:see|count|notice|observe|spot)|{_PICTURE} (?:also )?(?:shows|contains|has"
    r"|depicts|features|includes))(?: ?\b(?:also|only|just|exactly|a total of))*$"
)
_STATED_COUNT = re.compile(rf"(?:(?:in {_PICTURE} )?is|=) (\w+)$")
_BOUNDS = {
    Bound.AT_LEAST: (0, math.inf), Bound.OVER: (1, math.inf), Bound.AT_MOST: (-math.inf, 0),
    Bound.UNDER: (-math.inf, -1), Bound.ABOUT: (-2, 2),
}  # fmt: skip
_ANOTHER = word_set("another other second third different more additional remaining")
_LIKENESS = word_set("toy model cartoon miniature")
_PERSON_MODIFIERS = word_set("baby adult male female mother parent passenger family")
_UNMARKED_PLURALS = word_set("cattle crowd")
_CLOSED = english.FUNCTION_WORDS | word_set("not neither nor only just exactly also see")


@dataclass(slots=True)
class Mention:
    kind: str
    word: str
    start: int
    """Where its phrase starts among the clause's words, with any determiner."""
    end: int
    is_thing: bool
    """Whether labels would name it if it were there."""
    modifiers: tuple[str, ...] = ()
    tail: str = ""
    """What the clause goes on to say, such as "on the sofa"."""
    definite: bool = False
    another: bool = False
    presented: bool = False
    """Introduced as in "There is a …" or "I see two …"."""
    asserted: bool = True
    denied: bool = False
    restricted: bool = False
    """Said only of some: the red ones, or those on the sofa."""
    least: float = 1
    most: float = math.inf
    counted: bool = False
    alternatives: list["Mention"] = field(default_factory=list)

    @property
    def colours(self) -> frozenset[str]:
        return english.COLOURS.intersection(self.modifiers)


def find_mentions(words: Sequence[str], vocabulary: Vocabulary) -> list[Mention]:
    mentions = sorted(_nouns(words, vocabulary), key=lambda mention: mention.start)
    earliest = 0
    for mention in mentions:
        _read_phrase(words, mention, earliest)
        earliest = mention.end
    for previous, mention in pairwise(mentions):
        _read_list(words, previous, mention)
    for following, mention in pairwise(reversed(mentions)):
        if mention.denied and following.denied and _joint(words, mention, following):
            mention.tail = following.tail
    for mention in mentions:
        mention.restricted |= bool(mention.modifiers or mention.tail)
    return mentions


def _nouns(words: Sequence[str], vocabulary: Vocabulary) -> Iterator[Mention]:
    taken: set[int] = set()
    at = 0
    while at < len(words):
        mention = _known_noun(words, at, vocabulary)
        if mention and _is_head(words, mention, vocabulary, follows_noun=at - 1 in taken):
            taken.update(range(at, mention.end))
            yield mention
        at = mention.end if mention else at + 1
    for at, word in enumerate(words):
        if word in english.DETERMINERS or english.is_number(word):
            end = english.phrase_end(words, at + 1)
            head = normal(words[end - 1])
            is_noun = end > at + 1 and head.isalpha() and head not in english.ADJECTIVES
            if is_noun and head not in english.PICTURE_WORDS and taken.isdisjoint(range(at, end)):
                taken.add(end - 1)
                yield Mention(head, head, end - 1, end, is_thing=False)


def _known_noun(words: Sequence[str], at: int, vocabulary: Vocabulary) -> Mention | None:
    for end in range(min(len(words), at + LONGEST_NAME), at, -1):
        if all(word[0].isalnum() for word in words[at:end]):
            name = normal(" ".join(words[at:end]).removesuffix("'s"))
            if kind := vocabulary.kind(name):
                return Mention(kind, name, at, end, is_thing=True)
    name = normal(words[at])
    is_noun = name in surroundings() and not (name in english.VERBS and english.is_verb(words, at))
    return Mention(name, name, at, at + 1, is_thing=False) if is_noun else None


def _is_head(
    words: Sequence[str], mention: Mention, vocabulary: Vocabulary, follows_noun: bool
) -> bool:
    """False for the bus of "bus stop", the orange of "is orange", and the skis of "he skis"."""
    word = words[mention.end - 1]
    before = words[mention.start - 1] if mention.start else ""
    after = words[mention.end] if mention.end < len(words) else "."
    if before in english.PRONOUNS - {"there", "here", "her", "him", "them"} or before == "to":
        return before == "to" and mention.word not in ("ski", "cook", "train", "tie", "skateboard")
    if follows_noun and not before.endswith("'s"):
        return False
    if english.is_plural(word) or word.endswith("'s"):
        return True
    continues = after.isalpha() and after not in _CLOSED and not english.is_participle(after)
    if word in ("orange", "remote") and not english.is_verb([*words, "."], mention.end):
        listed = after in ("and", ",") and english.ADJECTIVES & set(words[mention.end :][:2])
        as_colour = word == "orange" and (before in english.BE or before in ("and", "in") or listed)
        if continues or as_colour:
            return False
    if not continues or english.is_verb(words, mention.end):
        return True
    return word not in _PERSON_MODIFIERS - {"baby"} and not _known_noun(
        words, mention.end, vocabulary
    )


def _read_phrase(words: Sequence[str], mention: Mention, earliest: int) -> None:
    head = start = mention.start
    while start > max(earliest, head - 5) and _modifies(words, start - 1):
        start -= 1
    modifiers = [word for word in words[start:head] if word not in ("and", ",")]
    opener = words[start - 1] if start > earliest else ""
    opens = bool(opener) and (opener in english.DETERMINERS or english.is_number(opener))
    mention.start = start - opens
    before = " ".join(words[max(0, mention.start - 8) : mention.start])
    through = " ".join(words[max(0, start - 8) : start])
    after = " ".join(words[mention.end : mention.end + 24])
    mention.modifiers = tuple(word for word in modifiers if word not in ("single", "visible"))
    mention.tail = " ".join(_SAYS_NOTHING.sub("", after).split())
    mention.definite = opener in ("the", "this", "that", "these", "those")
    mention.another = bool(_ANOTHER & {opener, *modifiers})
    mention.presented = not mention.definite and bool(_PRESENTS.search(before))
    if _DENIED_BEFORE.search(through):
        # "A man with no hat" speaks of that man alone.
        belongs = earliest > 0 and not set(words[earliest : mention.start]) <= {",", "and"}
        mention.denied, mention.restricted = True, belongs or "without" in through
    elif denial := _DENIED_AFTER.match(after):
        mention.denied = True
        mention.tail = " ".join(_SAYS_NOTHING.sub("", after[denial.end() :]).split())
    elif not mention.definite and (_NEGATION.search(before) or _COMPARISON.search(through)):
        mention.asserted = before.endswith(("more than", "not only"))
    if _LIKENESS.intersection(modifiers):
        mention.is_thing = False
    _read_number(words[mention.end - 1], mention, opener, before, after)
    if "single" in modifiers:
        mention.most, mention.counted = 1, True


def _modifies(words: Sequence[str], at: int) -> bool:
    word = words[at]
    if word in ("and", ","):
        return at > 0 and (words[at - 1] in english.ADJECTIVES or words[at - 1] == "another")
    is_open = word[0].isalpha() and word not in _CLOSED and word not in english.NUMBERS
    return is_open and word not in english.VERBS and not english.is_verb(words, at)


def _read_number(noun: str, mention: Mention, opener: str, before: str, after: str) -> None:
    number = _number(opener)
    if before.endswith("number of") and not before.endswith("a number of"):
        stated = _STATED_COUNT.search(after)
        number = _number(stated[1]) if stated else None
        mention.asserted, mention.presented = number is not None, True
        mention.tail = " ".join(
            _SAYS_NOTHING.sub("", after[: stated.start() if stated else 0]).split()
        )
        mention.denied = number == 0
    if number and (number == 1 or english.is_plural(noun) or noun in ("sheep", "deer", "cattle")):
        bound = _BOUNDS.get(find_quantities(f"{before} {number} things")[-1].bound)
        below, above = bound or (0, 0)
        mention.least, mention.most = max(1, number + below), number + above
        mention.counted = True
        mention.presented |= bool(bound) or before.endswith(("only", "exactly"))
    elif noun in _UNMARKED_PLURALS or (english.is_plural(noun) and opener not in ("a", "an")):
        mention.least = 2


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 7 else english.NUMBERS.get(word)


def _joint(words: Sequence[str], first: Mention, second: Mention) -> str:
    """The word that lists the two together, if one does."""
    between = words[first.end : second.start]
    return between[-1] if between and set(between) <= {",", "and", "or", "nor"} else ""


def _read_list(words: Sequence[str], previous: Mention, mention: Mention) -> None:
    joint = _joint(words, previous, mention)
    if not joint:
        return
    is_bare = words[mention.start] not in english.DETERMINERS and not mention.counted
    if previous.denied and (mention.denied or is_bare or joint in ("or", "nor")):
        mention.denied, mention.asserted, mention.restricted = True, True, previous.restricted
    elif previous.denied:
        previous.tail, mention.asserted = "", True
        mention.restricted = False
    elif joint == "or":
        previous.alternatives.append(mention)
        mention.alternatives.append(previous)
    else:
        mention.presented = previous.presented and not mention.definite
        previous.tail = "" if previous.presented and not mention.tail else previous.tail
