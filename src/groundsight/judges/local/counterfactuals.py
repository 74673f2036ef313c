"""The counts and positions in a claim, which a small model tells apart only when asked directly."""

import re
from dataclasses import dataclass, field

import numpy as np

from groundsight.core.claim import Span
from groundsight.models.local.arrays import Numbers
from groundsight.text import english

MOST = 9
"""The model answers with one digit, so this stands for nine or more."""

_LONGEST_REVERSED = 16
"""In a claim of more words, one position is too small a part to be worth asking it all again."""

_FEW = ("several", "some", "a number of", "multiple", "a few", "a couple of", "many", "numerous")
_COUNTS = {
    **dict.fromkeys(("exactly one", "only one", "just one", "a single", "a lone"), (1, 1)),
    **dict.fromkeys(_FEW, (2, MOST)),
    **{word: (n, n) for word, n in english.NUMBERS.items() if 2 <= n < MOST},
    **{str(n): (n, n) for n in range(2, MOST)},
}
_COUNT = re.compile(rf"(?<![\w.,:$-])(?:(at least|more than|over) )?({'|'.join(_COUNTS)}) ", re.I)
_OPPOSITES = {
    "left": "right",
    "right": "left",
    "above": "below",
    "below": "above",
    "over": "under",
    "on top of": "under",
    **dict.fromkeys(("under", "underneath", "beneath"), "on top of"),
    "in front of": "behind",
    "ahead of": "behind",
    "behind": "in front of",
    **dict.fromkeys(("inside of", "inside"), "outside"),
    **dict.fromkeys(("outside of", "outside"), "inside"),
    "indoors": "outdoors",
    "outdoors": "indoors",
    "into": "out of",
    "out of": "into",
    "up": "down",
    "down": "up",
    **dict.fromkeys(("towards", "toward"), "away from"),
    **dict.fromkeys(("far away from", "far from"), "close to"),
    "away from": "towards",
    **dict.fromkeys(("beside", "next to", "near", "close to"), "on"),
    "touching": "apart from",
    "without": "with",
}
_POSITION = re.compile(rf"(?<![\w-])(?:{'|'.join(_OPPOSITES)})(?![\w-])")


@dataclass(frozen=True)
class Count:
    things: str
    """In the plural."""
    least: int
    most: int
    span: Span = field(default=(0, 0), compare=False)
    """Where the number stands in the claim."""

    def odds(self, logits: Numbers) -> float:
        """The log-odds of the numbers that it allows, from the logits of 0 to `MOST`."""
        allowed = np.array([self.least <= number <= self.most for number in range(MOST + 1)])
        return float(np.logaddexp.reduce(logits[allowed]) - np.logaddexp.reduce(logits[~allowed]))


def counts_in(claim: str) -> list[Count]:
    """The claim's first few counts of things."""
    counts = []
    for match in _COUNT.finditer(claim):
        least, most = _COUNTS[match[2].lower()]
        rest = claim[match.end() :].lower()
        phrase = next(english.noun_phrases(f"the {rest}"), None)
        if phrase is None or not rest.startswith(phrase.words[0]):
            continue
        plural = [n for n, word in enumerate(phrase.words) if english.is_plural(word)]
        span = match.start(), match.end(2)
        if most == 1:
            counts.append(
                Count(" ".join((*phrase.words[:-1], _plural(phrase.words[-1]))), 1, 1, span)
            )
        elif plural:
            least += (match[1] or "").lower() in ("more than", "over")
            things = " ".join(phrase.words[: plural[0] + 1])
            counts.append(Count(things, least, MOST if match[1] else most, span))
    return counts[:3]


def opposite(claim: str) -> str | None:
    """The claim with its first position reversed: "under the table" for "on top of the table"."""
    if len(claim.split()) > _LONGEST_REVERSED:
        return None
    reversed_claim, changes = _POSITION.subn(lambda match: _OPPOSITES[match[0]], claim, count=1)
    return reversed_claim if changes else None


def _plural(noun: str) -> str:
    irregular = {"man": "men", "woman": "women", "person": "people", "child": "children"}
    return irregular.get(noun) or (noun if english.is_plural(noun) else english.third_person(noun))
