"""Nouns as kinds of thing: which are the same kind, and which is a kind of which."""

import re
from collections.abc import Iterable
from functools import cache

from groundsight.judges.annotations import nouns
from groundsight.text.english import singular

LONGEST_NAME = 5


def normal(name: str) -> str:
    """One spelling for `Traffic_Lights` and "traffic light"."""
    *modifiers, head = re.findall(r"[^\W_]+", name.lower()) or [""]
    return " ".join([*modifiers, singular(head)])


class Vocabulary:
    """The built-in nouns, and the labels of one picture."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._kinds, self._broader = _built_in()
        self._labels = {normal(label) for label in labels} - self._kinds.keys() - {""}

    def kind(self, name: str) -> str | None:
        """The kind of thing that a normal name means, if it is one that labels would name."""
        return self._kinds.get(name) or (name if name in self._labels else None)

    def is_a(self, kind: str, other: str) -> bool:
        """Whether every `kind` is an `other`, as every puppy is a dog."""
        step: str | None = kind
        while step and step != other:
            # A label that is not built in, such as "red car", is a kind of what it ends in.
            ending = step.partition(" ")[2] if step not in self._kinds else ""
            step = self._broader.get(step) or self._kinds.get(ending) or ending
        return bool(step)


@cache
def surroundings() -> frozenset[str]:
    return frozenset([*nouns.SURROUNDINGS.split(), *nouns.LOOSE])


@cache
def _built_in() -> tuple[dict[str, str], dict[str, str]]:
    kinds: dict[str, str] = {}
    broader: dict[str, str] = {}
    for entry in nouns.THINGS.strip().replace("\n ", " ").splitlines():
        names, _, narrower = entry.partition(":")
        names, _, parent = names.partition("<")
        kind, *synonyms = map(normal, names.split(","))
        kinds |= dict.fromkeys([kind, *synonyms], kind)
        if parent:
            broader[kind] = normal(parent)
        for name in filter(None, map(normal, narrower.split(","))):
            kinds[name], broader[name] = name, kind
    return kinds, broader
