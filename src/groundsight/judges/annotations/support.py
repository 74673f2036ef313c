"""Holds a claim against a picture's labels and boxes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from groundsight.core.check import Ground, Status, Verdict
from groundsight.core.record import Box
from groundsight.judges.annotations import nouns
from groundsight.judges.annotations.mentions import Mention
from groundsight.judges.annotations.reading import Reading, Relation, Side, read
from groundsight.judges.annotations.scene import Matches, Scene
from groundsight.judges.annotations.vocabulary import surroundings
from groundsight.text import english

_CROWD = 10  # from here on, annotators box a crowd as one
_MARGIN = 0.1  # centres nearer than this share of the smaller box are level
_MOST_PAIRS = 10_000
_BOXED_TOGETHER = frozenset(map(english.singular, nouns.BOXED_TOGETHER.split()))
_GRAVEST_FIRST = (Status.CONTRADICTED, Status.UNSUPPORTED, Status.UNCHECKED, Status.SUPPORTED)


@dataclass(frozen=True, slots=True)
class _Finding:
    status: Status
    reason: str
    box: Box | None = None


def support(claim: str, scene: Scene) -> Verdict:
    """The gravest finding decides. What labels cannot tell in passing is listed as `unverified`."""
    reading = read(claim, scene.vocabulary)
    findings = list(_findings(reading, scene))
    if not findings:
        reason = "it only supposes" if reading.supposes else "it names nothing that labels show"
        return Verdict(Status.UNCHECKED, reason=reason)
    status = min((finding.status for finding in findings), key=_GRAVEST_FIRST.index)
    deciding = [finding for finding in findings if finding.status is status][:10]
    reasons = list(dict.fromkeys(finding.reason for finding in deciding))
    unverified = _unverified(reading, scene) if status is Status.SUPPORTED else []
    if unverified:
        reasons.append(f"labels cannot tell: {', '.join(unverified)}")
    boxes = dict.fromkeys(finding.box for finding in deciding if finding.box)
    return Verdict(
        status,
        reason="; ".join(reasons),
        grounds=tuple(Ground(0, region=box) for box in boxes) or (Ground(0),),
        details={"unverified": unverified} if unverified else {},
    )


def _findings(reading: Reading, scene: Scene) -> Iterator[_Finding]:
    placed = {id(relation.subject) for relation in reading.relations}
    named = [m for m in reading.mentions if m.is_thing or scene.find(m.kind, m.word).count]
    for mention in named:
        if not mention.denied:
            yield _presence(mention, scene)
        elif id(mention) not in placed or not scene.find(mention.kind, mention.word).count:
            yield _absence(mention, scene)
    for mention in reading.mentions:
        # Only as the point of the claim does a word that labels may never use count against it.
        is_point = mention.presented and not mention.denied and (mention.start or not mention.tail)
        is_unknown = not (mention.is_thing or scene.find(mention.kind, mention.word).count)
        if is_point and is_unknown and not (named and mention.kind in surroundings()):
            yield _Finding(Status.UNSUPPORTED, f"no label is {mention.word!r}")
    yield from filter(None, (_position(relation, scene) for relation in reading.relations))
    for quality in reading.qualities if named else ():
        what = "a colour" if quality.words & english.COLOURS else "a quality"
        yield _Finding(Status.UNCHECKED, f"labels cannot tell {what} ({min(quality.words)})")
    if len(named) == 1 and not reading.relations and not reading.qualities:
        only = named[0]
        if only.definite and only.tail and not only.denied and not only.counted:
            yield _Finding(Status.UNCHECKED, f"labels cannot tell what it says of the {only.word}")


def _presence(mention: Mention, scene: Scene) -> _Finding:
    for candidate in (mention, *mention.alternatives):
        found = scene.find(candidate.kind, candidate.word)
        if found.count:
            return _number(candidate, found, scene)
    return _Finding(Status.UNSUPPORTED, f"no label is {mention.word!r}")


def _number(mention: Mention, found: Matches, scene: Scene) -> _Finding:
    box = _around(found.boxes)
    labelled = f"{found.count} labelled {scene.quote(found.labels)}"
    together = not _BOXED_TOGETHER.isdisjoint((mention.kind, *found.labels))
    countable = scene.can_count and mention.is_thing and not together
    too_few = found.count < mention.least
    # "Two men talk" leaves room for other people; "There are two people" does not.
    too_many = found.count > mention.most and mention.presented and not mention.restricted
    if mention.counted and not scene.can_count:
        return _Finding(Status.UNCHECKED, "labels without boxes cannot tell a count")
    if (too_few and found.count < _CROWD and (countable or mention.counted)) or (
        too_many and found.exact
    ):
        said = "the count" if mention.counted else "the plural"
        return _Finding(Status.CONTRADICTED, f"{said} is wrong: {labelled}", box)
    if mention.counted and (too_few or too_many):
        return _Finding(Status.UNCHECKED, f"labels cannot tell the count: {labelled}", box)
    return _Finding(Status.SUPPORTED, labelled, box)


def _absence(mention: Mention, scene: Scene) -> _Finding:
    found = scene.find(mention.kind, mention.word)
    if not found.count:
        return _Finding(Status.SUPPORTED, f"no label is {mention.word!r}")
    label = scene.quote(found.labels[:1])
    if mention.restricted or not scene.vocabulary.is_a(found.labels[0], mention.kind):
        return _Finding(
            Status.UNCHECKED, f"labels cannot tell whether the {label} is the one meant"
        )
    return _Finding(Status.CONTRADICTED, f"a label is {label}", _around(found.boxes))


def _position(relation: Relation, scene: Scene) -> _Finding | None:
    subject = scene.find(relation.subject.kind, relation.subject.word)
    anchor = scene.find(relation.anchor.kind, relation.anchor.word) if relation.anchor else None
    if not subject.count or (anchor and not anchor.count):
        return None
    if anchor is None:
        outcomes = {_in_half(box, relation.side, scene.least_width) for box in subject.boxes}
    else:
        pairs = islice(product(subject.boxes, anchor.boxes), _MOST_PAIRS)
        outcomes = {_beside(box, relation.side, other) for box, other in pairs if box != other}
    holds = True in outcomes
    if not holds and outcomes != {False}:
        return _Finding(Status.UNCHECKED, f"the boxes cannot tell whether {relation}")
    # "The dog is not left of …" is true of one dog among several; "No dog is" is not.
    agrees = holds != relation.denied or (
        False in outcomes and holds and not relation.subject.denied
    )
    if not agrees and relation.subject.denied and relation.subject.modifiers:
        return _Finding(Status.UNCHECKED, f"labels cannot tell: {relation.subject.modifiers[0]}")
    reason = f"by the boxes it is {'true' if holds else 'false'} that {relation}"
    status = Status.SUPPORTED if agrees else Status.CONTRADICTED
    return _Finding(status, reason, _around(subject.boxes))


def _beside(box: Box, side: Side, other: Box) -> bool | None:
    axis = 0 if side in (Side.LEFT, Side.RIGHT) else 1
    offset = (other[axis] + other[axis + 2] / 2) - (box[axis] + box[axis + 2] / 2)
    if abs(offset) <= _MARGIN * min(box[axis + 2], other[axis + 2]):
        return None
    holds = (offset > 0) == (side in (Side.LEFT, Side.ABOVE))
    # A cup on a table may lie anywhere within the table's box.
    nested = (box[1] - other[1]) * (other[1] + other[3] - box[1] - box[3]) >= 0
    return None if axis and nested and not holds else holds


def _in_half(box: Box, side: Side, least_width: float) -> bool | None:
    """The picture's width is unknown, but it reaches at least as far as its boxes."""
    return side is Side.LEFT if box[0] + box[2] / 2 < least_width * 0.4 else None


def _unverified(reading: Reading, scene: Scene) -> list[str]:
    words = []
    for mention in reading.mentions:
        if not mention.denied:
            words += [word for word in mention.modifiers if word in english.ADJECTIVES]
            if not mention.is_thing and not scene.find(mention.kind, mention.word).count:
                words.append(mention.word)
    return list(dict.fromkeys(words))[:10]


def _around(boxes: tuple[Box, ...]) -> Box | None:
    if not boxes:
        return None
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    return left, top, right - left, bottom - top
