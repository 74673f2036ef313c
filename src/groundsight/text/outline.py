"""The headings, lead-ins and parent items above a line, and what the line takes from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from groundsight.core.claim import Span
from groundsight.core.patterns import lazy_regex
from groundsight.text import english, referents, unchecked
from groundsight.text.citations import Marker

LONGEST_CONTEXT = 400
_DEEPEST = 8
_LONGEST_LABEL = 8
_COUNT = lazy_regex(r"\b(?:the following|two|three|four|five|six|seven|eight|nine|ten|several) ")
_INSTRUCTIONS = lazy_regex(r"\b(?:steps|instructions|tips|as follows)\b", re.I)
_INLINE_LABEL = lazy_regex(r"([^:.!?]{1,60}): (.+)")
# A heading made of these words only organises the answer, and names no subject.
_ORGANISING = english.FUNCTION_WORDS | english.word_set(
    """summary overview introduction conclusion answer response key main point finding detail fact
    takeaway highlight note analysis description explanation background context result overall
    general additional other information important step instruction direction tip passage source
    final short brief quick breakdown observation basic example tl dr bottom line evidence clue"""
)


@dataclass(frozen=True, slots=True)
class Parent:
    depth: int
    """Below 0 for a heading, 0 for a paragraph, and above 0 for a list item."""
    text: str
    span: Span
    markers: Sequence[Marker] = ()
    """Those that cite for all that stands under it."""
    introduces: bool = False
    """Whether it ends in a colon."""

    @property
    def is_label(self) -> bool:
        """Whether it is a phrase that names a subject, such as "Northwind" or "Sales in 2019"."""
        words = re.findall(r"[^\W_]+", self.text.lower())
        named = [word for word in words if english.singular(word) not in _ORGANISING]
        if len(words) > _LONGEST_LABEL or self.text.endswith("?") or _is_clause(self.text):
            return False
        if words[:1] in (["yes"], ["no"]) and "," in self.text:
            return False
        is_counter = len(named) < len(words) and all(len(w) < 3 and w.isdigit() for w in named)
        return bool(named) and not is_counter and not unchecked.is_empty_lead_in(self.text)


class Outline:
    def __init__(self) -> None:
        self.parents: list[Parent] = []

    def close(self, depth: int) -> None:
        """Ends everything at `depth` or deeper."""
        self.parents = [parent for parent in self.parents if parent.depth < depth]

    def open(self, parent: Parent) -> None:
        self.close(parent.depth)
        self.parents = [*self.parents[-_DEEPEST:], parent]

    def markers(self) -> list[Marker]:
        """The markers of the nearest parent that has any."""
        cited = (parent.markers for parent in reversed(self.parents) if parent.markers)
        return list(next(cited, ())[:20])

    def lines(self, statement: str) -> list[str]:
        """The parents that say something which `statement` has not taken in."""
        return [
            parent.text[:LONGEST_CONTEXT]
            for parent in self.parents
            if parent.text not in statement and (parent.is_label or " " in parent.text)
        ]

    def completed(self, text: str, is_item: bool) -> str | None:
        """A phrase joined to the sentence that introduces it, if it needs one."""
        if not self.parents or not (parent := self.parents[-1]).introduces:
            return None
        lead_in, longest = parent.text, 7 if text.endswith(".") else 12
        if len(lead_in) > LONGEST_CONTEXT or len(text.split()) > longest or english.has_verb(text):
            return None
        if not lead_in or unchecked.is_empty_lead_in(lead_in):
            return None
        if unchecked.is_unfinished(lead_in) and ":" not in text:
            return f"{lead_in} {english.uncapitalised(text)}"
        if not is_item or parent.is_label or not _is_clause(lead_in):
            return None
        return None if _INSTRUCTIONS.search(lead_in) else f"{_COUNT.sub('', lead_in)}: {text}"

    def labelled(self, text: str) -> str:
        """`text` after those labels above it that it does not name itself."""
        labels = [
            parent.text
            for parent in self.parents
            if parent.is_label and not re.search(rf"(?i)\b{re.escape(parent.text)}(?!\w)", text)
        ]
        return ": ".join([*labels[-3:], text])

    @property
    def has_label(self) -> bool:
        return any(parent.is_label for parent in self.parents)


def inline_label(text: str) -> str | None:
    """The "Northwind" of "Northwind: It posted 24 notices."."""
    match = _INLINE_LABEL.fullmatch(text)
    return match[1] if match and Parent(0, match[1], (0, 0)).is_label else None


def is_title_of_items(text: str) -> bool:
    """Whether an item with items under it only names their subject, and is judged with them."""
    return len(text.split()) <= 4 and not re.search(r": .|[.!?]$", text) and not _is_clause(text)


def needs_subject(sentence: str) -> bool:
    """Whether a sentence of running prose is likely to mean something else without its heading."""
    has_figure = any(character.isdigit() for character in sentence)
    return has_figure or referents.opens_with_pronoun(sentence) or not english.has_verb(sentence)


def _is_clause(text: str) -> bool:
    words = text.split()
    is_title = len(words) < 3 or all(w[0].isupper() or len(w) < 4 for w in words)
    return unchecked.is_unfinished(text) or (english.has_verb(text) and not is_title)
