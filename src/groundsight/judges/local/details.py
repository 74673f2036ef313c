"""The closer look at a photograph: each clause, thing, colour, count and side, on its own."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from groundsight.core.claim import Span
from groundsight.core.picture import Picture
from groundsight.core.record import Box
from groundsight.judges.local.counterfactuals import MOST, Count, counts_in
from groundsight.judges.local.phrases import Phrase, clauses_in, things_in
from groundsight.judges.local.regions import rightness
from groundsight.models.local.questions import Question, VisionOutput
from groundsight.models.local.vqa import NUMBERS, Logits
from groundsight.text import english

Outputs = Mapping[Question, VisionOutput]

_MOST_THINGS = 16
_SHADES = {
    **{colour: colour for colour in sorted(english.BASIC_COLOURS)},
    "grey": "gray",
    "navy": "blue",
    "violet": "purple",
    "maroon": "red",
}
_COLOUR = re.compile(rf"\b(?:{'|'.join(_SHADES)})\b", re.IGNORECASE)
_SIDE = re.compile(
    r"""(?:\b(?:on|at|in|to|towards?|along|from) \s the \s
    (?:(?:far|upper|lower|top|bottom)[\s-])? | ^)
    (?P<side>left|right)\b (?:-hand)?
    (?:\s (?:side|edge|corner|half|end) | \s of \s the \s (?:frame|image|picture|photo|scene)
    | (?P<of>\s of\b))?""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING = re.compile(r"\b(?:point|fac|look|turn|head|mov|lean)(?:s|es|ed|ing) (?:\w+ ){0,2}$")
_CLAUSE_BREAK = re.compile(r"[;.]|,? (?:while|whereas) |, (?:and|with|but) ")


@dataclass(frozen=True)
class Detail:
    """How one part of a claim fared."""

    kind: str
    score: float
    """Higher where the part holds. Each kind has its own scale."""
    span: Span
    reason: str
    """What to say if it is the part at fault."""
    subject: str | None = None
    """What to draw a box around then, unless `region` has one."""
    region: Box | None = None


@dataclass(frozen=True)
class _Side:
    """That `subject` is on one side of `anchor`, or else of the picture."""

    subject: str
    anchor: str | None
    is_right: bool
    span: Span


def side_questions(claim: str, picture: Picture) -> list[Question]:
    named = [name for side in _sides(claim) for name in (side.subject, side.anchor)]
    return [Question(picture, name) for name in named if name]


def short_questions(claim: str) -> list[tuple[str, Callable[[Logits], Detail]]]:
    """Each question, with what makes a detail of the reply to it."""
    things = _sought(claim)
    return [
        *((f"{it.text}?", partial(_clause, it)) for it in clauses_in(claim)[:_MOST_THINGS]),
        *((f"is there {it.text}?", partial(_thing, it)) for it in things),
        *(
            (f"what color is the {noun}?", partial(_colour, it, noun))
            for it in things
            if (noun := _coloured_noun(it))
        ),
        *(
            (f"how many {it.things} are there?", partial(_number, it, claim[slice(*it.span)]))
            for it in counts_in(claim)
        ),
    ]


def side_details(claim: str, picture: Picture, outputs: Outputs) -> list[Detail]:
    """`outputs` answers `side_questions`."""
    return [_side(side, picture, outputs) for side in _sides(claim)]


def _clause(clause: Phrase, logits: Logits) -> Detail:
    reason = f'The judge could not confirm "{clause.text}" from the picture.'
    return Detail("clause", logits["yes"] - logits["no"], (clause.start, clause.end), reason)


def _thing(thing: Phrase, logits: Logits) -> Detail:
    yes = logits["yes"] - logits["no"]
    found = "could not find" if yes < 0 else "is unsure that it sees"
    reason = f'The judge {found} "{thing.text}" in the picture.'
    return Detail("thing", yes, (thing.start, thing.end), reason)


def _number(count: Count, said: str, logits: Logits) -> Detail:
    each = [logits[number] for number in (*NUMBERS, "many")]
    odds = np.array([*each[:MOST], np.logaddexp.reduce(each[MOST:])])
    if count.least <= (seen := int(odds.argmax())) <= count.most:
        reason = f"The judge is unsure that the picture shows {said.lower()} {count.things}."
    else:
        counted = f"{seen} or more" if seen == MOST else seen
        reason = f'Counting {count.things}, the judge finds {counted}, not "{said.lower()}".'
    return Detail("number", count.odds(odds), count.span, reason, count.things)


def _sought(claim: str) -> list[Phrase]:
    """A word by itself, unless it is plural or follows "the", is seldom a thing: "upset"."""
    return [
        thing
        for thing in things_in(claim)
        if " " in thing.text
        or english.is_plural(thing.text)
        or claim[: thing.start].lower().endswith("the ")
    ][:_MOST_THINGS]


def _coloured_noun(thing: Phrase) -> str | None:
    """The "wool hat" of "a dark red wool hat"."""
    colours = list(_COLOUR.finditer(thing.text))
    rest = thing.text[colours[-1].end() :] if colours else ""
    return rest.strip() if rest.startswith(" ") and not rest.startswith(" and ") else None


def _colour(thing: Phrase, noun: str, logits: Logits) -> Detail:
    """The score is how far the likeliest of the claimed colours leads the best of the others."""
    named = list(_COLOUR.finditer(thing.text))
    claimed = {_SHADES[match[0].lower()] for match in named}
    other = max(_SHADES.values(), key=lambda colour: (colour not in claimed, logits[colour]))
    lead = max(logits[colour] for colour in claimed) - logits[other]
    start, end = named[0].start(), named[-1].end()
    reason = f"The judge sees the {noun} as {other}, not {thing.text[start:end].lower()}."
    return Detail("colour", lead, (thing.start + start, thing.start + end), reason, noun)


def _sides(claim: str) -> Iterator[_Side]:
    things, breaks = things_in(claim), [each.start() for each in _CLAUSE_BREAK.finditer(claim)]
    for match in _SIDE.finditer(claim):
        if _HEADING.search(claim[: match.start()][-60:]):  # a direction, and not a place
            continue
        clause = bisect(breaks, match.start())
        near = [thing for thing in things if bisect(breaks, thing.start) == clause]
        earlier = [thing.text for thing in near if thing.end <= match.start()]
        later = [thing.text for thing in near if thing.start >= match.end()]
        anchor = later.pop(0) if match["of"] and later else None
        if (earlier or later) and bool(anchor) == bool(match["of"]):
            subject = " and ".join((earlier + later)[:2])
            yield _Side(subject, anchor, match["side"].lower() == "right", match.span("side"))


def _side(side: _Side, picture: Picture, outputs: Outputs) -> Detail:
    """The model can hardly say which side a thing is on, but its attention shows it."""
    at = rightness(outputs[Question(picture, side.subject)].attention)
    if side.anchor:
        at -= rightness(outputs[Question(picture, side.anchor)].attention)
    said, other = ("right", "left") if side.is_right else ("left", "right")
    reason = f'The judge finds "{side.subject}" further to the {other}, not to the {said}.'
    return Detail("side", at if side.is_right else -at, side.span, reason, side.subject)
