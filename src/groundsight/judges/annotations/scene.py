"""What a picture's labels and boxes say is in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from groundsight.core.check import Piece
from groundsight.core.record import Box
from groundsight.judges.annotations import nouns
from groundsight.judges.annotations.vocabulary import Vocabulary, normal

# "An animal" may be anything, so such a label supports no narrower word.
_TOO_BROAD = frozenset(
    {"animal", "vehicle", "furniture", "fruit", "vegetable", "appliance", "utensil", "shape"}
)


@dataclass(frozen=True, slots=True)
class Matches:
    count: int
    boxes: tuple[Box, ...]
    labels: tuple[str, ...]
    exact: bool
    """Whether each is sure to be what was asked for: a `person` may or may not be a woman."""


class Scene:
    def __init__(self, piece: Piece) -> None:
        labels = [*piece.objects, *(region.label for region in piece.regions)]
        self.vocabulary = Vocabulary(labels)
        self._written = {self._kind(label): label for label in labels}
        self._boxes: dict[str, list[Box]] = {}
        for region in piece.regions:
            self._boxes.setdefault(self._kind(region.label), []).append(region.bbox)
        listed = Counter(map(self._kind, piece.objects))
        self._counts = listed | Counter({kind: len(boxes) for kind, boxes in self._boxes.items()})
        self.can_count = bool(piece.regions) or len(set(piece.objects)) < len(piece.objects)
        """A list that names each label once is a set of categories, and no count."""
        self.least_width = max((r.bbox[0] + r.bbox[2] for r in piece.regions), default=0.0)

    def find(self, kind: str, word: str) -> Matches:
        """The labelled things that `word`, which means `kind`, may refer to."""
        is_a = self.vocabulary.is_a
        sure = [label for label in self._counts if is_a(label, kind)]
        broader = [label for label in self._counts if is_a(kind, label) and label not in _TOO_BROAD]
        nearby = [] if sure else [*nouns.ALSO.get(word, ()), *nouns.LOOSE.get(word, ())]
        related = [label for label in self._counts if label in map(normal, nearby)]
        labels = tuple(dict.fromkeys(sure + broader + related))
        return Matches(
            sum(self._counts[label] for label in labels),
            tuple(box for label in labels for box in self._boxes.get(label, ())),
            labels,
            exact=len(labels) == len(sure),
        )

    def quote(self, kinds: Sequence[str]) -> str:
        """These kinds as the labels spell them."""
        return " or ".join(repr(self._written[kind]) for kind in kinds)

    def _kind(self, label: str) -> str:
        return self.vocabulary.kind(normal(label)) or ""
