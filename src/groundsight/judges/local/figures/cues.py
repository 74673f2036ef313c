"""What the words right beside a figure say about the kind of value that it is."""

import re

from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.statements import Weights
from groundsight.judges.local.figures.terms import keys_of

_LEVEL = re.compile(
    r"\b(?:from|to|at|versus|vs\.?|against|with|reach\w*|and (?:was|were|is|are))"
    r"(?: (?:a|an|only|just|about|around|"
    r"roughly|nearly|almost|over|under|above|below|little|approximately))* \Z"
)
_ADDED_UP = re.compile(
    r"(?: \w+){0,4} (?:in all\b(?! \d| of)|between them)"
    r"|[^,;:\d]*(?::|, made up of) \D{0,25}\d[^;]*\band \D{0,25}\d"
)
_ADDING_UP = re.compile(
    r"\badd(?:ing|s|ed)? up\b|\btop (?:two|three|four|five|\d)\b[^,;:(\d]*\Z", re.I
)
_RESULT = re.compile(r"\b(?:profit|loss(?:es)?|deficit|surplus|outflow)(?: \w+)?:? \Z", re.I)
"""These give a figure its sign, but do not make it a change."""


def is_level(figure: Figure, claim: str) -> bool:
    """Whether it cannot be a change, as in "rose to 5"."""
    return bool(_LEVEL.search(claim[: figure.span[0]]))


def with_cues(weights: Weights, figure: Figure, claim: str) -> Weights:
    """With the key of each operation that is asked for without its usual word."""
    weights = dict(weights)
    before = claim[: figure.span[0]]
    is_change = figure.quantity.direction and not _RESULT.search(before)
    if is_change or re.search(r"\bby (?:\w+ )?\Z", before):
        weights["chang"] = 1.0
    if bound := re.search(r"\b(above|below|more|less|fewer)(?: than)? \Z", before):
        weights.pop(keys_of(bound[1])[0], None)  # "above 300" asks for no difference
    after = claim[figure.span[1] :]
    if figure.is_percent and re.match(r" of (?:the |all |its )?(?:\S{1,3} ?)?\d", after):
        weights["share"] = 1.0
    if _ADDED_UP.match(after) or _ADDING_UP.search(before):
        weights["total"] = 1.0
    return weights
