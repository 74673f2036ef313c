"""What a sentence denies."""

import re

from groundsight.core.patterns import lazy_regex

NEGATORS = (
    "not",
    "never",
    "cannot",
    "no",
    "none",
    "nothing",
    "nobody",
    "neither",
    "nor",
    "without",
)
NOT = r"(?:\bnot|\bcannot|n['’]t)"
"""A pattern for what denies a verb."""
NEGATOR = rf"(?:\b(?:{'|'.join(NEGATORS)})|n['’]t)"
"""A pattern for any word that denies."""
REJECTOR = rf"(?:{NEGATOR}|\b(?:rather than|instead of|unlike))"
"""The same, with the words that set one thing aside for another."""

_NEGATION = lazy_regex(
    rf"{NEGATOR}\b(?! (?:only|just|doubt|(?:more|less|fewer) than)\b|\. ?\d)", re.I
)
_DENIAL = lazy_regex(
    rf"{REJECTOR}\b(?:[ \"'*$]+(?:a|an|the|to|on|in|of|at|any|be|see|say|show|read|cost|move|get"
    r"|moving|exactly|equal|really|actually|even|quite|look|like|appear|have|contain|picture|image)"
    r"s?\b){0,4}[ \"'*$]*\Z",
    re.I,
)
_DISMISSAL = lazy_regex(r"[\"'*]* (?:is|was|would be) (?:wrong|incorrect|not|a mistake)\b", re.I)


def find_negations(text: str) -> list[tuple[int, int]]:
    """Where `text` denies something. "Not only" and "no more than" deny nothing."""
    return [match.span() for match in _NEGATION.finditer(text)]


def is_denied(text: str, start: int, end: int) -> bool:
    """Whether `text` names what stands there only to reject it: "not a dog", "5 is wrong"."""
    return bool(_DENIAL.search(text, max(start - 60, 0), start) or _DISMISSAL.match(text, end))
