"""The one splitter of clauses. Each reader chooses the kinds of joint at which it cuts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache

from groundsight.core.patterns import lazy_regex
from groundsight.text import english
from groundsight.text.negation import find_negations


class Joint(Flag):
    STOP = auto()
    """The end of a sentence or line, a semicolon or a dash."""
    CONNECTIVE = auto()
    """A word such as "but", "while" or "because"."""
    SUBJECT = auto()
    """A comma or "and" before a new subject: "…, and the car is red"."""
    PREDICATE = auto()
    """An "and" before another verb of the same subject: "… and was made in 1990"."""
    RELATIVE = auto()
    """A comma before "which" or "who"."""
    CONDITION = auto()
    """A word such as "if" or "whether"."""
    COLON = auto()
    AFTERTHOUGHT = auto()
    """A comma or "and" before what need not be a whole clause: "…, not blue", "…, maybe 4"."""
    ASIDE = auto()
    """Where talk may join a statement, in several languages: "…, as it is dark", "…, pero"."""


WHOLE_CLAUSES = ~(Joint.AFTERTHOUGHT | Joint.ASIDE)
_AND = r"(?:,|,? and) "
_CONNECTIVE = (
    r"(?:but|however|although|though|whereas|while|because|therefore|yet|since(?! \d{4})"
    r"|so(?! (?:far|many|much|on)\b))\b"
)
_JOINTS = {
    Joint.ASIDE: r"[,;] ?(?:aber|mais|pero|mas|ma|но)\b,? ?|, as (?=(?:it|they?|i|there)\b)"
    r"| (?:except|other than) that (?=(?:i|it|there|they|he|she|we|you|the|this|an?|its)\b)"
    r"|(?:, | \()(?=(?:i|it|there|that's|they|he|she|we|you|please|could|can|would|do|let|probably"
    r"|likely|maybe|perhaps|only|just|je|no|ich|não|non|я)\b)| and (?=you\b|that's)"
    r"|[，；](?:但是?|不过|可是)?|が、|지만 ",
    Joint.STOP: r"(?<=[.!?。！？])[*_\"')]*\s+|\n+|[;—，。]| [-–] ",
    Joint.CONNECTIVE: rf",? (?={_CONNECTIVE})",
    Joint.CONDITION: r",? (?=(?:if|whether|unless)\b)",
    Joint.RELATIVE: r", (?=(?:which|who|where)\b)",
    Joint.COLON: r":(?!\d| ?\d+\W*$)",
    Joint.AFTERTHOUGHT: rf"{_AND}(?=(?:this|that's|the|please|probably|likely|maybe|perhaps|only"
    r"|just|not|could|can|my)\b)"
    r"| (?=i(?:'d| would| will|'ll) (?:guess|say|go with)|my (?:best )?guess"
    r"|it(?:'s| is) probably)",
}
_PRONOUN = lazy_regex(r"(?:i|we|it|he|she|they|there)\b", re.I)
_NEXT_WORDS = lazy_regex(r"[^,;:()]{0,60}")
_LOOK_BACK = 200


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """Without the comma or "and" before it, but with a connective such as "but"."""
    start: int
    end: int
    joint: Joint | None
    """How it joins the clause before."""

    @property
    def statement(self) -> str:
        """The text without its connective."""
        return re.sub(rf"(?i)^{_CONNECTIVE},? ?", "", self.text)

    @property
    def is_negated(self) -> bool:
        return bool(find_negations(self.text))


def split_clauses(text: str, at: Joint = WHOLE_CLAUSES) -> list[Clause]:
    clauses = []
    start, opening = 0, None
    for end, following, joint in (*_joints(text, at), (len(text), len(text), None)):
        part = text[start:end].lstrip().lstrip(",:").lstrip()
        if kept := part.rstrip().rstrip(" .,!?:"):
            clauses.append(Clause(kept, end - len(part), end - len(part) + len(kept), opening))
        start, opening = following, joint if clauses else None
    return clauses


def _joints(text: str, at: Joint) -> Iterator[tuple[int, int, Joint]]:
    text, start = text.replace("’", "'"), 0
    for match in _pattern(at).finditer(text):
        if match.lastgroup:
            joint: Joint | None = Joint[match.lastgroup]
        else:
            joint = _coordination(text[max(start, match.start() - _LOOK_BACK) : match.end()], match)
        if joint and joint in at:
            yield *match.span(), joint
            start = match.end()


@cache
def _pattern(at: Joint) -> re.Pattern[str]:
    named = [f"(?P<{joint.name}>{pattern})" for joint, pattern in _JOINTS.items() if joint in at]
    return re.compile("|".join([*named, ",? and |, "]), re.I)


def _coordination(before: str, joint: re.Match[str]) -> Joint | None:
    """What a comma or "and" joins: two clauses, two verbs, or only the items of a list."""
    if _PRONOUN.match(joint.string, joint.end()):
        return Joint.SUBJECT
    following = _NEXT_WORDS.match(joint.string, joint.end())
    words = english.tokens(following[0].lower() if following else "")[:7]
    if len(words) < 2 or not english.has_verb(before):
        return None
    if words[0] in english.AUXILIARIES:
        return Joint.PREDICATE if "and" in joint[0].lower() else None
    for at, word in enumerate(words):
        if word in english.CONJUNCTIONS or word in ("that", "as", "whether"):
            break
        is_sure = word in english.AUXILIARIES or english.is_finite(word)
        if at and is_sure and english.is_verb(words, at):
            return Joint.SUBJECT
    # A noun comes next in "and dried figs".
    acts = words[1] in english.FUNCTION_WORDS or not words[1].isalpha() or words[1].endswith("ly")
    is_verb = english.is_finite(words[0]) and (acts or not words[0].endswith("ed"))
    return Joint.PREDICATE if is_verb and "and" in joint[0].lower() else None
