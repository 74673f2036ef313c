"""Groups the items of a ranked list that show or say the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import TypeVar

from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_COMPARED_ITEMS
from groundsight.core.record import Evidence
from groundsight.metrics.base import Asking
from groundsight.metrics.duplicates.measurements import (
    AreCopies,
    Content,
    Fingerprint,
    PerceptualHash,
    Suspects,
)
from groundsight.metrics.duplicates.passages import copied_passages

Pair = tuple[int, int]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Duplicates:
    items: int
    pairs: int
    groups: list[list[int]]
    """Positions in the list, two or more to a group."""

    @property
    def diversity(self) -> float:
        return 1 - self.pairs / (self.items * (self.items - 1) / 2) if self.pairs else 1.0

    @property
    def distinct_share(self) -> float:
        return 1 - sum(len(group) - 1 for group in self.groups) / self.items


def find_duplicates(items: Sequence[Evidence], threshold: int | None) -> Asking[Duplicates]:
    """Where both items have a picture the pictures decide, else their texts, else their ids.

    A `threshold` asks for mmrag-eval's rule. Otherwise a copy of a copy is a copy too.
    """
    if len(items) > MAX_COMPARED_ITEMS:
        raise RecordError(
            f"near-duplicates are sought among at most {MAX_COMPARED_ITEMS:,} items, "
            f"not {len(items):,}: give a smaller k"
        )
    pictures = {at: Content.of(item.image) for at, item in enumerate(items) if item.image}
    texts = {at: item.text for at, item in enumerate(items) if item.text and item.text.strip()}
    bare = {at: item.id for at, item in enumerate(items) if at not in pictures and at not in texts}
    pairs = [pair for same in _positions(bare).values() for pair in combinations(same, 2)]
    if texts.keys() - pictures.keys():
        pairs += [pair for pair in copied_passages(texts) if not set(pair) <= pictures.keys()]
    if threshold is None:
        groups = _groups([*pairs, *(yield from _aligned_copies(pictures))])
        return Duplicates(len(items), sum(len(g) * (len(g) - 1) // 2 for g in groups), groups)
    hashes = yield [PerceptualHash(content) for content in pictures.values()]
    pairs += [
        (first, second)
        for (first, ours), (second, theirs) in combinations(zip(pictures, hashes, strict=True), 2)
        if (ours ^ theirs).bit_count() < threshold
    ]
    return Duplicates(len(items), len(pairs), _groups(pairs))


def _aligned_copies(pictures: Mapping[int, Content]) -> Asking[list[Pair]]:
    positions = _positions(pictures)
    pairs = [pair for same in positions.values() for pair in pairwise(same)]
    # In an order of their own, so that the ranking cannot change a verdict or miss the cache.
    contents = sorted(positions, key=lambda content: content.key)
    fingerprints = yield [Fingerprint(content) for content in contents]
    if len(contents) < 2:
        return pairs
    (suspects,) = yield [Suspects(contents, fingerprints)]
    asked = [AreCopies(contents[a], contents[b], guesses) for a, b, guesses in suspects]
    verdicts = yield asked
    return pairs + [
        (positions[pair.first][0], positions[pair.second][0])
        for pair, is_copy in zip(asked, verdicts, strict=True)
        if is_copy
    ]


def _positions(values: Mapping[int, Value]) -> dict[Value, list[int]]:
    positions = defaultdict(list)
    for at, value in values.items():
        positions[value].append(at)
    return positions


def _groups(pairs: Iterable[Pair]) -> list[list[int]]:
    group_of: dict[int, set[int]] = {}
    for first, second in pairs:
        if second not in group_of.get(first, ()):
            joined = group_of.get(first, {first}) | group_of.get(second, {second})
            group_of |= dict.fromkeys(joined, joined)
    return [sorted(group) for at, group in sorted(group_of.items()) if at == min(group)]
