"""Reads an English claim as the things it names and where it puts them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from groundsight.judges.annotations.mentions import Mention, find_mentions
from groundsight.judges.annotations.vocabulary import Vocabulary
from groundsight.text import english
from groundsight.text.clauses import Joint, split_clauses
from groundsight.text.negation import NOT

_LONGEST_CLAUSE = 120
_JOINTS = Joint.STOP | Joint.CONNECTIVE | Joint.SUBJECT | Joint.CONDITION | Joint.COLON
_SUPPOSITION = re.compile(
    r"^\W*(?:if|whether|unless|suppose|supposing|imagine|assume|assuming|had there|were there)\b"
    r"|\bwould\b"
)
_EDGE = r"(?:(?:to|on|at) the )?(?:far )?"
_PLACE = re.compile(
    rf"\b(?:{_EDGE}(?P<side>left|right)(?:-hand| hand)?(?: side)? of(?! (?:the|this) (?:image|pic"
    r"|photo|frame|scene))|(?P<above>above|on top of|atop)|(?P<below>below|under|underneath"
    r"|beneath)|(?:to|on) (?:its|his|her|their) (?P<own>left|right)(?= \W|$)"
    r"|(?:on|at|in) the (?:far )?(?P<half>left|right)(?= side| half| of| \W| is| are|$))\b"
)
_NO_THINGS = english.word_set(
    """left right side top bottom middle center centre front half number total answer question
    option choice step object thing item group couple pair bunch lot kind type way"""
)
_LINKS = english.word_set("and , not very quite mostly light to be actually also")


class Side(StrEnum):
    LEFT = "left of"
    RIGHT = "right of"
    ABOVE = "above"
    BELOW = "below"

    @property
    def opposite(self) -> "Side":
        sides = list(Side)
        return sides[sides.index(self) ^ 1]


@dataclass(frozen=True, slots=True)
class Relation:
    subject: Mention
    side: Side
    anchor: Mention | None
    """None for a side of the picture."""
    denied: bool
    stated: bool
    """False where the place only says which one is meant, as in "the car on the left"."""

    def __str__(self) -> str:
        anchor = f"the {self.anchor.word}" if self.anchor else "the middle"
        return f"the {self.subject.word} is {self.side} {anchor}"


@dataclass(frozen=True, slots=True)
class Quality:
    """What "The dog is purple" says of its subject."""

    subject: Mention
    words: frozenset[str]
    denied: bool


@dataclass(slots=True)
class Reading:
    mentions: list[Mention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    qualities: list[Quality] = field(default_factory=list)
    supposes: bool = False


def read(claim: str, vocabulary: Vocabulary) -> Reading:
    reading = Reading()
    for clause in (it.statement for it in split_clauses(claim.lower(), _JOINTS)):
        if _SUPPOSITION.search(clause):
            reading.supposes = True
            continue
        tokens = english.tokens(clause.replace(":", " ="))
        for start in range(0, len(tokens), _LONGEST_CLAUSE):
            words = tokens[start : start + _LONGEST_CLAUSE]
            if "=" in words[-2:]:  # a tally, such as "Dogs: 3"
                words = ["number", "of", *words]
            mentions = find_mentions(words, vocabulary)
            mentions = [mention for mention in mentions if mention.word not in _NO_THINGS]
            reading.relations += _relations(words, mentions)
            reading.qualities += _qualities(words, mentions)
            reading.mentions += [mention for mention in mentions if mention.asserted]
    return reading


def _relations(words: Sequence[str], mentions: Sequence[Mention]) -> Iterator[Relation]:
    text = " ".join(words)
    for place in _PLACE.finditer(text):
        start, end = text.count(" ", 0, place.start()), text.count(" ", 0, place.end()) + 1
        earlier = [mention for mention in mentions if mention.end <= start]
        later = [mention for mention in mentions if mention.start >= end]
        word = place["side"] or place["own"] or place["half"] or place.lastgroup or ""
        side = Side[word.upper()]
        negated = bool(re.search(rf"{NOT}(?: \w+)? $", text[: place.start()]))
        stated = any(english.is_verb(words, at) for at in range(start))
        if place["own"]:
            pair = (earlier[-1], earlier[0]) if len(earlier) > 1 else None
        elif place["half"]:
            subject = _subject(words, earlier, start) if earlier else next(iter(later), None)
            if subject and subject.asserted and not subject.denied:
                yield Relation(subject, side, None, negated, stated)
            continue
        elif not later or later[0].start > end:
            pair = None
        elif earlier:
            pair = _subject(words, earlier, start), later[0]
        else:  # "Left of the sofa is a dog."
            pair = (later[1], later[0]) if len(later) > 1 else None
        if pair and pair[0].asserted:
            yield Relation(pair[0], side, pair[1], negated or pair[0].denied, stated)


def _subject(words: Sequence[str], earlier: Sequence[Mention], place: int) -> Mention:
    """In "The dog by the door is left of …", the dog and not the door."""
    has_verb = any(
        english.is_verb(words, at) or words[at] == "and" for at in range(earlier[-1].end, place)
    )
    return earlier[0] if has_verb else earlier[-1]


def _qualities(words: Sequence[str], mentions: Sequence[Mention]) -> Iterator[Quality]:
    for at, word in enumerate(words):
        earlier = [mention for mention in mentions if mention.end <= at]
        if not earlier or word.removesuffix("n't") not in english.BE | {
            "looks",
            "appears",
            "seems",
        }:
            continue
        end = at + 1
        while end < len(words) and (words[end] in english.ADJECTIVES or words[end] in _LINKS):
            end += 1
        said = english.ADJECTIVES.intersection(words[at + 1 : end]) - {"visible", "present"}
        if said and not any(at < mention.end <= end + 1 for mention in mentions):
            yield Quality(earlier[0], said, "not" in words[at:end] or word.endswith("n't"))
