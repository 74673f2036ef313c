"""Whether two statements about one picture can both be true."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from groundsight.core.check import Ground, Status, Verdict
from groundsight.judges.annotations.mentions import Mention
from groundsight.judges.annotations.reading import Quality, Reading, Relation, read
from groundsight.judges.annotations.vocabulary import Vocabulary
from groundsight.text import english

_LONGEST = 2_000
_OPPOSITES = [
    frozenset(pair.split("/"))
    for pair in ("big/small", "large/small", "open/closed", "empty/full", "wet/dry", "asleep/awake")
]


def contradiction(earlier: str, later: str) -> Verdict:
    if max(len(earlier), len(later)) > _LONGEST:
        return Verdict(Status.UNCHECKED, reason=f"over {_LONGEST:,} characters in one sentence")
    if reason := next(_conflicts(_read(earlier), _read(later)), None):
        return Verdict(Status.CONTRADICTED, reason=reason, grounds=(Ground(0, earlier),))
    return Verdict(Status.SUPPORTED, reason="no conflict of presence, count, colour or position")


@lru_cache(maxsize=1024)
def _read(statement: str) -> Reading:
    return read(statement, Vocabulary())


def _conflicts(earlier: Reading, later: Reading) -> Iterator[str]:
    for first, second in product(earlier.mentions, later.mentions):
        if _denies(first, second) or _denies(second, first):
            yield f"one says that there is no {(first if first.denied else second).word}"
        elif _counts_differ(first, second):
            yield f"the counts of {second.word!r} differ"
    for quality in later.qualities:
        described = [Quality(m, m.colours, False) for m in earlier.mentions if not m.denied]
        before = [q for q in earlier.qualities + described if q.words and _same(q.subject, quality)]
        if before and all(_qualities_differ(other, quality) for other in before):
            yield f"the {quality.subject.word} is described in two ways"
    for one, other in product(earlier.relations, later.relations):
        if _places_differ(one, other):
            yield f"the {other.subject.word} is put in two places"


def _denies(denial: Mention, mention: Mention) -> bool:
    if not denial.denied or mention.denied or denial.another or mention.alternatives:
        return False
    if not Vocabulary().is_a(mention.kind, denial.kind):
        return False
    if not denial.restricted:
        return True
    described = set(denial.modifiers) <= set(mention.modifiers)
    return bool(denial.modifiers or denial.tail) and described and denial.tail in mention.tail


def _counts_differ(first: Mention, second: Mention) -> bool:
    if first.denied or second.denied or first.another or second.another:
        return False
    if (first.kind, first.modifiers, first.tail) != (second.kind, second.modifiers, second.tail):
        return False
    return any(
        total.presented and total.most < other.least
        for total, other in ((first, second), (second, first))
    )


def _same(earlier: Mention, quality: Quality) -> bool:
    """Whether "the car" can only be the car that was named before."""
    subject = quality.subject
    named_alike = set(subject.modifiers) <= set(earlier.modifiers)
    is_one = subject.definite and not subject.another and not earlier.another
    return (
        is_one
        and named_alike
        and earlier.kind == subject.kind
        and _place(earlier) == _place(subject)
    )


def _place(mention: Mention) -> set[str]:
    return {"left", "right", "top", "bottom", "front", "back"} & set(mention.tail.split())


def _qualities_differ(first: Quality, second: Quality) -> bool:
    if first.denied or second.denied:
        return first.denied != second.denied and first.words == second.words
    one, other = (
        {w.replace("grey", "gray") for w in q.words & english.COLOURS} for q in (first, second)
    )
    opposed = any(frozenset(pair) in _OPPOSITES for pair in product(first.words, second.words))
    return opposed or bool(one and other and one.isdisjoint(other))


def _places_differ(first: Relation, second: Relation) -> bool:
    def name(mention: Mention | None) -> object:
        return mention and (mention.kind, mention.modifiers)

    if not (second.stated and second.subject.definite) or second.subject.another:
        return False
    pair = name(first.subject), name(first.anchor)
    if pair == (name(second.subject), name(second.anchor)):
        side = second.side
    elif pair == (name(second.anchor), name(second.subject)):
        side = second.side.opposite
    else:
        return False
    if first.denied or second.denied:
        return first.denied != second.denied and side is first.side
    return side is first.side.opposite
