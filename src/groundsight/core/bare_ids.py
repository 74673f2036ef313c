"""Deep rankings whose items are nothing but ids. An object for each would be most of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

_DEEP = 50


@dataclass(frozen=True)
class BareItems:
    """In a row, it stands for the list `[{"id": …}, …]`, and is copied and written as that."""

    ids: Sequence[str]

    def __iter__(self) -> Iterator[dict[str, str]]:
        return ({"id": name} for name in self.ids)

    def __deepcopy__(self, _: object) -> list[dict[str, str]]:
        return list(self)


def as_evidence(ids: Sequence[str]) -> BareItems | list[dict[str, str]]:
    return BareItems(ids) if len(ids) >= _DEEP else list(BareItems(ids))


def bare_ids(evidence: Any) -> Sequence[str] | None:
    """The ids, if `evidence` is a deep list of `{"id": TEXT}`."""
    if isinstance(evidence, BareItems):
        return evidence.ids
    if not isinstance(evidence, list) or len(evidence) < _DEEP:
        return None
    if set(map(type, evidence)) != {dict} or set(map(len, evidence)) != {1}:
        return None
    try:
        ids = list(map(itemgetter("id"), evidence))
    except KeyError:
        return None
    return ids if set(map(type, ids)) == {str} else None
